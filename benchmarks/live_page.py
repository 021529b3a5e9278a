"""How soon the live page shows a change, and its memory under many. It needs Chromium.

python benchmarks/live_page.py [STUDY]
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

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
  slider.dispatchEvent(new Event("input"));
})"""


def settle(page: Page) -> None:
    expect(page.locator("#report")).to_be_enabled(timeout=300_000)
    page.wait_for_timeout(2500)  # for the board


def measure(page: Page, server: psutil.Process) -> None:
    settle(page)
    for name, is_calm in (("from rest", True), ("in the middle of a run", False)):
        times = []
        for _ in range(5):
            times.append(page.evaluate(TIMED_CHANGE, 1))
            if is_calm:
                settle(page)
        first, precise = (statistics.median(some) / 1000 for some in zip(*times, strict=True))
        print(f"A change {name}: first figures in {first:.2f} s, ±1 point in {precise:.2f} s")
    slider = page.locator("#levers [type=range]").first
    for _ in range(8):
        began = time.monotonic()
        for change in range(50):
            slider.press("ArrowLeft" if change < 25 else "ArrowRight")
            page.wait_for_timeout(max(0, 100 * (change + 1) - 1000 * (time.monotonic() - began)))
        seconds = time.monotonic() - began
        settle(page)
        megabytes, threads = server.memory_info().rss / 1e6, server.num_threads()
        print(f"After 50 changes in {seconds:.1f} s: {megabytes:.0f} MB, {threads} threads")


def main() -> None:
    command = [sys.executable, "-m", "balance", "serve", *sys.argv[1:], "--no-browser"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            measure(page, psutil.Process(server.pid))
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
