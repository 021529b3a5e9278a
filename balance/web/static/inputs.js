// An input for one value of a rule or a setting.

import { make, option } from "./dom.js";

const TYPING_PAUSE = 350; // milliseconds

/** What is no number is sent as it is, so that the server can say what is wrong with it. */
export function parsed(text, kind) {
  const isNumber = ["whole", "real"].includes(kind) && text.trim() && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text.trim();
}

export const parsedList = (text, kind) =>
  text.split(",").filter((item) => item.trim()).map((item) => parsed(item, kind));

/** Shows a value in an input, unless the user is typing there. */
export function show(input, value) {
  input.played = value;
  if (input.type === "checkbox") input.checked = value;
  else if (!input.isTyping && (input.type !== "number" || input.valueAsNumber !== value)) input.value = value ?? "";
}

/** Calls `report` when typing ends, and for a number also when it pauses. After that, the input shows what is played. */
export function whenTyped(input, report, mayBeEmpty) {
  let timer;
  const finish = () => {
    clearTimeout(timer);
    const wasTyping = input.isTyping;
    input.isTyping = false;
    if (wasTyping && (input.value !== "" || mayBeEmpty)) report();
    show(input, input.played);
  };
  input.addEventListener("input", () => {
    input.isTyping = true;
    clearTimeout(timer);
    if (input.type === "number" && input.value !== "") timer = setTimeout(finish, TYPING_PAUSE);
  });
  input.addEventListener("change", finish);
  input.addEventListener("blur", finish);
  return input;
}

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
  const input = make("input", { ...named, ...range, placeholder: about.is_optional ? "unset" : "" });
  const read = () => (input.value === "" && about.is_optional ? null : parsed(input.value, about.kind));
  return whenTyped(input, () => report(read()), about.is_optional || about.kind === "text");
}
