"""How soon the live page shows a change or an edit, and its memory under many. It needs Chromium.

python benchmarks/live_page.py [changes] [table] [memory]
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Page, expect, sync_playwright

# Moves the first slider. Gives the milliseconds to its first figures, and to a seat within ±1.
TIMED_CHANGE = """(step) => new Promise((resolve) => {
  const [key, slider] = ["#key", "#levers [type=range]"].map((it) => document.querySelector(it));
  const [before, began] = [key.dataset.run, performance.now()];
  let first;
  const watching = new MutationObserver(() => key.dataset.run !== before && setTimeout(() => {
    first ??= performance.now() - began;
    const text = key.querySelector("[data-name='seat_win.1'] td:last-child .level").textContent;
    const [, low, high] = text.match(/([\\d.]+)–([\\d.]+)/);
    if (high - low > 2) return;
    watching.disconnect();
    resolve([first, performance.now() - began]);
  }));
  watching.observe(key, { childList: true });
  slider.valueAsNumber += step;
  for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name));
})"""

# Gives the milliseconds from the next Enter until the cell is painted, stored and played.
TIMED_EDIT = """() => { window.timed = new Promise((resolve) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const changed = (selector) => new Promise((done) => {
    const read = () => document.querySelector(selector).textContent.match(/\\d+/)[0];
    const before = read();
    const timer = setInterval(() => read() !== before && done(clearInterval(timer)), 4);
  });
  const onEnter = ({ key, timeStamp }) => {
    if (key !== "Enter") return;
    removeEventListener("keydown", onEnter, true);
    const steps = [painted(), changed("#version"), changed("#headline .tag")];
    resolve(Promise.all(steps.map((step) => step.then(() => performance.now() - timeStamp))));
  };
  addEventListener("keydown", onEnter, true);
}); }"""
NO_FOLLOW_UPS = "panel = false\nremedy = false\n"  # they come after all that is timed
ROWS, TRIES = 500, 5


@contextmanager
def page_on(study: str, folder: Path) -> Iterator[tuple[Page, psutil.Process]]:
    (folder / "timed.toml").write_text(study + NO_FOLLOW_UPS)
    command = [sys.executable, "-m", "balance", "serve", "timed.toml", "--no-browser"]
    with sync_playwright() as playwright:
        server = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        try:
            program = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
            page = browser.new_page(viewport={"width": 1300, "height": 900})
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            settle(page)
            yield page, psutil.Process(server.pid)
        finally:
            server.terminate()
            server.wait()


def settle(page: Page) -> None:
    expect(page.locator("#report")).to_be_enabled(timeout=300_000)
    page.wait_for_timeout(2500)  # for the board


def medians(times: list[list[float]]) -> list[str]:
    return [f"{statistics.median(some) / 1000:.2f} s" for some in zip(*times, strict=True)]


def changes(folder: Path) -> None:
    with page_on('game = "ticket-to-ride"\n', folder) as (page, _):
        for name, is_calm in (("from rest", True), ("in the middle of a run", False)):
            times = []
            for _ in range(TRIES):
                times.append(page.evaluate(TIMED_CHANGE, 1))
                if is_calm:
                    settle(page)
            first, precise = medians(times)
            print(f"A change {name}: first figures in {first}, ±1 point in {precise}")


def table(folder: Path) -> None:
    """Edit the card list of the game that `balance init python` writes, grown to 500 rows."""
    init = [sys.executable, "-m", "balance", "init", "python", str(folder)]
    subprocess.run(init, check=True, capture_output=True)
    rows = (f"Card {n},1,{1 + n % 9},{n % 7},{n % 3}\n" for n in range(ROWS))
    (folder / "cards.csv").write_text("name,copies,cost,points,income\n" + "".join(rows))
    with page_on('game = "market"\nplugins = ["market.py"]\ngames = 1000\n', folder) as (page, _):
        page.get_by_role("tab", name="Tables").click()
        page.locator("#grid tbody tr").nth(ROWS // 2).locator("td").nth(2).click()
        times = []
        for _ in range(TRIES):
            page.evaluate(TIMED_EDIT)
            page.keyboard.type("12\n")
            times.append(page.evaluate("window.timed"))
            page.wait_for_timeout(1000)  # the run goes on, as it would while someone types
        shown, stored, played = medians(times)
        print(
            f"An edit among {ROWS} rows: shown in {shown}, stored in {stored}, figures in {played}"
        )


def memory(folder: Path) -> None:
    with page_on('game = "ticket-to-ride"\n', folder) as (page, server):
        slider = page.locator("#levers [type=range]").first
        for _ in range(8):
            began = time.monotonic()
            for change in range(50):
                slider.press("ArrowLeft" if change < 25 else "ArrowRight")
                behind = 100 * (change + 1) - 1000 * (time.monotonic() - began)
                page.wait_for_timeout(max(0, behind))
            seconds = time.monotonic() - began
            settle(page)
            megabytes, threads = server.memory_info().rss / 1e6, server.num_threads()
            print(f"After 50 changes in {seconds:.1f} s: {megabytes:.0f} MB, {threads} threads")


def main() -> None:
    parts = {part.__name__: part for part in (changes, table, memory)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
