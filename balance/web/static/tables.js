// The view of the tables: its tools, its faults with their buttons, and dropped files.

import { columnAt, drawHeader, drawRows, firstNumber, headingAt } from "./cells.js";
import { attempt, button, byId, capital, counted, make, option, redraw, same, spaced } from "./dom.js";
import { Grid } from "./grid.js";
import { live } from "./live.js";
import { price } from "./orders.js";
import * as rows from "./rows.js";
import { download, dropFiles, edit, flush, on, session } from "./session.js";
import { Sorting, withAdded, withRemoved } from "./sorting.js";
import { isPresent } from "./tags.js";
import { showView } from "./views.js";

const MOST_NAMED = 3; // rows, in the title of a version
const [head, body] = [make("thead"), make("tbody")];
byId("grid").append(make("table", { role: "grid", "aria-label": "Rows" }, head, body));
const grid = new Grid(body, (top, left, block) => write(block.map((_, at) => places()[top + at] ?? top + at), left, block), showTools);
const sortings = new Map(); // by the tables' names
let chosen = null; // the name of the table on the screen

const view = () => session.tables?.find(({ name }) => name === chosen) ?? session.tables?.[0];
const effectsOf = ({ name, table, components }) => table.rows.map((_, row) => live.shown?.effects[name]?.[components[row]]);
const keysOf = (at) => (at === "effect" ? effectsOf(view()).map((effect) => effect?.value ?? "") : view().table.rows.map((row) => row[at]));
const sorting = () => sortings.get(view().name) ?? sortings.set(view().name, new Sorting(keysOf)).get(view().name);
const places = () => sorting().places(view().table);
const selected = () => places().slice(grid.selection.top, grid.selection.bottom + 1);

/** `order` has the new table's places, as they are to stand on the screen. */
function change(table, what, order = places()) {
  sorting().keep(table, order);
  if (same(table, view().table)) draw();
  else edit({ kind: "table", name: view().name, table, what: what.slice(0, 200) });
}

function nameOf(row) {
  const { components, table, columns } = view();
  const own = table.rows[row]?.[columns.find(({ name }) => name === "name")?.at];
  return components[row] ?? (own || `row ${row + firstNumber(table)}`);
}

const namesOf = (some) => (some.length <= MOST_NAMED ? some.map(nameOf).join(", ") : counted(some.length, "row"));

function write(into, left, block) {
  const [cells, count] = [block.flat(), view().table.rows.length];
  const one = columnAt(view(), left)?.name === "name" && cells[0] ? `rename ${nameOf(into[0])} to ${cells[0]}` : `${nameOf(into[0])}, ${headingAt(view(), left)} ${cells[0] || "empty"}`;
  const what = cells.length > 1 ? `change ${cells.length} cells of ${namesOf(into)}` : one;
  change(rows.withBlock(view().table, into, left, block), what, [...places(), ...into.filter((at) => at >= count)]);
}

const deleteRows = (gone) => change(rows.withoutRows(view().table, gone), `delete ${namesOf(gone)}`, withRemoved(places(), gone));
const aboutChoice = (at, name) => `“${headingAt(view(), at)}” is ${spaced(name) || "not used"}`;
const choose = (at, name) => change(rows.withChoice(view().table, at, name), aboutChoice(at, name));

function sort(at) {
  sorting().turn(at);
  draw();
}

function faultOf(style, { cause, row, column, texts, choices }) {
  const hasRow = row !== null;
  return make(style, {},
    hasRow && button(`Row ${row + firstNumber(view().table)}`, () => grid.select(places().indexOf(row), column ?? 0), ".small"),
    make("span", {}, capital(cause) + (/[.?]$/.test(cause) ? "" : ".")),
    texts.map((text) => button(`Write “${text}”`, () => write([row], column, [[text]]))),
    choices.map(([at, name]) => button(aboutChoice(at, name), () => choose(at, name))),
    hasRow && button("Delete the row", () => deleteRows([row]), ".small"));
}

function showTools() {
  const { table, priced, components } = view();
  const { top, bottom } = grid.selection;
  for (const [id, verb] of [["copy-rows", "Copy"], ["delete-rows", "Delete"]]) {
    byId(id).textContent = `${verb} ${top === bottom ? "the row" : counted(bottom - top + 1, "row")}`;
    byId(id).disabled = table.rows.length === 0;
  }
  Object.assign(byId("price-row"), { hidden: priced.length === 0, disabled: !components[selected()[0]] });
}

function showNames(own) {
  const titles = session.tables.map(({ label, faults }) => (faults.length ? `${label} (${counted(faults.length, "fault")})` : label));
  redraw(byId("table-names"), [titles, own.name], () => session.tables.map(({ name }, at) =>
    Object.assign(button(titles[at], () => showTable(name)), { ariaPressed: String(name === own.name) })));
  const { file, sheet } = own.table;
  byId("table-file").textContent = `${file}${sheet && `, ${sheet}`} · ${counted(own.table.rows.length, "row")}`;
  byId("revert").hidden = !own.is_changed;
  byId("table-hint").textContent = `${own.description}. Type or paste into the cells, or drop files anywhere on the page.${own.table.has_columns ? " Rows are numbered as in a spreadsheet, where the headings are row 1." : ""}`;
  const missing = own.columns.filter(({ at }) => at === null).map(({ name }) => name);
  redraw(byId("add-column"), missing, () => [option("", "Add a column"), missing.map((name) => option(name, spaced(name)))]);
  byId("add-column").hidden = missing.length === 0;
  byId("show-columns").parentElement.hidden = own.columns.length === 0;
}

function draw() {
  const own = view();
  byId("no-tables").hidden = Boolean(own);
  byId("sheet").hidden = !own;
  if (!own || byId("view-tables").hidden || grid.isTyping) return;
  showNames(own);
  const effects = effectsOf(own);
  const mayBeMisnamed = own.is_changed && own.columns.some(({ at }) => at === null) && own.table.header.some((_, at) => !columnAt(own, at));
  const isChoosing = own.columns.length > 0 && (byId("show-columns").checked || mayBeMisnamed || own.faults.some(({ choices }) => choices.length));
  byId("show-columns").indeterminate = isChoosing && !byId("show-columns").checked;
  const hasEffects = Object.values(live.shown?.effects[own.name] ?? {}).some(({ text }) => text);
  const measure = Object.values(live.shown?.effects[own.name] ?? {}).some(({ value }) => value !== null) ? "Effect on winning" : "Taken when on offer";
  byId("grid").classList.toggle("with-effects", hasEffects);
  const [order, { by, sign }] = [places(), sorting()];
  byId("store-order").hidden = order.every((at, line) => at === line);
  drawHeader(head, own, { isChoosing, by, sign, effects: hasEffects && `${measure}, in version ${live.shown.version}` }, { sort, choose });
  grid.show(order.map((at) => own.table.rows[at]), () => drawRows(body, own, effects, order));
  requestAnimationFrame(() => (byId("more-columns").hidden = byId("grid").scrollWidth <= byId("grid").clientWidth + 1));
  body.classList.toggle("stale", !isPresent(live.shown?.version, live.shown?.code));
  const onTop = Object.entries(session.values.others).filter(([key]) => key.startsWith(`${own.name}.`));
  redraw(byId("faults"), [own.name, own.faults, own.doubts, onTop], () => [
    own.faults.map((fault) => faultOf("p.problem", fault)),
    onTop.map(([name, value]) => make("p.notice", {}, make("span", {}, `On top of these rows, ${name} is set to ${value}.`),
      button("Remove that", () => edit({ kind: "revert", name })))),
    own.doubts.map((doubt) => faultOf("p.notice", doubt)),
  ]);
}

function showTable(name) {
  chosen = name;
  showView("view-tables");
  grid.select(0, 0, false, false);
  byId("grid").scrollTo(0, 0);
}

const drop = (files, isNamed) => attempt(byId("notes"), async () => {
  if (!files.length) return;
  const names = await dropFiles(files, view()?.name ?? "", isNamed);
  showTable(session.tables.find(({ name, faults }) => names.includes(name) && faults.length)?.name ?? names[0]);
  byId("views").scrollIntoView();
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("dropping").hidden = type !== "dragover";
    if (type === "drop") drop([...event.dataTransfer.files], false);
  });
}

byId("choose-file").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  drop([...target.files], true);
  target.value = ""; // so that the same file can be chosen again
};

/** Returns where new rows go: below the selection on the screen, and below its rows in the table. */
const below = () => [Math.min(grid.selection.bottom + 1, view().table.rows.length), Math.max(-1, ...selected()) + 1];

byId("add-row").onclick = () => {
  const [line, at] = below();
  change(rows.withNewRow(view().table, at), "add a row", withAdded(places(), line, at, 1));
  grid.select(line, 0);
};

byId("copy-rows").onclick = () => {
  const [[line, at], copied] = [below(), selected()];
  const named = view().columns.find(({ name }) => name === "name")?.at ?? undefined;
  change(rows.withCopies(view().table, copied, at, named), `copy ${namesOf(copied)}`, withAdded(places(), line, at, copied.length));
  grid.select(line, 0);
};

byId("delete-rows").onclick = () => {
  const { top, left } = grid.selection;
  deleteRows(selected());
  grid.select(top, left);
};

byId("price-row").onclick = () => price(view().name, columnAt(view(), grid.selection.left)?.name, view().components[selected()[0]]);

byId("store-order").onclick = () => {
  const [table, { by }] = [rows.withOrder(view().table, places()), sorting()];
  sortings.delete(view().name);
  change(table, `sort by ${by === "effect" ? by : headingAt(view(), by)}`);
};

byId("add-column").onchange = ({ target: { value } }) => value && change(rows.withColumn(view().table, value), `add the column ${spaced(value)}`);
byId("show-columns").onchange = draw;
byId("revert").onclick = () => edit({ kind: "revert", name: view().name });

byId("download-table").onclick = ({ target }) => attempt(target.parentElement, async () => {
  await flush();
  const note = await download(`tabs/${session.tab}/versions/${session.version}/tables/${encodeURIComponent(view().name)}`);
  if (note) target.parentElement.after(make("p.notice.refusal", { role: "status" }, note));
});

byId("view-tables").addEventListener("shown", draw);
on("opened", () => {
  sortings.clear();
  draw();
});
on("state", draw);
on("figures", draw);
