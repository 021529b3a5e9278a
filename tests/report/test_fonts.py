"""Letters that the usual font lacks are drawn with another, or named."""

from pathlib import Path

import matplotlib as mpl
import pytest

import balance
from balance.charts.files import fonts, render, render_checked
from balance.sections import Picture

RARE = "⌖"  # not in DejaVu Sans, but in the STIX fonts that come with Matplotlib
PICTURE = Picture("rare", "", lambda figure: figure.text(0.5, 0.5, f"a{RARE}"))


def install(monkeypatch, *names):
    paths = [str(Path(mpl.get_data_path(), "fonts/ttf", name)) for name in names]
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", lambda: paths)


def test_an_installed_font_draws_what_the_usual_one_lacks(monkeypatch):
    install(monkeypatch)
    with pytest.warns(UserWarning, match=f"No installed font has {RARE}"):
        boxes = render(PICTURE)
    install(monkeypatch, "cmr10.ttf", "STIXGeneral.ttf")
    drawn, lacking = render_checked(PICTURE)
    assert (drawn != boxes, lacking) == (True, set())


def test_the_report_names_the_letters_that_no_font_has(dice, tmp_path, monkeypatch):
    install(monkeypatch)
    balance.run(dice, games=20, variants={"東京": {"length": 2}}, out=tmp_path)
    assert "No installed font has 京 and 東" in (tmp_path / "report.md").read_text("utf-8")
