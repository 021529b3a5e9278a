// Undo and redo, the baseline, the pins, and the list of all versions.

import { button, byId, make, onSubmit, redraw, same } from "./dom.js";
import { edit, flush, isUnsent, on, session } from "./session.js";
import { namesOf } from "./tags.js";

const goTo = (version) => edit({ kind: "go to", version });
const small = (text, label, onclick) => Object.assign(button(text, onclick, ".small"), { ariaLabel: label });

/** Names what differs from the baseline. */
const differences = () => [
  ...session.form.controls.filter(({ name, usual }) => !same(session.values.rules[name], usual)).map(({ label }) => label.toLowerCase()),
  ...session.tables.filter((table) => table.is_changed).flatMap(({ label, changes }) => (changes.length ? changes : label.toLowerCase())),
  ...Object.keys(session.values.others),
];

function showStanding() {
  const { version, baseline, titles, pins, undo, redo } = session;
  byId("version").textContent = `Version ${version}`;
  byId("version-title").textContent = byId("version-title").title = titles[version - 1];
  const against = session.is_changed ? `Changed from version ${baseline}: ${differences().join(", ") || "a setting"}.` : `It has the rules of the baseline, version ${baseline}.`;
  byId("against").textContent = byId("against").title = version === baseline ? "This is the baseline." : against;
  byId("adopt").disabled = version === baseline;
  byId("reset").disabled = !session.is_changed;
  Object.assign(byId("undo"), { disabled: !undo && !isUnsent(), title: undo ? `Undo: ${undo}` : "" });
  Object.assign(byId("redo"), { disabled: !redo && !isUnsent(), title: redo ? `Redo: ${redo}` : "" });
  redraw(byId("pins"), pins, () => pins.map(([name, pinned]) =>
    make("li", { title: titles[pinned - 1] },
      make("span.gap", {}, make("strong", {}, name), " ", name !== `Version ${pinned}` && make("span.hint", {}, `version ${pinned}`)),
      small("Go to", `Go to ${name}`, () => goTo(pinned)),
      small("Remove", `Remove ${name}`, () => edit({ kind: "unpin", name })))));
}

function showHistory() {
  const { version, baseline, titles, pins, tab } = session;
  if (!tab || byId("view-history").hidden) return;
  const item = (title, number) =>
    make("li", { "aria-current": String(number === version) },
      make("strong", {}, String(number)), make("span.gap", {}, title),
      namesOf(number).map((name) => make("span.tag", {}, name)),
      small("Go to", `Go to version ${number}`, () => goTo(number)),
      small("Make it the baseline", `Make version ${number} the baseline`, () => edit({ kind: "baseline", version: number })));
  redraw(byId("versions"), [tab, version, baseline, titles.length, pins], () => titles.map((title, at) => item(title, at + 1)).reverse());
}

function showNotes() {
  const dismiss = () => byId("notes").replaceChildren();
  redraw(byId("notes"), [session.notes, session.version], () => session.notes.length > 0 &&
    make("p.notice", {}, make("span", {}, session.notes.join(" ")), small("Close", "Close the note", dismiss)));
}

on("state", () => [showStanding, showHistory, showNotes].forEach((one) => one()));
byId("view-history").addEventListener("shown", showHistory);

for (const kind of ["undo", "redo", "reset"]) byId(kind).onclick = () => edit({ kind });
byId("adopt").onclick = () => flush().then(() => edit({ kind: "baseline", version: session.version }), () => {});

onSubmit(byId("pinning"), () => {
  edit({ kind: "pin", name: byId("pin-name").value });
  byId("pin-name").value = "";
});

addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const isTyping = event.target.isTyping || event.target.matches("input:not([type]), form input");
  if (!["z", "y"].includes(key) || isTyping) return;
  event.preventDefault();
  edit({ kind: key === "y" || event.shiftKey ? "redo" : "undo" });
});
