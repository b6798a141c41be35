"""With a font made here, whose letters are solid blocks: no box or real letter looks like one."""

import io
import json
import struct
import sys
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import __version_info__ as matplotlib_version
from PIL import Image
from scipy import ndimage
from support import command, decoded, near_colour, run

import viz
from physics import InputWarning
from scenes.text import fonts, shaping
from scenes.text.lettering import shortened, width_of, write
from scenes.theme import LIGHT
from viz.cli import run as quakerescue

TITLE = "地じ진"


def make_font(path, characters):
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((100, 0))
    for corner in ((100, 777), (900, 777), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "block"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "block"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "block": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "block": (1000, 100)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


@pytest.fixture
def searches(tmp_path, monkeypatch):
    """The system has one font for Chinese and Japanese, one for Korean, and a broken one."""
    (tmp_path / "broken.ttf").write_text("no font")
    files = [str(tmp_path / "broken.ttf"), make_font(tmp_path / "a.ttf", "地じ"), make_font(tmp_path / "b.ttf", "진")]
    searches = []
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: searches.append(1) or files)
    monkeypatch.setattr(fonts, "_holders", {})
    yield searches
    shaping.shaped.cache_clear()
    shaping.mask_of.cache_clear()


def blocks_in(pixels, side):
    solid = ndimage.binary_erosion(near_colour(pixels, LIGHT.ink, 40), np.ones((side, side)))
    return ndimage.label(solid)[1]


def written(text, size=40):
    image = Image.new("RGB", (400, 80), LIGHT.paper)
    write(image, 20, 0, text, size, LIGHT.ink)
    return np.array(image)


def test_each_letter_comes_from_a_font_that_has_it_on_the_baseline_of_the_rest(searches):
    pixels = written(f"H{TITLE}")
    ink = near_colour(pixels, LIGHT.ink, 60)
    assert blocks_in(pixels, 28) == 3
    assert np.flatnonzero(ink[:, :50].any(axis=1))[-1] == np.flatnonzero(ink[:, 55:].any(axis=1))[-1] == 44
    assert width_of(TITLE, 40) == pytest.approx(120, abs=3)
    assert shortened(TITLE * 9, 205, 40) == f"{TITLE}地…"
    assert np.array_equal(written("\u110c\u1175\u11ab"), written("진"))  # as macOS spells a file's name


def test_a_film_its_graphs_and_the_plaque_of_a_glb_show_them(searches):
    trajectory = run(title=TITLE, duration=1)
    viz.write_movie(trajectory, "film.mp4", size=(800, 450), fps=1)
    assert blocks_in(decoded("film.mp4")[0][:30], 8) == 3
    for name in ("page.png", "page.svg", "page.pdf"):
        assert quakerescue(["graphs", "-o", name, "--set", f"title={TITLE}", "--set", "duration=1"]) == 0
    assert blocks_in(Image.open("page.png"), 20) == 3
    drawn = [own.get("d", "") for own in ElementTree.parse("page.svg").iter() if LIGHT.ink in own.get("style", "")]
    assert [outline.count("z") for outline in drawn if "z" in outline] == [3]
    viz.write_movie(trajectory, "run.glb", fps=1)
    data = Path("run.glb").read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])
    views = [document["bufferViews"][image["bufferView"]] for image in document["images"]]
    images = [Image.open(io.BytesIO(data[28 + length + view["byteOffset"] :])).convert("RGB") for view in views]
    assert 3 in [blocks_in(image, 28) for image in images]
    assert len(searches) == 1


def test_what_no_font_has_is_a_box_and_is_warned_of_once(searches):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        pictures = [written("地震\U000e0100"), written("震", 30), written("震a")]
    assert [(own.category, "can draw 震, " in str(own.message)) for own in said] == [(InputWarning, True)]
    assert np.array_equal(pictures[0], written("地□"))


@pytest.mark.filterwarnings("error")
def test_what_is_not_seen_needs_no_font(searches):
    assert np.array_equal(written("地\nじ\u3000진"), written("地 じ 진"))
    assert all(near_colour(written(text), LIGHT.paper, 0).all() for text in ("\U000e0100", "\u3000"))


def test_ordinary_text_asks_for_no_font(searches):
    written("Tōhoku, Αθήνα, Спитак ×4 ± 1°")
    assert not searches and not shaping.shaped.cache_info().currsize


@pytest.mark.skipif(matplotlib_version < (3, 11), reason="matplotlib shapes text from 3.11 on")
def test_hebrew_runs_from_the_right():
    """Lamed is its one letter that rises above the rest."""
    ink = near_colour(written("לםםם"), LIGHT.ink, 60)
    assert np.nonzero(ink)[1][0] > np.nonzero(ink)[1].mean() + 20


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font where Linux looks")
def test_a_font_that_the_user_has_just_installed_is_found(tmp_path):
    (tmp_path / "fonts").mkdir()
    make_font(tmp_path / "fonts" / "own.ttf", "\U000f1234")
    arguments = "graphs", "-o", "page.png", "--set", "duration=1", "--set", "title=\U000f1234\U000f1234"
    assert command(*arguments, env={"XDG_DATA_HOME": str(tmp_path)}).communicate(timeout=120)[1] == ""
    assert blocks_in(Image.open("page.png"), 20) == 2
