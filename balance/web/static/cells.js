// Draws a table's header and rows, with their marks and each component's effect.

import { button, make, option, redraw, spaced } from "./dom.js";

const [LETTER, PADDING, WIDEST] = [7.6, 20, 260]; // pixels
const ALARMING = ["too strong", "too weak"];

export const firstNumber = (table) => (table.has_columns ? 2 : 1);
export const columnAt = (view, at) => view.columns.find((column) => column.at === at);
export const headingAt = (view, at) => view.table.header[at] || spaced(columnAt(view, at)?.name ?? `column ${at + 1}`);

function stylesOf(view) {
  const styleOf = (column) => (column ? (column.is_number ? "number" : "") : view.columns.length ? "unused" : "");
  return view.table.header.map((_, at) => styleOf(columnAt(view, at)));
}

/** `actions` sort by a column and choose what it is. `effects` is the heading of their column, if they get one. */
export function drawHeader(head, view, { isChoosing, effects, by, sign }, { sort, choose }) {
  const { table, columns } = view;
  const widths = table.header.map((_, at) => {
    const letters = table.rows.reduce((most, row) => Math.max(most, row[at].length), 1.1 * Math.max(...headingAt(view, at).split(" ").map((word) => word.length)));
    const widest = at ? WIDEST : Math.min(WIDEST, innerWidth / 3);
    return table.has_columns ? Math.max(isChoosing ? 112 : 48, Math.min(widest, LETTER * letters + PADDING)) : 1.5 * LETTER * letters + PADDING;
  });
  const chooser = (at) =>
    Object.assign(make("select", { "aria-label": `What ${headingAt(view, at)} is`, onchange: ({ target }) => choose(at, target.value) },
      option("", "not used"), columns.map(({ name }) => option(name, spaced(name)))), { value: columnAt(view, at)?.name ?? "" });
  const sortOf = (at) => (at === by ? (sign > 0 ? "ascending" : "descending") : null);
  const heading = (className, at) => {
    const sorting = table.has_columns && Object.assign(button(headingAt(view, at), () => sort(at)), { ariaLabel: `Sort by ${headingAt(view, at)}` });
    const title = className === "unused" ? "The game does not use this column" : columnAt(view, at)?.about;
    return make("th", { scope: "col", className, title, "aria-sort": sortOf(at), style: `width: ${widths[at]}px` }, sorting, isChoosing && chooser(at));
  };
  const last = effects && button(effects, () => sort("effect"));
  redraw(head, [view.name, table.header, columns, widths, isChoosing, effects, by, sign], () =>
    make("tr", {}, make("th", { style: "width: var(--numbers)", title: "Rows are numbered as in a spreadsheet" }), stylesOf(view).map(heading), make("th", { scope: "col", "aria-sort": sortOf("effect") }, last)));
  const total = widths.reduce((sum, width) => sum + width, 0);
  head.parentElement.style = `width: calc(${total}px + var(--numbers) + ${effects ? "var(--effects)" : "0px"}); --fixed: calc(${widths[0]}px + var(--numbers))`;
}

function effectCell(cell, effect, largest) {
  redraw(cell, [effect, largest], () => {
    if (!effect) return null;
    const [from, to] = [50, 50 + (50 * effect.value) / largest].sort((a, b) => a - b);
    const color = effect.value > 0 ? "#0072b2" : "#e69f00";
    const style = `background: linear-gradient(90deg, #e9ecf0 ${from}%, ${color} ${from}% ${to}%, #e9ecf0 ${to}%)`;
    const [figure, interval] = effect.text.split(/(?= \()/);
    const verdict = ALARMING.includes(effect.verdict) ? make("strong", {}, effect.verdict) : effect.verdict === "staple" && " (staple)";
    return [effect.value !== null && make("span.bar", { style }), figure, interval && make("span.interval", {}, interval), verdict];
  });
}

/** Draws only the rows that have changed, so that a long table stays quick. `effects` has one for each row, and `places` is their order. */
export function drawRows(body, view, effects, places) {
  const { table, usual, skipped } = view;
  const [styles, largest] = [stylesOf(view), effects.reduce((most, effect) => Math.max(most, Math.abs(effect?.value ?? 0)), 0.05)];
  const marks = Object.groupBy([...view.doubts.map((doubt) => ({ ...doubt, isDoubt: true })), ...view.faults], ({ row }) => row);
  while (body.rows.length > table.rows.length) body.lastChild.remove();
  body.classList.toggle("plain", !table.has_columns);
  places.forEach((at, onScreen) => {
    const [line, cells, own] = [body.rows[onScreen] ?? body.insertRow(), table.rows[at], marks[at] ?? []];
    const before = usual && (table.lines[at] ? usual[table.lines[at]] : []);
    const cell = (text, column) => {
      const mark = own.findLast((one) => one.column === column);
      const isChanged = before && (before[column] ?? "") !== text;
      const className = [styles[column], isChanged && "changed", mark?.isDoubt && "doubt"].filter(Boolean).join(" ");
      const title = mark?.cause ?? (isChanged && before[column] ? `In the baseline: ${before[column]}` : null);
      return make("td", { className, title, "aria-invalid": mark && !mark.isDoubt ? "true" : null }, text);
    };
    redraw(line, [at, cells, before, own, styles, skipped[at], table.has_columns], () => {
      line.className = own.some((one) => !one.isDoubt) ? "faulty" : skipped[at] ? "skipped" : "";
      line.title = skipped[at] ? `This row is skipped: ${skipped[at]}` : "";
      return [make("th", { scope: "row" }, String(at + firstNumber(table))), cells.map(cell), make("td.effect")];
    });
    effectCell(line.lastChild, effects[at], largest);
  });
}
