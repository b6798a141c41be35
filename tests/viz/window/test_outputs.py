"""The window's export never replaces what the window has open."""

from pathlib import Path

import pytest
from support import wave, write_table

import physics


@pytest.mark.parametrize(
    ("chosen", "name", "source"),
    [
        ("csv", "in.csv", "in.csv"),
        ("csv", "pinned.csv", "pinned.csv"),
        ("pdf", "link.pdf", "mine.toml"),
        ("frames", "shot.png", "in.csv"),
    ],
)
def test_an_export_over_an_input_is_refused_in_the_dialog(user, chosen, name, source):
    physics.save(write_table("in.csv", wave()[1]), "mine.toml")
    user.session.pin(physics.simulate(write_table("pinned.csv", wave()[1])))
    Path("link.pdf").symlink_to("mine.toml")
    Path("shot-0003.png").hardlink_to("in.csv")
    before = Path(source).read_bytes()
    user.drop("mine.toml")
    user.settle()
    user.window.export(chosen)
    dialog = user.dialog()
    user.type(dialog.file, name, enter=False)
    user.press("Export", dialog)
    assert source in dialog.problem.text() and "would be lost" in dialog.problem.text()
    assert not user.window.export_bar.running and Path(source).read_bytes() == before
    dialog.reject()
