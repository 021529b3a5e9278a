"""The live page, in a browser."""

import math
import re

from playwright.sync_api import expect

import balance
from balance.charts import Axis, Bars, Chart, Curves, Dots, Histogram, Point, Series, Stacks
from balance.charts.common import share_matrix
from balance.charts.page import chart_json
from balance.views import Estimate

MARKUP = "<img src=x onerror=alert(1)><b>Ada</b>"


def rounds(page):
    return page.locator("#key [data-name=rounds] .level")


def slider(page, name):
    return page.get_by_role("slider", name=f"{name}, slider", exact=True)


def box(page, name):
    return page.get_by_role("spinbutton", name=name, exact=True)


def start(visit, server, title, games=600):
    """A page on that game, with few games and no panel."""
    page = visit(server)
    page.locator("#start").select_option(label=title)
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Open", exact=True).click()
    page.get_by_text("Players and bots").click()
    page.get_by_role("checkbox", name="Check with other players").uncheck()
    box(page, "Games").fill(str(games))
    expect(page.locator("#doing")).to_contain_text(f"Played {games:,} games")
    return page


def expected_rounds(**rules):
    results = balance.run("ticket-to-ride", games=600, rules=rules, report=False)
    return str(results.view.main.get("rounds"))


def test_the_keyboard_moves_a_slider_and_only_the_last_setting_shows(visit, server):
    page = start(visit, server, "Ticket to Ride")
    slider(page, "Trains").focus()
    for key in ["ArrowRight"] * 20 + ["ArrowLeft"] * 30:
        page.keyboard.press(key)
    expect(box(page, "Trains")).to_have_value("35")
    expect(rounds(page)).to_have_text([expected_rounds(), expected_rounds(trains=35)])
    expect(page.locator("#scorecard")).to_contain_text("Your version")
    expect(page.locator("#charts h3")).to_have_text(
        ["Win share by seat", "Length in rounds", "How games end"]
    )
    expect(page.locator("#board img")).to_be_visible()
    expect(page.locator("#components")).to_contain_text("New York–Seattle")
    page.get_by_role("tab", name="Figures").focus()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("tabpanel", name="Tables and files")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    for view in page.get_by_role("tab").all():
        view.click()
        page.wait_for_function("() => document.documentElement.scrollWidth <= 390", timeout=10_000)


def test_an_illegal_setting_a_reload_and_a_second_tab(visit, server):
    page = start(visit, server, "Ticket to Ride")
    slider(page, "Trains").fill("30")
    thirty = [expected_rounds(), expected_rounds(trains=30)]
    expect(rounds(page)).to_have_text(thirty)
    other = visit(server)
    expect(box(other, "Trains")).to_have_value("30")
    slider(other, "Trains").fill("40")
    expect(rounds(other).last).to_have_text(expected_rounds(trains=40))
    slider(page, "Trains").fill("2")
    expect(page.locator("[data-name=trains] .problem")).to_contain_text("must be below trains (2)")
    expect(rounds(page)).to_have_text(thirty)
    slider(page, "Trains").fill("31")
    page.reload()
    expect(box(page, "Trains")).to_have_value("31")
    expect(box(other, "Trains")).to_have_value("40")


def test_tables_pins_and_downloads_keep_users_text_as_text(visit, server, tmp_path):
    page = start(visit, server, "Draft")
    page.get_by_role("tab", name="Tables and files").click()
    cards = f"name,count,cost,points\n{MARKUP},40,1,2\nMill,40,3,5\n"
    chooser = page.get_by_label("Another file for the Cards")
    (tmp_path / "big.csv").write_bytes(b"1" * 12**7)  # a buffer this large is slow to hand over
    chooser.set_input_files(tmp_path / "big.csv")
    expect(page.locator("[data-name=cards] .problem")).to_contain_text("limit of 5 MB")
    chooser.set_input_files({"name": "own.csv", "mimeType": "text/csv", "buffer": cards.encode()})
    expect(page.locator("[data-name=cards]")).to_contain_text("Read uploads/own.csv as the cards")
    box(page, "Mill, cost").fill("-4")
    expect(page.locator("[data-name=cards] .problem")).to_contain_text("out of range")
    box(page, "Mill, cost").fill("2")
    expect(page.locator("#problem")).to_be_hidden()
    page.get_by_label("Name of the pin").fill(MARKUP)
    page.get_by_role("button", name="Pin", exact=True).click()
    page.get_by_role("tab", name="Figures").click()
    expect(page.locator("#key thead th")).to_have_text(
        [re.compile("95%"), "Baseline", "Your version", MARKUP]
    )
    expect(page.locator("#components")).to_contain_text(MARKUP[:20])
    page.get_by_text("Save and download").click()
    with page.expect_download() as report:
        page.get_by_role("button", name="Report", exact=True).click()
    assert MARKUP not in report.value.path().read_text(encoding="utf-8")
    assert page.locator("b, img[src=x]").count() == 0
    page.get_by_role("button", name="Save the study").click()
    expect(page.locator("#saved")).to_contain_text("balance run my-draft.toml")


def test_a_sweep_draws_its_curve_and_its_folder_opens(visit, server):
    page = start(visit, server, "Orchard")
    page.get_by_role("button", name="Sweep Ravens").click()
    expect(page.locator("#curves")).to_contain_text("Games won")
    expect(page.locator("#task-outcome .answer")).to_contain_text("avens")
    answer = page.locator("#task-outcome .answer").inner_text()
    page.get_by_role("tab", name="Earlier results").click()
    page.locator("#folder").select_option("reports/my-co-op-sweep")
    page.get_by_role("button", name="Open the folder").click()
    expect(page.locator("#earlier .answer")).to_have_text(answer, use_inner_text=True)


def test_a_suggestion_is_applied_with_one_click(visit, server):
    page = start(visit, server, "Orchard", games=3000)
    page.get_by_role("tab", name="Sweep and search").click()
    form = page.get_by_role("form", name="Search for better rules")
    form.get_by_label("at least").fill("88")
    form.get_by_label("at most").fill("")
    form.get_by_role("checkbox", name="Ravens").check()
    form.get_by_label("Candidates to try").fill("7")
    form.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Apply the suggestion").click()
    expect(page.locator("[data-name=ravens]")).to_have_class(re.compile("changed"))
    expect(page.locator("#key [data-name=success] .level").last).to_have_text(
        re.compile(r"^(8[7-9]|9)")
    )


def test_a_game_is_stepped_through_with_its_board_and_chances(visit, server):
    page = start(visit, server, "Ticket to Ride")
    page.get_by_role("tab", name="Replay").click()
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#words")).to_contain_text("Seat 1 is dealt")
    picture = page.locator("#position img")
    expect(picture).to_have_attribute("src", re.compile("^data:image/png"))
    empty = picture.get_attribute("src")
    page.get_by_role("button", name="Next").click()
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
