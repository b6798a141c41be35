"""Makes every picture in this folder: each by the command that the manual shows under it, and the window.

Run it with `make screenshots`. Names given as arguments, without their extensions, limit it to those. Scenes are kept
as WebP, which loads several times as fast as a PNG or a GIF of them.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import sleep

import av
from PIL import Image

ROOT = Path(__file__).parents[1]
WINDOWS = {
    "window": ("resonant", {}, 13.4, None),
    "window-3d": ("library", {"view.mode": "3d", "view.theme": "dark"}, 5, "science"),
    "window-map": ("random", {"view.mode": "3d"}, 4.5, "map"),
}


def keep(made, name):
    kept = ROOT / "screenshots" / name
    if kept.suffix == made.suffix:
        shutil.move(made, kept)
    elif made.suffix == ".png":
        Image.open(made).convert("RGB").save(kept, quality=88)
    else:
        with av.open(made) as film:
            rate, (first, *rest) = film.streams.video[0].average_rate, (own.to_image() for own in film.decode(video=0))
        first.save(kept, save_all=True, append_images=rest, duration=round(1000 / rate), loop=0, quality=45)


def gallery(wanted):
    pages = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md")).replace(" \\\n", " ")
    for name, line in re.findall(r"screenshots/(\S+)\)\n\n    quakerescue (.*)", pages):
        if wanted(stem := Path(name).stem) and stem not in WINDOWS:
            with tempfile.TemporaryDirectory() as folder:
                command(line, folder)
                keep(next(Path(folder).glob(f"{stem}.{'png' if name.endswith('.png') else '*'}")), name)


def command(line, folder):
    subprocess.run([sys.executable, "-m", "viz", *shlex.split(line)], cwd=folder, check=True)


def incremental(folder):
    """The engineer's job, on twelve synthetic earthquakes."""
    job = (ROOT / "docs/engineering.md").read_text(encoding="utf-8")
    for name, language in (("storeys.csv", "csv"), ("clinic.toml", "toml")):
        (folder / name).write_text(re.search(rf"```{language}\n(.*?)```", job, re.DOTALL)[1])
    varied = "--set ground.kind=random --vary ground.sa=0.2:5:17 ground.seed=1:12:12"
    limits = "--limit peak_drift_ratio=2% items.rack.outcome=toppled collapse"
    command(f"study clinic.toml {varied} {limits} -o ida.csv --plot made.png --paper 180x130", folder)


def page(folder):
    from playwright.sync_api import sync_playwright

    command("page resonant --vary ground.frequency=0.5:2.25:8 --end 14 -o page.html", folder)
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        tab = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
        tab.goto((folder / "page.html").as_uri())
        tab.wait_for_function("() => window.player?.frames > 0")
        for place in "1543":
            tab.locator("#sliders input").fill(place)
            tab.wait_for_timeout(800)
        tab.evaluate("() => { player.time = 13.4; player.wake(); }")
        tab.wait_for_timeout(800)
        tab.screenshot(path=folder / "made.png")


def story(folder):
    command("story isolation -o story.mp4 --fps 1", folder)
    with av.open(folder / "story.mp4") as film:
        frames = [own.to_image().reduce(2) for own in film.decode(video=0)]
    sheet = Image.new("RGB", (3 * 640, 2 * 360))
    for place, second in enumerate((2, 7, 15, 21, 28, 34)):  # one of each shot
        sheet.paste(frames[second], (place % 3 * 640, place // 3 * 360))
    sheet.save(folder / "made.png")


def others(wanted):
    for make, name in ((incremental, "incremental.png"), (page, "page.webp"), (story, "story.webp")):
        if wanted(Path(name).stem):
            with tempfile.TemporaryDirectory() as folder:
                make(Path(folder))
                keep(Path(folder, "made.png"), name)


def windows(wanted):
    from PySide6.QtCore import QSettings
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    import physics
    from viz.window.launch import open_window

    application = QApplication([])
    for name in filter(wanted, WINDOWS):
        preset, changes, time, page = WINDOWS[name]
        with tempfile.TemporaryDirectory() as folder:
            QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
            window = open_window(physics.simulate(physics.load(preset, changes)))
            window.setGeometry(0, 0, 1366, 768)
            while not window.playback.playing:
                QTest.qWait(10)
            window.playback.seek(time, hold=True)
            if page == "map":
                window.toggle_map()
                while window.map.survey.done < len(window.map.survey.results.study):
                    application.processEvents()
                    sleep(0.05)
            elif page:
                window.pages.toggle(page)
            QTest.qWait(800)
            while not window.viewport.pacing.is_final:
                application.processEvents()
                sleep(0.05)
            QTest.qWait(300)
            application.primaryScreen().grabWindow(window.winId()).save(str(grabbed := Path(folder, "window.png")))
            keep(grabbed, f"{name}.webp")
            window.shut_down()


if __name__ == "__main__":
    for make in (gallery, others, windows):
        make(lambda name: name in sys.argv[1:] or not sys.argv[1:])
