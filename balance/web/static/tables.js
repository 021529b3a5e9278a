// Tables of components, edited in place, and files dropped in their stead.

import { attempt, button, byId, fill, make, show } from "./dom.js";
import { inputFor } from "./inputs.js";
import { change, culprit, dropFile, on, session } from "./session.js";

let refreshers = [];

function cellFor(file, row, column) {
  const [key, usual] = [`${file.name}.${row.name}.${column.name}`, row.cells[column.name]];
  const set = (value) => change(key, value === "" ? usual : value, usual);
  const input = inputFor(column, `${row.name}, ${column.name}`, set);
  const cell = make("td", {}, input);
  refreshers.push(() => {
    show(input, session.draft.changes[key] ?? usual);
    cell.classList.toggle("changed", key in session.draft.changes);
    input.ariaInvalid = String(culprit() === key);
  });
  return cell;
}

function tableFor(file) {
  const heading = (column) =>
    make("th", { scope: "col", title: `${column.description} (${column.allowed})` }, column.name.replaceAll("_", " "));
  const line = (row) =>
    make("tr", {}, make("th", { scope: "row" }, row.name), file.columns.map((column) => cellFor(file, row, column)));
  return make("details", { open: session.form.files.length === 1 },
    make("summary", {}, `Edit its ${file.rows.length} rows`),
    make("div.scroll", {}, make("table", {},
      make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "name"), file.columns.map(heading))),
      make("tbody", {}, file.rows.map(line)))));
}

/** The file that a notice is about, if any. */
export const fileOf = (notice) => session.form.files.find((file) => notice.includes(file.file));

function boxFor(file) {
  const take = (dropped) => dropped && attempt(row, () => dropFile(file.name, dropped));
  const chooser = make("input", {
    type: "file",
    "aria-label": `Another file for the ${file.label}`,
    onchange: () => take(chooser.files[0]),
    onclick: () => (chooser.value = ""), // so that the same file can be chosen again
  });
  const undo = button("Undo its changes", () => change(file.name, null, null), ".small");
  const row = make("div.row", {}, "Drop another file here, or", chooser, undo);
  const remarks = make("div", { role: "status" });
  const box = make("div.file", { role: "group", "aria-label": file.label, "data-name": file.name },
    make("h2", {}, `${file.label}: ${file.file}`), make("p.hint", {}, `${file.description}.`),
    row, remarks, file.rows.length > 0 && tableFor(file));
  box.ondragover = box.ondragleave = box.ondrop = (event) => {
    event.preventDefault();
    box.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  };
  const isOwn = (key) => key === file.name || key?.startsWith(`${file.name}.`);
  refreshers.push(() => {
    undo.hidden = !Object.keys(session.draft.changes).some(isOwn);
    const notices = session.notices.filter((notice) => fileOf(notice)?.name === file.name);
    fill(remarks, isOwn(culprit()) && make("p.problem", {}, session.problem),
      notices.map((notice) => make("p.notice", {}, notice)));
  });
  return box;
}

on("form", () => {
  const { files } = session.form;
  refreshers = [];
  fill(byId("view-tables"), files.length ? files.map(boxFor) : make("p", {}, "This game has no tables."));
});

on("draft", () => refreshers.forEach((refresh) => refresh()));
