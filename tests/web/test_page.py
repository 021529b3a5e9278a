"""The live page, in a browser."""

import math
import re

import pytest
from playwright.sync_api import expect

import balance
from balance.charts import Axis, Bars, Chart, Curves, Dots, Histogram, Point, Series, Stacks
from balance.charts.common import share_matrix
from balance.charts.page import chart_json
from balance.views import Estimate
from tests.web.desk import ring

TTR, MARKUP = "ticket-to-ride", "<img src=x onerror=alert(1)><b>Ada</b>"
STALE = re.compile("not the present one")
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const name in files) dataTransfer.items.add(new File([files[name]], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true });
  document.querySelector("header").dispatchEvent(event);
}"""


@pytest.fixture
def start(visit, server):
    """Opens a page on a game, with few games and no follow-ups."""

    def page_on(game, rules=(), **seating):
        server.open(game, rules, **seating)  # a new page takes up the latest draft
        page = visit(server)
        expect(page.locator("#report")).to_be_enabled()
        return page

    return page_on


def rounds(page):
    return page.locator("#key [data-name=rounds] .level")


def slider(page, name):
    return page.get_by_role("slider", name=f"{name}, slider", exact=True)


def box(page, name):
    return page.get_by_role("spinbutton", name=name, exact=True)


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).first.click()


def show(page, view):
    page.get_by_role("tab", name=view).click()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def cell(page, row, column):
    return page.locator("#grid tbody tr").nth(row).locator("td").nth(column)


def downloaded(page, button):
    with page.expect_download() as download:
        click(page, button)
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def expected_rounds(game=TTR, **rules):
    return str(balance.run(game, games=600, rules=rules, report=False).view.main.get("rounds"))


def test_the_keyboard_moves_a_slider_and_only_the_last_setting_shows(start):
    page = start(TTR)
    slider(page, "Trains").focus()
    press(page, *["ArrowRight"] * 20, *["ArrowLeft"] * 30)
    expect(box(page, "Trains")).to_have_value("35")
    expect(rounds(page)).to_have_text([expected_rounds(), expected_rounds(trains=35)])
    expect(page.locator("#decision .tag")).to_have_text(page.locator("#version").inner_text())
    expect(page.locator("#board img")).to_be_visible()
    expect(page.locator("#components")).to_contain_text("New York–Seattle")
    page.get_by_role("tab", name="Figures").focus()
    press(page, "ArrowRight")
    expect(page.get_by_role("tabpanel", name="Tables")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    for view in page.get_by_role("tab").all():
        view.click()
        page.wait_for_function("() => document.documentElement.scrollWidth <= 390", timeout=10_000)
        heights = page.locator("button:visible, [type=range]:visible").evaluate_all(
            "(all) => all.map((one) => one.offsetHeight)"
        )
        assert min(heights) >= 44


def test_one_drag_is_one_version(start):
    page = start("draft")
    before, track = page.locator("#version").inner_text(), slider(page, "Income").bounding_box()
    page.mouse.move(track["x"] + 10, middle := track["y"] + track["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] * 0.8, middle, steps=6)
    value = slider(page, "Income").input_value()
    expect(box(page, "Income")).to_have_value(value)
    page.mouse.up()
    expect(page.locator("#version-title")).to_have_text(f"Income {value}")
    expect(page.locator("#version")).to_have_text(f"Version {int(before.split()[1]) + 1}")
    expect(page.locator("#charts h3")).to_have_text(["Win share by seat"])  # the rest has one bar


def test_an_impossible_value_marks_its_control_and_the_figures_of_another_version(
    start, visit, server
):
    page = start(TTR, {"trains": 30})
    other = visit(server)
    slider(other, "Trains").fill("40")
    slider(page, "Trains").fill("2")
    slider(page, "Start cards").fill("5")
    expect(page.locator("#version-title")).to_have_text("Start cards 5")
    expect(page.locator("aside .problem:visible")).to_have_text(
        "End trains (2) must be below trains (2)."
    )
    expect(page.locator("[data-name=trains] .problem")).to_be_visible()
    expect(rounds(page)).to_have_text([expected_rounds(), expected_rounds(trains=30)])
    for place in ("#decision", "#key thead th:last-child", "#headline"):
        expect(page.locator(f"{place} .tag")).to_have_text(STALE)
    box(page, "Trains").fill("")
    press(page, "Tab")
    expect(box(page, "Trains")).to_have_value("2")
    page.reload()
    click(page, "Undo", "Undo")
    expect(page.locator("p.problem:visible")).to_have_count(0)
    expect(box(page, "Trains")).to_have_value("30")
    expect(box(other, "Trains")).to_have_value("40")


@pytest.mark.slow
def test_no_work_is_lost_to_a_stopped_server_or_to_saving(visit, own_server, tmp_path):
    (tmp_path / "quick.toml").write_text(
        'game = "co-op"\ngames = 600\npanel = false\nremedy = false'
    )
    server = own_server("quick.toml")
    page = visit(server)
    click(page, "Sweep Ravens")
    expect(page.locator(".outcome .answer")).to_be_visible()
    server.stop()
    slider(page, "Ravens").fill("7")
    expect(page.locator("#problem")).to_contain_text("This browser keeps 1 edit")
    server.start()
    page.reload()
    expect(page.locator(".answer")).to_contain_text("This address is from an earlier start")
    page = visit(server)
    expect(page.locator("#version-title")).to_have_text("Ravens 7")
    show(page, "Sweep and search")
    expect(page.locator(".outcome .tag")).to_have_text("Version 1, not the present one")
    (tmp_path / "mine.toml").write_text("# mine")
    click(page, "Save and download…")
    page.get_by_label("Name of the study file").fill("mine")
    press(page, "Enter")
    expect(page.locator("#saved")).to_contain_text("mine.toml exists, and holds something else")
    assert (tmp_path / "mine.toml").read_text() == "# mine"
    click(page, "Replace it")
    expect(page.locator("#saved")).to_contain_text("balance run mine.toml")
    page.reload()
    expect(page.get_by_label("Name of the study file")).to_have_value("mine")


def test_a_table_is_edited_as_in_a_spreadsheet(start, tmp_path):
    page = start("draft")
    show(page, "Tables")
    page.evaluate(DROP, {"own.csv": "Card;Qty;Cost;Points;Art\nMill;40;3;5;m\nInn;40;1;2;i\n"})
    expect(cell(page, 1, 0)).to_have_text("Inn")
    cell(page, 0, 0).click()
    click(page, "Copy the row")
    expect(cell(page, 1, 0)).to_have_text("Mill 2")
    page.keyboard.type(MARKUP)
    press(page, "Tab", "Tab", "4", "Enter", "Home")
    page.evaluate("navigator.clipboard.writeText('Inn\\t30\\t0\\t1\\nHut\\t20\\t2\\t3\\n')")
    press(page, "Control+v", "Control+Home", "x", "Escape")
    click(page, "Delete the row", "Sort by Cost", "Store this order")
    text = f"Card;Qty;Cost;Points;Art\nInn;30;0;1;i\nHut;20;2;3\n{MARKUP};40;4;5;m\n"
    name, content = downloaded(page, "Download")
    assert (bool(re.fullmatch(r"own-v\d+.csv", name)), content) == (True, text)
    expect(cell(page, 2, 5)).to_contain_text("pp")
    (tmp_path / "own.csv").write_text(text)
    results = balance.run("draft", games=600, rules={"cards": tmp_path / "own.csv"}, report=False)
    expect(page.locator("#headline")).to_contain_text(str(results.view.main.get("seat_win", "1")))
    page.get_by_label("Name of the pin").fill(MARKUP)
    click(page, "Pin", "Save and download…")
    expect(page.locator("#key thead th")).to_have_count(3)
    assert MARKUP not in downloaded(page, "Report")[1]
    assert page.locator("b, img[src=x]").count() == 0
    press(page, "Escape")
    cell(page, 0, 1).click()
    press(page, "Control+z", "Control+z", "Control+z")
    expect(cell(page, 0, 0)).to_have_text("Mill")
    press(page, "Control+Shift+z")
    expect(cell(page, 0, 0)).to_have_text(MARKUP)


def test_a_heading_sorts_only_the_view_and_edits_there_reach_their_own_rows(start):
    page = start("draft")
    show(page, "Tables")
    page.evaluate(DROP, {"own.csv": "card,copies,cost\nB,40,2\nC,40,3\nA,40,1\nD,40,4\n"})
    names = page.locator("#grid tbody td:nth-child(2)")
    expect(names).to_have_text([*"BCAD"])
    before = downloaded(page, "Download")  # its name has the version
    click(page, "Sort by cost", "Sort by cost")
    expect(names).to_have_text([*"DCBA"])
    assert downloaded(page, "Download") == before
    cell(page, 2, 2).click()
    page.evaluate("navigator.clipboard.writeText('9\\n8\\n7')")
    press(page, "Control+v", "Control+End", "Home", "E", "Enter", "Control+Home", "ArrowDown")
    click(page, "Delete the row", "Copy the row")
    expect(names).to_have_text(["D", "B", "B 2", "A", "E"])
    rows = downloaded(page, "Download")[1].splitlines()[1:]
    assert rows == ["B,40,9", "B 2,40,9", "A,40,8", "D,40,4", "E,,7"]


def test_dropped_files_are_mended_where_they_are_shown(start, tmp_path):
    page = start(TTR, {"trains": 12}, players=2)
    show(page, "Tables")
    (tmp_path / "big.csv").write_bytes(b"1" * 12**7)
    page.get_by_label("A file for this table").set_input_files(tmp_path / "big.csv")
    expect(page.locator(".refusal")).to_contain_text("limit of 5 MB")
    routes = ring("Town ", header="from,to,Size").replace(",2\n", ",two\n", 2)
    tickets = ring("Town ", header="from,to,points").replace("Town 5,", "Twon 5,", 1)
    page.evaluate(DROP, {"a.csv": routes, "b.csv": tickets})
    page.get_by_label("What Size is").select_option("length")
    expect(page.locator("#grid [aria-invalid]")).to_have_text(["two", "two"])
    for left in (1, 0):
        click(page, "Write “2”")
        expect(page.locator("#faults .problem")).to_have_count(left)
    click(page, "Tickets (1 fault)", "Write “Town 5”")
    expect(page.locator("p.problem:visible")).to_have_count(0)
    expect(page.locator("#headline .tag")).to_have_text(page.locator("#version").inner_text())
    expect(page.locator("#grid tbody tr")).to_have_count(14)


def test_a_sweep_stays_with_its_version_and_its_folder_opens(start):
    page = start("co-op")
    show(page, "Sweep and search")
    page.locator("#order select").select_option("ravens")
    page.get_by_role("textbox", name="Values, with commas").fill("4, 5, 99999")
    click(page, "Start")
    expect(page.locator(".refusal")).to_be_in_viewport()
    page.get_by_role("textbox", name="Values, with commas").fill("4, 5, 6, 14, 8")
    click(page, "Start")
    expect(page.locator(".outcome .answer")).to_contain_text("avens")
    places = page.locator(".outcome .js-plotly-plot").first.evaluate("(plot) => plot.data[1].x")
    assert (places, page.locator(".refusal").count()) == ([4, 5, 6, 8, 14], 0)
    answer = page.locator(".outcome .answer").inner_text()
    folder = re.search(r"reports/[\w-]+", page.locator(".outcome").inner_text())[0]
    slider(page, "Ravens").fill("7")
    expect(page.locator(".outcome .tag")).to_have_text(STALE)
    show(page, "History")
    page.locator("#folder").select_option(folder)
    click(page, "Open the folder")
    expect(page.locator("#earlier .answer")).to_have_text(answer, use_inner_text=True)


def test_the_remedy_and_the_price_of_one_row_are_applied_in_one_step(start):
    page = start("duel", games=2000, remedy=True)
    show(page, "Tables")
    cell(page, 0, 1).click()
    page.keyboard.type("30\n")
    expect(cell(page, 0, 7)).to_contain_text("too strong")
    cell(page, 0, 1).click()
    click(page, "Price the row…", "Start")
    expect(page.get_by_role("button", name="Apply the suggestion")).to_be_visible()
    expect(page.locator(".tried tr", has_text="before")).to_contain_text(re.compile(r"^30 .*\+\d"))
    found = int(page.locator(".tried th", has_text="found").inner_text().split()[0])
    other = page.locator(".tried tbody tr:has(button)", has_not_text="found").first
    value = other.locator("th").inner_text().split()[0]
    other.get_by_role("button").click()
    show(page, "Tables")
    expect(cell(page, 0, 1)).to_have_text(value)
    show(page, "Sweep and search")
    page.locator(".outcome").get_by_role("button", name=re.compile("Apply it to version")).click()
    expect(page.locator("#undo")).to_have_attribute("title", f"Undo: Knight's health {found}")
    show(page, "Tables")
    healths = [int(cell(page, row, 1).inner_text()) for row in range(4)]
    assert (found < 30, healths) == (True, [found, 14, 17, 8])

    page = start("co-op", {"ravens": 1}, games=2000, remedy=True)
    expect(page.locator("#decision h2")).to_have_text("Change these rules")
    remedy = page.locator("#decision .remedy").inner_text()
    click(page, "Apply the remedy")
    expect(page.locator("#version-title")).to_have_text(remedy)
    # The game can now be won, so the decision turns to the next problem.
    expect(page.locator("#decision")).to_contain_text("One game in ten lasts over")


def test_a_problem_against_which_nothing_was_tried_leads_to_the_search(start):
    page = start("co-op", {"ravens": 1}, games=2000)
    expect(page.locator("#decision h2")).to_have_text("A problem")
    expect(page.locator("#decision")).to_contain_text("We tried no remedy")
    click(page, "Search for a remedy…")
    expect(page.get_by_role("form", name="Search for better rules")).to_be_visible()
    expect(page.locator("#order select")).to_have_value("success")


def test_a_game_of_the_baseline_is_stepped_through_with_its_board_and_chances(start):
    page = start(TTR, {"start_cards": 7})
    show(page, "Replays")
    page.locator("#replayed").select_option("baseline")
    click(page, "Replay")
    expect(page.locator("#words")).to_contain_text("Seat 1 is dealt")
    expect(page.locator("#replay-tag")).to_have_text("Version 1, not the present one")
    picture = page.locator("#position img")
    expect(picture).to_have_attribute("src", re.compile("^data:image/png"))
    empty = picture.get_attribute("src")
    click(page, "Next")
    expect(page.locator("#words")).to_contain_text("Seat 1 keeps")
    page.get_by_role("slider", name="Move").press("End")
    expect(page.locator("#words")).to_contain_text("The game ends")
    expect(picture).not_to_have_attribute("src", empty)
    expect(page.locator("#chances")).to_contain_text("Chance to win")


def test_the_page_draws_every_kind_of_chart(visit, server):
    points = [Point(0, 0.1, 0.08, 0.12, label=MARKUP), Point(1, math.nan, sign="cross")]
    series = [Series(points, MARKUP), Series([Point(0, 0.2), Point(1, 0.3, sign="ring")], "B")]
    places, values = Axis(names=[MARKUP, "Two"]), Axis("Gap", "points", line=0, target=(None, 0.04))
    kinds = Bars, Dots, Curves, Stacks, Histogram
    plots = [kind(series, places, values, in_rows=True, highlighted=[1]) for kind in kinds]
    matrix = share_matrix(["A", "B"], {("A", "B"): Estimate(0.6, 0.5, 0.7, 100)}, 0.5)
    charts = [chart_json(Chart(plots, columns=2)), chart_json(matrix)]
    page = visit(server)
    page.evaluate(
        """async (charts) => {
          const { drawChart } = await import("/static/charts.js");
          const shelf = Object.assign(document.createElement("div"), { id: "drawn" });
          document.body.prepend(shelf);
          for (const chart of charts) {
            drawChart(shelf.appendChild(document.createElement("div")), chart);
          }
        }""",
        charts,
    )
    expect(page.locator("#drawn .js-plotly-plot")).to_have_count(len(kinds) + 1)
    expect(page.locator("#drawn")).to_contain_text("60.0%")
    assert page.locator("#drawn .shapelayer path").count() == 4 * len(kinds)
    assert page.locator("#drawn b, #drawn img").count() == 0


def test_a_seat_sees_its_board_and_chooses_among_many_moves_by_keyboard(start, server):
    page = start(TTR, {"start_cards": 14}, players=2)
    show(page, "Take a seat")
    expect(page.locator("#view-seat")).to_have_attribute("aria-busy", "false")
    page.get_by_label("Deal", exact=True).fill("3")
    press(page, "Enter")
    expect(page.locator("#moves button").first).to_be_focused()
    picture = page.locator("#seat-board img")
    expect(picture).to_have_attribute("src", re.compile("^data:image/png"))
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#turn")).to_contain_text("Round 1")
    expect(page.locator("#seat-board")).to_have_attribute("aria-busy", "false")
    before, seen = picture.get_attribute("src"), page.locator("#seen").inner_text()
    page.get_by_label("Find a move").fill("seattle portl")
    press(page, "Tab", "Enter")
    expect(page.locator("#news")).to_contain_text(re.compile("Seat 1 claims.*Seattle"))
    expect(picture).not_to_have_attribute("src", before)
    tab, turn = page.evaluate("sessionStorage.tab"), page.locator("#turn").inner_text()
    late = server.ask("POST", f"tabs/{tab}/seat/actions", {"kind": "undo", "after": 0})
    assert turn.endswith(f"move {late['after'] + 1}")
    click(page, "Take back")
    expect(page.locator("#seen")).to_have_text(seen, use_inner_text=True)
    expect(picture).to_have_attribute("src", before)
