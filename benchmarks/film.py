"""A film's frame beside PyVista's stock loop, and a film's memory."""

import os
import time

import numpy as np

import physics
import viz
from benchmarks.measuring import SCRATCH, ms, peak_megabytes, report
from viz.machine import offscreen_opengl

FRAMES, WARM_UP = 90, 10


def stock_frame():
    """A plain three-storey frame and 200 stones, with no graphs."""
    import pyvista

    with offscreen_opengl():
        plotter = pyvista.Plotter(off_screen=True, window_size=(1280, 720))
    random = np.random.default_rng(1)
    plotter.add_mesh(pyvista.Plane(i_size=40, j_size=40), color="tan")
    stones = [pyvista.Icosahedron(0.3, (*random.uniform((4, -2), (9, 2)), 0.2)) for _ in range(200)]
    plotter.add_mesh(pyvista.merge(stones), color="grey")
    storeys = []
    for top in (3, 6, 9):
        corners = [(x, y) for x in (-3, 2.7) for y in (-3, 2.7)]
        columns = [pyvista.Box((x, x + 0.3, y, y + 0.3, top - 3, top)) for x, y in corners]
        storeys.append(plotter.add_mesh(pyvista.merge([pyvista.Box((-3, 3, -3, 3, top - 0.2, top)), *columns])))
    plotter.camera_position = [(14, -22, 11), (2, 0, 4), (0, 0, 1)]
    plotter.open_movie(SCRATCH / "stock.mp4", framerate=30)
    for frame in range(FRAMES):
        if frame == WARM_UP:
            start = time.perf_counter()
        for level, storey in enumerate(storeys, 1):
            storey.position = (0.2 * level * np.sin(frame / 4), 0, 0)
        plotter.write_frame()
    plotter.close()
    return (time.perf_counter() - start) / (FRAMES - WARM_UP)


def own_frame(quality):
    """Like the stock loop's, it counts from the tenth frame until the file is closed."""
    run, moments = physics.simulate(physics.load("resonant", {"building.storeys": 3})), {}

    def progress(done, _total):
        moments[done] = time.perf_counter()

    viz.write_movie(
        run, SCRATCH / "own.mp4", view="3d", start=6, end=6 + FRAMES / 30, quality=quality, progress=progress
    )
    return (time.perf_counter() - moments[WARM_UP]) / (FRAMES - WARM_UP)


def main():
    os.environ.pop("DISPLAY", None)
    stock, normal, draft = np.median([(stock_frame(), own_frame("normal"), own_frame("draft")) for _ in range(3)], 0)
    for quality, own, target in (("normal", normal, 2), ("draft", draft, 4)):
        what = f"Film frame, 1280×720, 3D with graphs, {quality}"
        report(what, ms(own), f"stock loop: {ms(stock)}", f"{stock / own:.1f}× as fast", f"≥ {target}×")
    for extension in ("mp4", "gif"):
        film = f"physics.simulate(physics.load()), {str(SCRATCH / f'long.{extension}')!r}, size=(640, 360)"
        short, long = (peak_megabytes(f"import physics, viz; viz.write_movie({film}, end={end})") for end in (2, 20))
        report(
            f"Memory of a 20 s {extension.upper()}",
            f"{long:.0f} MB",
            f"2 s: {short:.0f} MB",
            f"{long / short:.2f}",
            "1",
        )


if __name__ == "__main__":
    main()
