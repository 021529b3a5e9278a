import csv
import html
import re

import pytest
from markdown_it import MarkdownIt
from matplotlib.text import Text

import balance
from balance.words import with_interval

HOSTILE = ["<script>", "=1+1", "$x$", "[red]", "a|b", "../x", "*a* _b_", r"$\frac$ &amp;", "_u"]


def pages(results):
    page = (results.path / "report.html").read_text("utf-8")
    markdown = MarkdownIt().enable("table").render((results.path / "report.md").read_text("utf-8"))
    return re.sub(r"base64,[^\"]*", "", page), markdown


def visible(page):
    return html.unescape(re.sub(r"<[^>]*>", "\n", page))


@pytest.mark.parametrize(
    ("study", "said", "unsaid"),
    [
        ({"games": 1}, "too few deals", "outside the tolerance"),
        ({"games": 10}, "no seat is shown to be favoured", "within the tolerance"),
        ({"rules": {"length": 3, "cap": 2}}, "no game finished: all 300 were capped", "seat wins"),
        ({"games": 40_000}, "within the tolerance", "seat wins"),
        ({"bots": "greedy", "games": 2000}, "fairness is undecided", "within the tolerance"),
        ({"rules": {"head_start": [3, 0]}}, "the first seat wins", "within the tolerance"),
        (
            {"bots": ["planner", "random"], "fixed_seats": True},
            "the bots keep their seats",
            "seat wins",
        ),
        ({"bots": ["planner", "random"]}, "planner wins", "no bot is shown"),
        (
            {"sweep": {"varnish": [1, 2]}},
            "No measure is shown to depend on varnish",
            "runs from",
        ),
        (
            {"sweep": {"length": [2, 5]}},
            "rounds runs from 1 with the present rules to 5 with length 5",
            "No measure",
        ),
        ({"sweep": {"length": [1, 3], "cap": [2, 9]}}, "capped in 1 of 4 variant cells", "no game"),
        (
            {"sweep": {"length": [2], "cap": [1], "varnish": [1]}},
            "capped in 1 of 1",
            "seat gap is within",
        ),
        ({"games": 1, "sweep": {"head_start": [[1], [0, 2]]}}, "too few deals", "runs from"),
    ],
)
def test_findings_are_truthful(dice, study, said, unsaid):
    findings = " ".join(balance.run(dice, **{"players": 3, "games": 300} | study).findings)
    assert said in findings
    assert unsaid not in findings


@pytest.mark.parametrize(
    "study",
    [
        {"games": 1, "players": [2, 3], "sweep": {"head_start": [[1], [0, 2]]}},
        {"games": 50, "sweep": {"length": [1, 3], "cap": [2, 9]}, "bots": ["planner", "random"]},
    ],
    ids=["one game", "capped variants"],
)
def test_pages_on_thin_data_have_the_answer_and_no_missing_figure(dice, tmp_path, study):
    results = balance.run(dice, **study, out=tmp_path)
    for page in map(visible, pages(results)):
        assert results.document.answer[0] in page
        assert results.document.leading[0].text in page
        assert not re.search(r"\b(nan|inf|None)\b", page)


def test_the_page_stands_alone_and_markdown_has_its_figures(tmp_path):
    results = balance.run("ticket-to-ride", games=200, rules={"trains": 40}, out=tmp_path)
    page, markdown = pages(results)
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    figures = re.findall(r'src="([^"]*)"', markdown)
    assert sorted(figures) == sorted(
        f"figures/{file.name}" for file in (tmp_path / "figures").iterdir()
    )
    assert len(figures) == page.count("<img")
    for text in map(visible, (page, markdown)):
        assert "trains = 40 (the default is 45)" in text
        assert "The second card is always taken" in text
        assert "balance run ticket-to-ride --games 200 --set trains=40" in text


def test_users_text_stays_text(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("balance.system.cores.cpu_count", lambda: 1)  # so that it is drawn here
    drawn, draw = set(), Text.draw
    monkeypatch.setattr(
        Text, "draw", lambda self, renderer: drawn.add(self.get_text()) or draw(self, renderer)
    )
    with (tmp_path / "map.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("from", "to", "length"), *((name, "hub", 3) for name in HOSTILE)]
        )
    variants = "".join(f"[variants.'{name}']\ntrains = {5 + n}\n" for n, name in enumerate(HOSTILE))
    (tmp_path / "s.toml").write_text(
        "game = 'ticket-to-ride'\ntitle = '[red]<script>'\nplayers = 2\ngames = 20\n"
        f"bots = ['=bot', 'planner']\n[bot.'=bot']\n[rules]\nroutes = 'map.csv'\n{variants}"
    )
    assert "[red]<script>" in cli("run", "s.toml", "--out", "deep/out").stdout
    results = balance.load("deep/out")
    for page in pages(results):
        assert "<script>" not in page
        assert all(f"\n{name}\n" in visible(page) for name in HOSTILE)
    assert set(HOSTILE) <= drawn
    assert set(HOSTILE) <= set(results.games.variant)
    cells = {
        cell
        for row in csv.reader((results.path / "summary.csv").open(encoding="utf-8"))
        for cell in row
    }
    assert {"'=1+1", "'=bot", "<script>"} <= cells
    assert not any(cell.startswith("=") for cell in cells)
    assert cli("replay", "deep/out", "--variant", "../x").exit_code == 0
    assert [file.name for file in (tmp_path / "deep").iterdir()] == ["out"]


@pytest.mark.parametrize(
    ("figures", "text"),
    [
        ((29.13, 28.84, 29.42, "%"), "29.1% (28.8–29.4)"),
        ((36.3401, 36.337, 36.343), "36.3 (36.3–36.4)"),
        ((0, 0, 0.0004, "%"), "0.00% (0.00–0.01)"),
        ((-1.26, -2.5, 0.01, "", True), "−1.3 (−2.5 to 0.0)"),
        ((float("nan"), 0, 0), "–"),
    ],
)
def test_figures_in_words(figures, text):
    assert with_interval(*figures) == text
