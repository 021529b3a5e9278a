// What each sweep or search has found, with the latest on top.

import { showCharts } from "./charts.js";
import { attempt, button, byId, capital, make, problemOf, redraw, showProgress, spaced } from "./dom.js";
import { live, poll } from "./live.js";
import { TITLES, start } from "./orders.js";
import { askTab, on, session } from "./session.js";
import { isPresent, tagOf } from "./tags.js";
import { answerOf, applying, downloadsOf, findingsOf } from "./verdicts.js";
import { showView } from "./views.js";

let cards = new Map(); // by their orders

function titleOf({ kind, sweep, price, learn }) {
  const label = (name) => session.form.controls.find((control) => control.name === name)?.label ?? name;
  if (kind === "sweep") return `Sweep of ${label(Object.keys(sweep)[0])}`;
  if (kind === "price") return `Pricing the ${spaced(price.column)} of ${price.only?.[0] ?? `the ${spaced(price.table)}`}`;
  return kind === "learn" ? `Teaching a bot, with effort ${learn?.effort ?? 1}` : TITLES[kind];
}

function cardFor({ order, code }) {
  const acting = (action) => () => attempt(heading, () => action().then(poll));
  const parts = {
    doing: make("span.hint"), bar: make("progress", { "aria-label": "Progress" }),
    stop: button("Stop", acting(() => askTab("DELETE", "task"))), again: button("Go on", acting(() => start(order))),
    answer: make("div", { "aria-live": "polite" }), curves: make("div.charts"), more: make("div"),
  };
  const { doing, bar, stop, again, answer, curves, more } = parts;
  const heading = make("div.row", {}, make("h2", {}, titleOf(order)), tagOf(order.version, code), make("span.gap"), doing, bar, stop, again);
  return { ...parts, element: make("section.outcome", { "aria-label": titleOf(order) }, heading, answer, curves, more) };
}

/** Returns the values that were tried for one row, each with a button that applies it. */
function triedOf({ row, column, values }, version) {
  const line = ({ value, effect, is_old, is_new, suggestion }) => {
    const text = isPresent(version) ? `Apply ${value}` : `Apply ${value} to version ${version}`;
    const apply = suggestion && !is_old && Object.assign(applying(suggestion, version, text, () => showView("view-figures")), { className: "" });
    return make("tr", {}, make("th", { scope: "row" }, value, " ", (is_old || is_new) && make("span.tag", {}, is_old ? "before" : "found")), make("td", {}, effect), make("td", {}, apply));
  };
  const headings = [capital(column), `${row}'s effect on winning`, ""].map((text) => make("th", { scope: "col" }, text));
  return [
    make("table.tried", {}, make("thead", {}, make("tr", {}, headings)), make("tbody", {}, values.map(line))),
    make("p.hint", {}, "An effect is beyond the typical row's, so near 0 is even. The search plays deals of its own, so its figures differ a little from others."),
  ];
}

function showTask(card, { order: { version }, status, error, verdict, suggestion, tried, folder, curves }) {
  if (status) showProgress(card.doing, card.bar, status);
  if (!status || status.is_stopped) card.doing.textContent = status ? "Stopping" : verdict || error ? "" : "Stopped";
  card.bar.hidden = card.stop.hidden = !status;
  card.again.hidden = Boolean(status || verdict || error);
  const text = isPresent(version) ? "Apply the suggestion" : `Apply it to version ${version}`;
  redraw(card.answer, [verdict, error, text], () => [
    error && problemOf(error),
    tried && triedOf(tried, version),
    verdict && answerOf(verdict),
    suggestion && make("div.row", {}, applying(suggestion, version, text, () => showView("view-figures")), make("span.hint", {}, suggestion.what)),
  ]);
  redraw(card.more, [verdict, status?.notices], () =>
    (verdict ? [findingsOf({ ...verdict, skills: [] }), downloadsOf(folder)] : status?.notices.map((notice) => make("p.hint", {}, notice))));
  if (card.drawn !== (card.drawn = JSON.stringify(curves))) showCharts(card.curves, curves, { hasLegend: true });
}

function draw() {
  if (byId("view-tasks").hidden) return;
  const tasks = live.tasks.map((task) => [session.tab + task.code + JSON.stringify(task.order), task]).reverse();
  cards = new Map(tasks.map(([key, task]) => [key, cards.get(key) ?? cardFor(task)]));
  redraw(byId("outcomes"), [...cards.keys()], () => [...cards.values()].map(({ element }) => element));
  for (const [key, task] of tasks) showTask(cards.get(key), task);
}

byId("view-tasks").addEventListener("shown", draw);
on("tasks", draw);
on("state", draw);
