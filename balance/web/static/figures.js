// The figures of the present run, as they come in.

import { PALETTE, showCharts } from "./charts.js";
import { byId, fill, latestOnly, make, redraw } from "./dom.js";
import { aboutVariant, live } from "./live.js";
import { askTab, on, session } from "./session.js";
import { tagOf } from "./tags.js";
import { findingsOf, scorecardOf } from "./verdicts.js";

const REST_PAUSE = 1500; // milliseconds
const FIRST_ROWS = 4; // of the key figures, as in page.css
let restTimer, drawnRun;

/** Keeps an interval on one line. */
const unbroken = (text) => text.split(/(?=\()/).map((part, place) => (place ? make("span.interval", {}, part) : part));

function keyTable({ columns, rows }) {
  const heading = (column, place) => {
    const [swatch, { name, version }] = [make("span.swatch"), aboutVariant(column.name)];
    swatch.style.background = PALETTE[place % PALETTE.length];
    const tag = column.name === live.shown.variant ? tagOf(version, live.shown.code) : make("span.tag", {}, `Version ${version}`);
    return make("th", { scope: "col" }, swatch, name, " ", tag);
  };
  const entry = ({ level, change }) =>
    make("td", {}, make("span.level", {}, unbroken(level)), " ",
      change && make("span.change", { title: "The change from the baseline, on the same deals" }, unbroken(change)));
  return make("table", {},
    make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "With 95% intervals"), columns.map(heading))),
    make("tbody", {}, rows.map((row) =>
      make("tr", { "data-name": row.name }, make("th", { scope: "row" }, row.title), row.entries.map(entry)))));
}

function showKey() {
  const { shown } = live;
  const names = shown?.key.columns.map(({ name }) => aboutVariant(name));
  redraw(byId("key"), [session.tab, shown?.revision, names], () => shown && keyTable(shown.key));
  byId("key").classList.toggle("many", names?.length > 2);
  byId("key").dataset.run = shown?.run ?? "";
  byId("all-figures").hidden = !(shown?.key.rows.length > FIRST_ROWS);
}

const canDraw = () => live.shown && !byId("view-figures").hidden;

/** Those at the top come first. The rest take longer, so they wait for a calm moment. */
function drawCharts() {
  if (!canDraw()) return;
  showCharts(byId("charts"), live.shown.charts);
  restTimer ??= setTimeout(() => {
    restTimer = null;
    if (!canDraw()) return;
    const { components, version } = live.shown;
    showCharts(byId("components"), components.map((chart) => ({ ...chart, title: `${chart.title}, in version ${version}` })));
    byId("components").style.visibility = "";
    drawBoard().catch(() => {}); // a lost connection shows in the status
  }, REST_PAUSE);
}

const drawBoard = latestOnly(async () => {
  const [figure, wanted] = [byId("board"), `${session.tab} ${live.shown?.run} ${live.shown?.games}`];
  if (!live.shown?.has_board || live.shown.run !== session.run || figure.dataset.shown === wanted) return;
  const { run, picture, caption } = await askTab("GET", "board");
  if (!picture || run !== live.shown?.run) return;
  Object.assign(figure.querySelector("img"), { src: picture, alt: caption });
  fill(figure.querySelector("figcaption"), tagOf(live.shown.version, live.shown.code), " ", caption);
  figure.dataset.shown = wanted;
  figure.hidden = false;
  figure.style.visibility = "";
});

on("figures", () => {
  const { shown } = live;
  for (const id of shown?.run === drawnRun ? [] : ["board", "components"]) byId(id).style.visibility = "hidden";
  drawnRun = shown?.run;
  showKey();
  redraw(byId("scorecard"), [shown?.verdict, shown?.version, shown?.code], () => shown?.verdict &&
    [make("h2", {}, "Scorecard ", tagOf(shown.version, shown.code)), scorecardOf(shown.verdict), findingsOf(shown.verdict)]);
  if (shown) return requestAnimationFrame(() => setTimeout(drawCharts)); // once the table is on the screen
  byId("board").hidden = true;
  for (const id of ["charts", "components"]) showCharts(byId(id), []);
});

on("state", () => {
  showKey();
  redraw(byId("notices"), session.notices, () => session.notices.map((notice) => make("p.notice", {}, notice)));
});

byId("view-figures").addEventListener("shown", drawCharts);

byId("all-figures").onclick = ({ target }) => {
  const isWhole = byId("key").classList.toggle("whole");
  target.ariaExpanded = String(isWhole);
  target.textContent = isWhole ? "Fewer figures" : "More figures";
};
