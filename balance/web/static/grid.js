// The cursor of a table: moving, selecting, typing, copying and pasting, as in a spreadsheet.

import { make } from "./dom.js";
import { blockFrom, textFrom } from "./rows.js";

const PAGE = 15; // rows
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-PAGE, 0], PageDown: [PAGE, 0] };

const within = (number, count) => Math.max(0, Math.min(number, count - 1));

/** `body` is a table's body whose rows start with their number. `write` gets a block of texts and its corner. */
export class Grid {
  rows = [];
  #cursor = [0, 0];
  #anchor = [0, 0]; // the other corner of the selection
  #marked = [];
  #editor = null;
  #entryStart = null; // the column in which a run of Tabs began, to which Enter returns
  #lastKey = ""; // after Escape, Tab leaves the table

  constructor(body, write, onSelect) {
    Object.assign(this, { body, write, onSelect });
    body.onkeydown = (event) => (this.#editor ? this.#keyWhileTyping(event) : this.#key(event));
    body.onmousedown = (event) => this.#press(event);
    body.onmouseover = (event) => event.buttons === 1 && this.#hasFocus() && this.#placeOf(event) && this.select(...this.#placeOf(event), true);
    for (const name of ["copy", "cut", "paste"]) document.addEventListener(name, (event) => this.#hasFocus() && this.#clip(event));
  }

  get selection() {
    const [top, bottom] = [this.#cursor[0], this.#anchor[0]].sort((a, b) => a - b);
    const [left, right] = [this.#cursor[1], this.#anchor[1]].sort((a, b) => a - b);
    return { top, bottom, left, right };
  }

  get isTyping() {
    return Boolean(this.#editor);
  }

  /** Lets `draw` change the body, and puts the cursor back. */
  show(rows, draw) {
    const hadFocus = this.#hasFocus();
    this.rows = rows;
    draw();
    [this.#cursor, this.#anchor] = [this.#inside(this.#cursor), this.#inside(this.#anchor)];
    this.#mark();
    if (hadFocus) this.#cell(...this.#cursor)?.focus({ preventScroll: true });
  }

  select(row, column, extending = false, focusing = true) {
    [this.#cursor, this.#entryStart] = [this.#inside([row, column]), null];
    if (!extending) this.#anchor = this.#cursor;
    this.#mark();
    const cell = this.#cell(...this.#cursor);
    if (!focusing || !cell) return;
    cell.focus({ preventScroll: true });
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #hasFocus = () => !this.#editor && this.body.contains(document.activeElement);
  #cell = (row, column) => this.body.rows[row]?.cells[column + 1];
  #inside = ([row, column]) => [within(row, this.rows.length), within(column, this.rows[0]?.length ?? 1)];

  #placeOf({ target }) {
    const cell = target.closest("td, th");
    return cell && !this.#editor?.contains(target) && [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
  }

  #mark() {
    const cursor = this.#cell(...this.#cursor);
    for (const cell of this.#marked) {
      cell.removeAttribute("aria-selected");
      if (cell !== cursor) cell.removeAttribute("tabindex");
    }
    this.#marked = this.#selected((row, column) => this.#cell(row, column)).flat().filter(Boolean);
    if (this.#marked.length > 1) this.#marked.forEach((cell) => cell.setAttribute("aria-selected", "true"));
    if (cursor) cursor.tabIndex = 0;
    this.onSelect();
  }

  /** Returns a block with a value for each selected cell. */
  #selected(valueAt) {
    const { top, bottom, left, right } = this.selection;
    const span = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
    return span(top, bottom).map((row) => span(left, right).map((column) => valueAt(row, column)));
  }

  #press(event) {
    const place = event.button === 0 && this.#placeOf(event);
    if (!place) return;
    event.preventDefault();
    const isAgain = this.#hasFocus() && this.#marked.length === 1 && String(place) === String(this.#cursor);
    this.#stopTyping(true);
    if (isAgain) return this.#startTyping();
    if (place[1] >= 0) return this.select(...place, event.shiftKey);
    this.#anchor = [event.shiftKey ? this.#anchor[0] : place[0], this.rows[0].length - 1]; // a row's number selects it whole
    this.select(place[0], 0, true);
  }

  #key(event) {
    const { key, shiftKey } = event;
    const [[row, column], isFar] = [this.#cursor, event.ctrlKey || event.metaKey];
    const isLeaving = this.#lastKey === "Escape";
    if (key !== "Shift") this.#lastKey = key;
    const reach = isFar ? this.rows.length + this.rows[0].length : 1;
    if (MOVES[key]) this.select(row + reach * MOVES[key][0], column + reach * MOVES[key][1], shiftKey);
    else if (key === "Home" || key === "End") this.select(isFar ? (key === "Home" ? 0 : Infinity) : row, key === "Home" ? 0 : Infinity, shiftKey);
    else if (key === "Enter" || key === "F2") this.#startTyping();
    else if (key === "Delete" || key === "Backspace") this.#fill("");
    else if (key === "a" && isFar) [this.#anchor, this.#cursor] = [this.#inside([Infinity, Infinity]), [0, 0]];
    else if (key === "Tab" && !isLeaving && this.rows[row][column + (shiftKey ? -1 : 1)] !== undefined) this.select(row, column + (shiftKey ? -1 : 1));
    else if (key === "Dead" || (key.length === 1 && (!isFar || event.altKey))) return this.#startTyping(""); // the key goes into the new input
    else return;
    event.preventDefault();
    if (key === "a") this.select(0, 0, true);
  }

  #keyWhileTyping(event) {
    const { key, shiftKey } = event;
    const way = shiftKey ? -1 : 1;
    const arrows = key === "ArrowUp" || key === "ArrowDown" || this.#editor.isFresh ? MOVES : {};
    const move = { Enter: [way, 0], Tab: [0, way], Escape: [0, 0], ...arrows }[key];
    if (!move || event.isComposing) return;
    event.preventDefault();
    this.#stopTyping(key !== "Escape");
    const [row, column] = this.#cursor;
    const start = this.#entryStart ?? column;
    this.select(row + move[0], key === "Enter" ? start : column + move[1]);
    if (key === "Tab") this.#entryStart = start;
  }

  #startTyping(text) {
    const [row, column] = this.#cursor;
    const value = text ?? this.rows[row][column];
    this.#editor = make("input", { value, isFresh: text === "", "aria-label": "The cell's text", onblur: () => this.#stopTyping(true) });
    this.#cell(row, column).replaceChildren(this.#editor);
    this.#editor.focus();
    this.#editor.select();
  }

  #stopTyping(isKept) {
    const [editor, [row, column]] = [this.#editor, this.#cursor];
    if (!editor) return;
    [this.#editor, editor.onblur] = [null, null];
    editor.replaceWith(this.rows[row][column]);
    this.write(row, column, [[isKept ? editor.value.trim() : this.rows[row][column]]]);
  }

  #fill(text) {
    this.write(this.selection.top, this.selection.left, this.#selected(() => text));
  }

  #clip(event) {
    event.preventDefault();
    if (event.type !== "paste") {
      event.clipboardData.setData("text/plain", textFrom(this.#selected((row, column) => this.rows[row][column])));
      return event.type === "cut" && this.#fill("");
    }
    const text = event.clipboardData.getData("text/plain");
    const block = blockFrom(text);
    if (text && block.flat().length === 1) this.#fill(block[0][0]);
    else if (text) this.write(this.selection.top, this.selection.left, block);
  }
}
