// Building the page. Text only ever becomes a text node, so a user's words stay words.

export const byId = (id) => document.getElementById(id);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
/** Starts a sentence with a capital, unless it starts with a file's name. */
export const capital = (text) => (/^\S+\.[a-z]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));
export const withCommas = (number) => number.toLocaleString("en-US");

/** `make("p.hint", {id: "x", onclick}, "text", child)`. Empty children are left out. */
export function make(description, properties = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (value === null || value === undefined) continue;
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const option = (value, text = value) => make("option", { value }, String(text));
export const button = (text, onclick, style = "") =>
  make(`button${style}`, { type: "button", onclick }, text);

export const spaced = (name) => name.replaceAll("_", " ");
/** Lines that start with a space belong to a drawing or a list, and keep their columns. */
export const paragraphs = (lines) => lines.map((line) => make(line.startsWith(" ") ? "p.drawn" : line.startsWith("- ") ? "p.item" : "p", {}, line.replace(/^- /, "")));
export const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Fills `element` with what `build` returns, unless `state` is the same as last time. The focus stays. */
export function redraw(element, state, build) {
  if (element.drawn === JSON.stringify(state)) return;
  element.drawn = JSON.stringify(state);
  const controls = () => [...element.querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, build());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, action);
  });
  return form;
}

/** A message of several lines is an author's traceback, and keeps its lines and columns. */
export const problemOf = (text, style = "") =>
  (text.includes("\n") ? make(`pre.problem${style}`, { role: "alert" }, text) : make(`p.problem${style}`, { role: "alert" }, capital(text)));

export const clearRefusals = () => document.querySelectorAll(".refusal").forEach((one) => one.remove());

/** Runs `action`, and shows any error after `place`. */
export async function attempt(place, action) {
  clearRefusals();
  try {
    await action();
  } catch (error) {
    place.after(problemOf(error.message, ".refusal"));
    place.nextElementSibling.scrollIntoView({ block: "nearest" });
  }
}

/** For slow work: one call at a time, and one more if it was asked for meanwhile. */
export function latestOnly(work) {
  let running = null;
  let isWanted = false;
  async function drain() {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    isWanted = true;
    return (running ??= drain());
  };
}

export function showProgress(text, bar, status) {
  const waited = status.done === null && status.seconds > 1 ? ` (${status.seconds} s)` : "";
  text.textContent = status.text + waited;
  bar.hidden = false;
  if (status.done === null) bar.removeAttribute("value");
  else bar.value = status.done;
}
