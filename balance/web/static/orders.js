// The forms that start the longer questions: a sweep, tune, price and learn.

import { button, byId, make, onSubmit, option, redraw, spaced } from "./dom.js";
import { parsedList } from "./inputs.js";
import { live, poll } from "./live.js";
import { askTab, flush, on, session } from "./session.js";
import { showView } from "./views.js";

export const TITLES = { sweep: "Sweep a rule", tune: "Search for better rules", price: "Price a column", learn: "Teach a bot" };
let [kind, wish] = ["sweep", null]; // the form on the screen, and the order that a button has filled in

export async function start(order) {
  await askTab("POST", "task", order);
  await poll();
}

function showForm(chosen, order = null) {
  [kind, wish] = [chosen, order];
  byId("order").drawn = null;
  showView("view-tasks");
}

export function sweep(name) {
  showForm("sweep", { sweep: { [name]: null } });
  byId("order").scrollIntoView({ block: "nearest" });
  byId("order").firstChild.requestSubmit();
}

export function search({ kind: chosen, goal, limits }) {
  const targets = session.form.measures.some(({ name }) => name === goal) ? { [goal]: limits } : {};
  showForm(chosen === "price" && pricedColumns().length ? chosen : "tune", { targets });
  byId("order").querySelector("button")?.focus();
}

export function price(table, column, row) {
  showForm("price", { price: { table, column, only: [row] } });
  byId("order").querySelector("button").focus();
}

const labelled = (text, input) => make("label", {}, `${text} `, input);
const numberBox = (value, more) => make("input", { type: "number", step: "any", value, ...more });
const limits = (low, high, scale = 1) => ({
  ...(low.value !== "" && { min: low.valueAsNumber / scale }),
  ...(high.value !== "" && { max: high.valueAsNumber / scale }),
});

const sweepable = () => session.form.controls.filter((one) => one.shape === "one" && one.kind !== "text");
const pricedColumns = () => session.tables.flatMap(({ name, priced }) => priced.map((column) => ({ table: name, column })));
const rowsOf = (table) => [...new Set(Object.values(session.tables.find(({ name }) => name === table).components))].sort();

/** Each of these starts from the last such order, and returns a hint, the rows of its form, and a function that reads them. */
const FORMS = {
  sweep(last) {
    const lever = session.form.levers.find((name) => sweepable().some((one) => one.name === name));
    const [name, typed] = Object.entries(last.sweep ?? {})[0] ?? [lever ?? sweepable()[0].name];
    const which = Object.assign(make("select", {}, sweepable().map((one) => option(one.name, one.label))), { value: name });
    const values = make("input", { "aria-label": "Values, with commas", placeholder: "A few values around the present one", value: typed?.join(", ") });
    which.onchange = () => (values.value = "");
    const read = async () => {
      const control = sweepable().find((one) => one.name === which.value);
      values.value ||= (await askTab("GET", `sweep/${encodeURIComponent(control.name)}`)).values.join(", ");
      const asSwitch = (value) => (control.kind === "switch" ? ({ true: true, on: true, false: false, off: false }[value] ?? value) : value);
      return { sweep: { [control.name]: parsedList(values.value, control.kind).map(asSwitch) } };
    };
    return ["Plays each value on the same deals, with your other changes.", [[labelled("Rule", which), values]], read];
  },

  tune(last) {
    const { controls, levers, measures, has_targets, has_search } = session.form;
    const measure = make("select", {}, option("", has_targets ? "The study's targets" : "The scorecard's problems"),
      measures.map((one) => option(one.name, one.share ? `${one.title}, in %` : one.title)));
    const [low, high, trials] = [numberBox(""), numberBox(""), numberBox(last.trials ?? 60, { min: 1, step: 1, required: true })];
    const scale = () => (measures.find((one) => one.name === measure.value)?.share ? 100 : 1);
    const showLimits = (limit) => [[low, limit?.min], [high, limit?.max]].forEach(([box, value]) => {
      box.value = value === undefined ? "" : Number((value * scale()).toPrecision(9));
      Object.assign(box, scale() === 100 ? { min: 0, max: 100 } : { min: "", max: "" }).parentElement.hidden = !measure.value;
    });
    const target = [labelled("Target", measure), labelled("at least", low), labelled("at most", high)];
    measure.onchange = () => showLimits({ seat_gap: { max: 0.04 }, success: { min: 0.4, max: 0.6 } }[measure.value]);
    measure.value = Object.keys(last.targets ?? {})[0] ?? "";
    showLimits(last.targets?.[measure.value]);
    const ranges = controls.filter((one) => one.span && levers.includes(one.name)).map((control) => {
      const own = last.search?.[control.name];
      const most = control.shape === "seats" ? Math.min(Math.max(...control.usual) + 3, control.span[1]) : control.span[1];
      const [from, to] = [own?.min ?? control.span[0], own?.max ?? most].map((end) => numberBox(end, { required: true }));
      return { control, box: make("input", { type: "checkbox", checked: Boolean(own) }), from, to };
    });
    const read = () => {
      if (measure.value && low.value === "" && high.value === "") throw new Error("Give the target a limit.");
      if (measure.value && low.valueAsNumber > high.valueAsNumber) throw new Error(`No figure is at least ${low.value} and at most ${high.value}.`);
      return {
        targets: measure.value ? { [measure.value]: limits(low, high, scale()) } : {},
        search: Object.fromEntries(ranges.filter(({ box }) => box.checked).map(({ control, from, to }) => [control.name, limits(from, to)])),
        trials: trials.valueAsNumber,
      };
    };
    const rules = ranges.map(({ control, box, from, to }) =>
      [make("label.rule", {}, box, ` ${control.label}`), labelled("from", from), labelled("to", to)]);
    const otherwise = has_search ? "the study's own ranges" : "the game's levers";
    const hint = `Finds the smallest change to the ticked rules that meets the target. With none ticked, it searches ${otherwise}.`;
    return [hint, [target, ...rules, [labelled("Candidates to try", trials)]], read];
  },

  price(last) {
    const [columns, { table, column, only } = {}] = [pricedColumns(), last.price];
    const which = make("select", {}, columns.map((one, place) => option(place, `${spaced(one.table)}: ${spaced(one.column)}`)));
    const places = [column, "cost", "points"].map((name) => columns.findIndex((one) => one.column === name && one.table === (table ?? one.table)));
    which.value = places.find((place) => place >= 0) ?? 0;
    const row = make("select");
    (which.onchange = () => {
      const [kept, names] = [row.value || only?.[0], rowsOf(columns[which.value].table)];
      row.replaceChildren(option("", "all rows"), ...names.map((name) => option(name)));
      row.value = names.includes(kept) ? kept : "";
    })();
    const read = () => ({ price: { ...columns[which.value], ...(row.value && { only: [row.value] }) } });
    const hint = "Finds values for a column that even out its rows' effects on winning. Each round of the search, and the check at its end, plays several times your Games.";
    return [hint, [[labelled("Column", which), labelled("for", row)]], read];
  },

  learn(last) {
    const effort = numberBox(last.learn?.effort ?? 1, { required: true });
    const hint = "A bot teaches itself these rules, which takes minutes. It shows whether a finding holds for a stronger player.";
    return [hint, [[labelled("Effort, times the usual", effort)]], () => ({ learn: { effort: effort.valueAsNumber } })];
  },
};

function formOf() {
  const [hint, rows, read] = FORMS[kind](wish ?? live.tasks.findLast(({ order }) => order.kind === kind)?.order ?? {});
  const form = make("form.order", { "aria-label": TITLES[kind] },
    make("p.hint", {}, hint), rows.map((row) => make("div.row", {}, row)), make("button.main", {}, "Start"));
  return onSubmit(form, async () => {
    await flush();
    wish = null;
    await start({ kind, version: session.version, ...(await read()) });
  });
}

function draw() {
  if (!session.tab || byId("view-tasks").hidden) return;
  const isOffered = { sweep: sweepable().length > 0, tune: session.form.controls.length > 0, price: pricedColumns().length > 0, learn: !session.form.why_no_choices };
  const kinds = Object.keys(TITLES).filter((one) => isOffered[one]);
  if (!isOffered[kind]) kind = kinds[0] ?? kind;
  redraw(byId("kinds"), [kinds, kind], () =>
    kinds.map((one) => Object.assign(button(TITLES[one], () => showForm(one)), { ariaPressed: String(one === kind) })));
  const rows = kind === "price" && session.tables.map(({ components }) => components);
  redraw(byId("order"), [session.tab, kind, session.form, rows, live.tasks.length > 0],
    () => (kinds.length ? formOf() : make("p", {}, "This game has no rules or tables to vary.")));
}

byId("view-tasks").addEventListener("shown", draw);
on("state", draw);
on("tasks", draw);
on("opened", () => (wish = null));
