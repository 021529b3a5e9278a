// The figures of the present run, as they come in.

import { PALETTE, showCharts } from "./charts.js";
import { byId, capital, fill, latestOnly, make, showProgress, withCommas } from "./dom.js";
import { askTab, flush, isUnsent, on, session } from "./session.js";
import { fileOf } from "./tables.js";
import { isTaskRunning, showTask } from "./tasks.js";
import { answerOf, findingsOf, scorecardOf } from "./verdicts.js";

const [BUSY_PAUSE, IDLE_PAUSE] = [40, 2000]; // milliseconds between two questions to the server
const REST_PAUSE = 1500;

const FIRST_ROWS = 4; // of the key figures, as in page.css
const CHANGED = "Your version"; // the variant that holds the changes

let shown = null; // the figures on the screen, with their run and revision
let failure = ""; // of the run, or of the connection
let timer, restTimer;

const colorOf = (variant) =>
  PALETTE[shown.key.columns.findIndex((column) => column.name === variant) % PALETTE.length];

/** Keeps an interval on one line. */
const unbroken = (text) => text.split(/(?=\()/).map((part, place) => (place ? make("span.interval", {}, part) : part));

function keyTable({ columns, rows }) {
  const heading = ({ name }) => {
    const swatch = make("span.swatch");
    swatch.style.background = colorOf(name);
    return make("th", { scope: "col" }, swatch, capital(name));
  };
  const entry = ({ level, change }) =>
    make("td", {}, make("span.level", {}, unbroken(level)), " ",
      change && make("span.change", { title: "The change from the baseline, on the same deals" }, unbroken(change)));
  return make("table", {},
    make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "With 95% intervals"), columns.map(heading))),
    make("tbody", {}, rows.map((row) =>
      make("tr", { "data-name": row.name }, make("th", { scope: "row" }, row.title), row.entries.map(entry)))));
}

function showVerdict({ verdict, planned }) {
  const waiting = `The answer comes after all ${withCommas(planned)} games, since a verdict on figures that still move would often be wrong.`;
  const state = JSON.stringify(verdict ?? waiting);
  if (byId("answer").dataset.shown === state) return;
  byId("answer").dataset.shown = state;
  fill(byId("answer"), verdict ? answerOf(verdict) : make("div.answer.waiting", {}, make("p", {}, waiting)));
  const changed = verdict?.changed && { [CHANGED]: verdict.changed };
  fill(byId("scorecard"), verdict && [
    make("h2", {}, "Scorecard"),
    scorecardOf({ Baseline: verdict.scorecard, ...changed }),
    findingsOf(verdict),
  ]);
}

/** Those at the top first. The rest take longer, so they wait for a calm moment. */
export function drawCharts() {
  if (!shown || isStale() || byId("view-figures").hidden) return;
  showCharts(byId("charts"), shown.charts);
  restTimer ??= setTimeout(() => {
    restTimer = null;
    if (!shown || isStale() || byId("view-figures").hidden) return;
    const whose = shown.key.columns.some(({ name }) => name === CHANGED) ? ", in your version" : "";
    showCharts(byId("components"), shown.components.map((chart) => ({ ...chart, title: chart.title + whose })));
    byId("components").style.visibility = "";
    drawBoard().catch(() => {}); // a lost connection shows in the status
  }, REST_PAUSE);
}

const drawBoard = latestOnly(async () => {
  const [figure, wanted] = [byId("board"), `${session.tab} ${shown?.run} ${shown?.games}`];
  if (!shown?.has_board || isStale() || figure.dataset.shown === wanted) return;
  const { run, picture, caption } = await askTab("GET", "board");
  if (!picture || run !== shown?.run) return;
  Object.assign(figure.querySelector("img"), { src: picture, alt: caption });
  figure.querySelector("figcaption").textContent = caption;
  figure.dataset.shown = wanted;
  figure.hidden = false;
  figure.style.visibility = "";
});

function showFigures(figures) {
  for (const id of figures.run === shown?.run ? [] : ["board", "components"]) byId(id).style.visibility = "hidden";
  shown = figures;
  const { columns, rows } = figures.key;
  fill(byId("key"), keyTable(figures.key)).classList.toggle("many", columns.length > 2);
  byId("key").dataset.run = figures.run;
  byId("all-figures").hidden = rows.length <= FIRST_ROWS;
  const present = Math.max(0, columns.findIndex((column) => column.name === CHANGED));
  byId("headline").textContent = rows.length ? `${rows[0].title}: ${rows[0].entries[present].level}` : "";
  showVerdict(figures);
  requestAnimationFrame(() => setTimeout(drawCharts)); // once the table is on the screen
}

const isStale = () => isUnsent() || shown?.run !== session.run;

function showState() {
  const problem = failure || session.problem;
  const kept = !failure && shown ? " The figures are those of the last legal setting." : "";
  byId("problem").hidden = !problem;
  byId("problem").textContent = problem && `${problem.replace(/\.$/, "")}.${kept}`;
  document.body.classList.toggle("is-stale", isStale());
  byId("results").ariaBusy = String(isStale());
  byId("report").disabled = byId("workbook").disabled = isStale() || !shown?.is_final;
}

function showStatus(status) {
  if (status?.is_running) return showProgress(byId("doing"), byId("done"), status);
  byId("done").hidden = true;
  const played = shown && !isStale() ? `Played ${withCommas(shown.games)} games with ${session.draft.bots.join(", ")}.` : "";
  byId("doing").textContent = played;
}

const poll = latestOnly(async () => {
  clearTimeout(timer);
  let isBusy = false;
  try {
    if (failure) await flush();
    const tab = session.tab;
    const live = await askTab("GET", `live?seen=${shown?.revision}`);
    if (tab !== session.tab) return;
    failure = capital(live.status?.error ?? "");
    // Figures of a setting that the user has left by now are never shown.
    const isCurrent = live.run === session.run && !isUnsent();
    if (live.shown && isCurrent) showFigures({ ...live.shown, run: live.run, revision: live.revision });
    showStatus(live.status);
    showTask(live.task);
    isBusy = live.status?.is_running || isTaskRunning() || (isStale() && live.run > 0 && !failure);
  } catch (error) {
    failure = error.message;
  }
  showState();
  timer = setTimeout(poll, !isBusy ? IDLE_PAUSE : shown && !isStale() ? 4 * BUSY_PAUSE : BUSY_PAUSE);
});

on("opened", () => {
  shown = null;
  byId("board").hidden = true;
  for (const id of ["key", "answer", "scorecard"]) delete fill(byId(id)).dataset.shown;
  for (const id of ["charts", "components"]) showCharts(byId(id), []);
  poll();
});

on("draft", () => {
  const general = session.notices.filter((notice) => !fileOf(notice));
  fill(byId("notices"), general.map((notice) => make("p.notice", {}, notice)));
  showState();
  if (!isUnsent()) poll();
});

on("task", poll);

byId("all-figures").onclick = ({ target }) => {
  const isWhole = byId("key").classList.toggle("whole");
  target.ariaExpanded = String(isWhole);
  target.textContent = isWhole ? "Fewer figures" : "More figures";
};
