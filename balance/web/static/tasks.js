// The longer questions: a sweep, tune, price and learn.

import { showCharts } from "./charts.js";
import { attempt, button, byId, capital, fill, make, onSubmit, option, showProgress } from "./dom.js";
import { parsedList } from "./inputs.js";
import { askTab, describe, edit, events, flush, on, session } from "./session.js";
import { answerOf, downloadsOf, findingsOf } from "./verdicts.js";
import { showView } from "./views.js";

const TITLES = { sweep: "Sweep a rule", tune: "Search for better rules", price: "Price a column", learn: "Teach a bot" };
const SWEEP_POINTS = 7;
let task = null;

export const isTaskRunning = () => Boolean(task?.status.is_running);

async function start(order) {
  await flush();
  await askTab("POST", "task", order);
  byId("task").hidden = false;
  byId("task-title").focus();
  events.dispatchEvent(new Event("task"));
}

/** A few values around the usual one. */
function valuesFor(control) {
  if (session.form.sweep[control.name]) return session.form.sweep[control.name];
  if (control.kind === "switch") return [false, true];
  if (control.kind === "choice") return control.choices;
  const [low, high] = control.span;
  const wanted = (high - low) / (2 * SWEEP_POINTS);
  const step = control.kind === "whole" ? Math.max(1, Math.round(wanted)) : Number(wanted.toPrecision(1));
  const first = Math.max(low, Math.min((control.value ?? low) - 3 * step, high - (SWEEP_POINTS - 1) * step));
  const values = Array.from({ length: SWEEP_POINTS }, (_, place) => Number((first + place * step).toPrecision(6)));
  return values.filter((value) => value <= high);
}

export function sweep(control) {
  showView("view-tasks");
  byId("swept").value = control.name;
  byId("swept").dispatchEvent(new Event("change"));
  byId("swept").form.requestSubmit();
}

const labelled = (text, input) => make("label", {}, `${text} `, input);
const numberBox = (value) => make("input", { type: "number", step: "any", value });
const limits = (low, high, scale = 1) => ({
  ...(low.value !== "" && { min: low.valueAsNumber / scale }),
  ...(high.value !== "" && { max: high.valueAsNumber / scale }),
});

/** Each of these returns a hint, the rows of its form, and a function that reads them. */
const ORDERS = {
  sweep({ controls, levers }) {
    const sweepable = controls.filter((one) => one.shape === "one" && (one.span || one.kind !== "text"));
    if (!sweepable.length) return null;
    const which = make("select", { id: "swept" }, sweepable.map((one) => option(one.name, one.label)));
    const values = make("input", { "aria-label": "Values, with commas" });
    const chosen = () => sweepable.find((one) => one.name === which.value);
    which.value = levers.find((name) => sweepable.some((one) => one.name === name)) ?? which.value;
    (which.onchange = () => (values.value = valuesFor(chosen()).join(", ")))();
    const typed = (value) => (chosen().kind === "switch" ? ({ true: true, false: false }[value] ?? value) : value);
    const read = () => ({ sweep: { [which.value]: parsedList(values.value, chosen().kind).map(typed) } });
    return ["Plays each value on the same deals, with your other changes.", [[labelled("Rule", which), values]], read];
  },

  tune({ controls, levers, measures, has_targets, has_search }) {
    const measure = make("select", {}, has_targets && option("", "The study's targets"),
      measures.map((one) => option(one.name, one.share ? `${one.title}, in %` : one.title)));
    const [low, high, trials] = [numberBox(""), numberBox(""), numberBox(60)];
    (measure.onchange = () => {
      [low.value, high.value] = { seat_gap: ["", 4], success: [40, 60] }[measure.value] ?? ["", ""];
      low.disabled = high.disabled = !measure.value;
    })();
    const ranges = controls.filter((one) => one.span && levers.includes(one.name)).map((control) => {
      const ends = control.shape === "seats" ? [control.span[0], Math.max(...control.value) + 3] : valuesFor(control);
      return { control, box: make("input", { type: "checkbox" }), from: numberBox(ends[0]), to: numberBox(ends.at(-1)) };
    });
    const read = () => {
      const scale = measures.find((one) => one.name === measure.value)?.share ? 100 : 1;
      const ticked = ranges.filter(({ box }) => box.checked);
      if (!ticked.length && !has_search) throw new Error("Tick at least one rule that may change.");
      return {
        targets: measure.value ? { [measure.value]: limits(low, high, scale) } : {},
        search: Object.fromEntries(ticked.map(({ control, from, to }) => [control.name, limits(from, to)])),
        trials: trials.valueAsNumber,
      };
    };
    const rows = [
      [labelled("Target", measure), labelled("at least", low), labelled("at most", high)],
      ...ranges.map(({ control, box, from, to }) =>
        [make("label", {}, box, ` ${control.label}`), labelled("from", from), labelled("to", to)]),
      [labelled("Candidates to try", trials)],
    ];
    const hint = "Finds the smallest change to the ticked rules that meets the target.";
    return [has_search ? `${hint} With none ticked, it searches the study's own ranges.` : hint, rows, read];
  },

  price({ files }) {
    const columns = files.flatMap((file) => file.numbers.map((column) => ({ table: file.name, column })));
    if (!columns.length) return null;
    const which = make("select", {}, columns.map(({ table, column }, place) => option(place, `${table}: ${column}`)));
    const places = ["cost", "points"].map((name) => columns.findIndex(({ column }) => column === name));
    which.value = places.find((place) => place >= 0) ?? 0;
    const hint = "Finds values for a column that even out its rows' effects on winning.";
    return [hint, [[labelled("Column", which)]], () => ({ price: columns[which.value] })];
  },

  learn() {
    const effort = numberBox(1);
    const hint = "A bot teaches itself these rules, which takes minutes. It shows whether a finding holds for a stronger player.";
    return [hint, [[labelled("Effort, times the usual", effort)]], () => ({ learn: { effort: effort.valueAsNumber } })];
  },
};

function formFor(kind) {
  const [hint, rows, read] = ORDERS[kind](session.form) ?? [];
  if (!rows) return null;
  const form = make("form.order", { "aria-label": TITLES[kind] },
    make("h2", {}, TITLES[kind]), make("p.hint", {}, hint),
    rows.map((row) => make("div.row", {}, row)), make("button", {}, "Start"));
  return onSubmit(form, () => start({ kind, ...read() }));
}

function outcomeOf({ verdict, folder, suggestion }) {
  const apply = () => {
    edit({ ...suggestion, changes: { ...session.draft.changes, ...suggestion.changes } });
    showView("view-figures");
  };
  const about = suggestion?.changes ? describe(suggestion.changes) : "Seats the bot that has learned.";
  return [
    answerOf(verdict),
    suggestion && make("div.row", {}, button("Apply the suggestion", apply, ".main"), make("span.hint", {}, about)),
    findingsOf(verdict),
    downloadsOf(folder),
  ];
}

export function showTask(news) {
  const isSame = JSON.stringify(news) === JSON.stringify(task);
  task = news;
  byId("task").hidden = !task;
  if (!task || isSame) return;
  const { status } = task;
  byId("task-title").textContent = TITLES[task.kind];
  showProgress(byId("task-doing"), byId("task-done"), status);
  byId("task-done").hidden = byId("stop").hidden = !status.is_running;
  if (status.is_stopped || !status.is_running) {
    const stopped = status.is_running ? "Stopping" : "Stopped. Start it again to go on.";
    byId("task-doing").textContent = status.is_stopped ? stopped : "";
  }
  fill(byId("task-notices"), status.is_running && status.notices.slice(0, -1).map((text) => make("li", {}, text)));
  const state = JSON.stringify([task.verdict, status.error]);
  if (byId("task-outcome").dataset.shown !== state) {
    byId("task-outcome").dataset.shown = state;
    fill(byId("task-outcome"), status.error && make("p.problem", {}, capital(status.error)), task.verdict && outcomeOf(task));
  }
  drawCurves();
}

export const drawCurves = () => task && !byId("view-tasks").hidden && showCharts(byId("curves"), task.curves, { hasLegend: true });

on("form", () => fill(byId("orders"), Object.keys(ORDERS).map(formFor)));
byId("stop").onclick = () => attempt(byId("stop").parentElement, () => askTab("DELETE", "task"));
