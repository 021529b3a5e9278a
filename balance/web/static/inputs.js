// An input for one value of a parameter or of a table's cell.

import { make, option, whenTyped } from "./dom.js";

/** What is no number is sent as it is, so that the server can say what is wrong with it. */
export function parsed(text, kind) {
  const isNumber = ["whole", "real"].includes(kind) && text.trim() && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text.trim();
}

export const parsedList = (text, kind) =>
  text.split(",").filter((item) => item.trim()).map((item) => parsed(item, kind));

/** `about` has its kind, choices and range. `report` gets each new value. */
export function inputFor(about, label, report) {
  const named = { "aria-label": label };
  if (about.kind === "switch") {
    const onchange = (event) => report(event.target.checked);
    return make("input", { ...named, type: "checkbox", onchange });
  }
  if (about.kind === "choice") {
    const onchange = (event) => report(event.target.value);
    return make("select", { ...named, onchange }, about.choices.map((choice) => option(choice)));
  }
  const step = about.kind === "real" ? "any" : 1;
  const range = about.kind === "text" ? {} : { type: "number", min: about.low, max: about.high, step };
  const input = make("input", { ...named, ...range });
  return whenTyped(input, () => report(parsed(input.value, about.kind)));
}
