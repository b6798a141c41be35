"""What a record's file leaves open is asked, with a preview."""

import openpyxl
import pytest
from agency_files import GALS, VALUES, columns, saved
from driver import pixels_of
from support import G, at2_text, differing, wave

PEAK = abs(VALUES).max()


def opened_peaks(user, dialog):
    user.press("Open", dialog)
    user.settle()
    return list(abs(user.session.run.response.rock.acceleration).max(axis=0) / G / PEAK)


def test_unnamed_columns_are_offered_with_the_usual_choice_and_a_preview(user):
    user.drop(saved("three.csv", columns("t,<b>a</b> (g),b (g),c (g)", 1, 2, 3)))
    dialog = user.dialog()
    user.until(dialog.open_button.isEnabled)
    assert [choice.currentText() for choice in dialog.axes] == ["1: <b>a</b> (g)", "2: b (g)", "None"]
    assert not dialog.units.isVisible()
    before = pixels_of(dialog.preview.grab().toImage())
    for choice, number in zip(dialog.axes, ("3", "none", "1"), strict=True):
        user.choose(choice, number)
    assert [channel.name for channel in dialog.preview.record.channels] == ["c (g), as x", "<b>a</b> (g), as z"]
    assert differing(before, pixels_of(dialog.preview.grab().toImage())) > 0.001
    assert opened_peaks(user, dialog) == pytest.approx([3, 0, 1])
    assert user.session.run.response.rock.cautions == ()


def test_columns_without_headings_wait_for_a_unit_and_then_a_choice(user):
    user.drop(saved("bare.csv", columns("", 1, 2, 3)))
    dialog = user.dialog()
    user.choose(dialog.units, "g")
    user.until(lambda: "Choose a channel" in dialog.message.text())
    assert not dialog.open_button.isEnabled()
    user.choose(dialog.axes[0], "2")
    assert opened_peaks(user, dialog) == pytest.approx([2, 0, 0])


def test_a_workbooks_sheets_are_offered(user):
    book = openpyxl.Workbook()
    for name, scale in (("Weak", 1), ("Strong", 2)):
        sheet = book.create_sheet(name)
        for row in [("time (s)", "acc (g)"), *zip(wave()[0], scale * VALUES, strict=True)]:
            sheet.append(row)
    book.save("book.xlsx")
    user.drop("book.xlsx")
    dialog = user.dialog()
    user.until(dialog.open_button.isEnabled)
    user.choose(dialog.sheet, "Strong")
    user.until(lambda: dialog.preview.record and dialog.preview.record.sheets[0] == "Strong")
    assert opened_peaks(user, dialog) == pytest.approx([2, 0, 0])


def test_an_impossible_unit_can_be_overruled(user):
    user.drop(saved("gals.AT2", at2_text(GALS)))
    dialog = user.dialog()
    user.until(lambda: "probably cm/s^2" in dialog.message.text())
    user.choose(dialog.units, "cm/s^2")
    user.until(lambda: "impossible peak" in dialog.message.text())
    assert opened_peaks(user, dialog) == pytest.approx([1, 0, 0])
