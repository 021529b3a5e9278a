// Building the page. Text only ever becomes a text node, so a user's words stay words.

export const byId = (id) => document.getElementById(id);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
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

/** Leaves an input alone while the user types in it. */
export function show(input, value) {
  if (input.type === "checkbox") input.checked = value;
  else if (!input.dataset.typing) input.value = value ?? "";
}

/** Calls `report` once typing has paused or ended. */
export function whenTyped(input, report) {
  let timer;
  const finish = () => {
    clearTimeout(timer);
    if (timer) report();
    timer = null;
  };
  input.addEventListener("input", () => {
    input.dataset.typing = "yes";
    clearTimeout(timer);
    timer = setTimeout(finish, 350);
  });
  input.addEventListener("change", finish);
  input.addEventListener("blur", () => delete input.dataset.typing);
  return input;
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, action);
  });
  return form;
}

/** Runs `action`, and shows any error after `place`. */
export async function attempt(place, action) {
  if (place.nextElementSibling?.matches(".refusal")) place.nextElementSibling.remove();
  try {
    await action();
  } catch (error) {
    place.after(make("p.problem.refusal", { role: "alert" }, capital(error.message)));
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
