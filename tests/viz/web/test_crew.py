import gzip
import os

import psutil
import pytest
from support import ROOT

import viz
from scenes.reel.reel import Reel
from scenes.reel.spool import Spool
from scenes.reel.store import Store
from viz.web import crew

SHORT, FOUR = {"duration": 0.3}, {"ground.pga": [0.1, 0.2, 0.3, 0.4]}


@pytest.fixture
def made(tmp_path, monkeypatch):
    """A page's bytes, and how many of its runs this process recorded."""
    record = Reel.record

    def page(cores, scenario=SHORT, **options):
        here = []
        monkeypatch.setattr(Reel, "record", lambda *arguments: here.append(1) or record(*arguments))
        monkeypatch.setattr(crew, "core_count", lambda: cores)
        viz.write_page(scenario, tmp_path / "page.html", vary=FOUR, **options)
        return (tmp_path / "page.html").read_bytes(), len(here)

    return page


def test_a_page_is_the_same_on_one_core_on_two_and_when_a_child_dies(made, monkeypatch):
    alone, count = made(1)
    assert count == 4
    assert made(2) == (alone, 2)
    start = crew.start_module
    monkeypatch.setattr(crew, "start_module", lambda _name, **options: start("no_such_module", **options))
    assert made(2) == (alone, 4)


def test_a_page_that_is_given_up_leaves_no_child(made):
    def children():
        return [own for own in psutil.Process(os.getpid()).children() if crew.__name__ in own.cmdline()]

    def give_up(_done, _total):
        if children():
            raise TimeoutError

    with pytest.raises(TimeoutError):
        made(2, progress=give_up)
    assert not children()


def test_a_robot_from_a_file_is_recorded_in_this_process(made):
    assert made(2, SHORT | {"robot.file": str(ROOT / "examples/courier.urdf")})[1] == 4


def test_keys_become_numbers_and_a_title_that_looks_like_one_stays():
    first, second, spool, title = Store(), Store(), Spool(), "a" * 40
    first.keep([first.keep("shared"), first.table([[1.0]])])
    second.keep({"title": title, "text": second.keep("shared"), "other": second.keep("own")})
    spool.wind(first.hand_over() + second.hand_over())
    lines = gzip.decompress(spool.finished()[0]).decode().splitlines()
    assert lines == ['"shared"', "[0,0]", '"own"', f'{{"title":"{title}","text":0,"other":2}}']
