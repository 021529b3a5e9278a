// The side bar's rules, players and bots.

import { button, byId, capital, fill, make, option, redraw, same, spaced } from "./dom.js";
import { inputFor, parsedList, show, whenTyped } from "./inputs.js";
import { edit, on, session } from "./session.js";
import { sweep } from "./orders.js";

let refreshers = [];

const valueOf = ({ name }) => session.values.rules[name];
const inWords = (value) => (typeof value === "boolean" ? (value ? "on" : "off") : [value ?? "unset"].flat().join(", ") || "none");

/** Each of these returns its inputs, and a function that shows a value in them. */
const SHAPES = {
  one(control, set) {
    const input = inputFor(control, control.label, set);
    if (!control.span) return [input, (value) => show(input, value)];
    const [min, max] = control.span;
    const slider = make("input", {
      type: "range", min, max,
      step: control.kind === "whole" ? 1 : (max - min) / 100,
      "aria-label": `${control.label}, slider`,
      // A drag shows its number as it goes, and makes one version when it ends.
      onpointerdown: () => (slider.isHeld = true),
      onpointerup: () => (slider.isHeld = false),
      onpointercancel: () => (slider.isHeld = false),
      oninput: () => (input.value = slider.value),
      onchange: () => {
        slider.isHeld = false;
        set(slider.valueAsNumber);
      },
    });
    const showBoth = (value) => {
      if (slider.isHeld) return;
      show(input, value);
      slider.hidden = typeof value !== "number";
      Object.assign(slider, { min: Math.min(slider.min, value), max: Math.max(slider.max, value), value });
    };
    return [[slider, input], showBoth];
  },

  seats(control, set) {
    if (!control.span) return SHAPES.list(control, set);
    const inputs = control.usual.map((_, seat) =>
      inputFor(control, `${control.label}, seat ${seat + 1}`, (value) => set(valueOf(control).with(seat, value))));
    const labels = inputs.map((input, seat) => make("label", {}, `${seat + 1} `, input));
    return [make("div.row.seats", {}, labels), (list) => inputs.forEach((input, seat) => show(input, list[seat]))];
  },

  list(control, set) {
    const input = make("input", { "aria-label": `${control.label}, with commas` });
    whenTyped(input, () => set(parsedList(input.value, control.kind)), true);
    return [input, (value) => show(input, [value].flat().join(", "))];
  },
};

/** Returns a paragraph that shows the problem whenever this control is at fault. */
function faultOf(name) {
  const problem = make("p.problem");
  refreshers.push(() => {
    const wasHidden = problem.hidden;
    problem.hidden = !session.problem?.controls.includes(name);
    problem.textContent = problem.hidden ? "" : session.problem.text;
    if (wasHidden && !problem.hidden) problem.closest("details")?.setAttribute("open", "");
  });
  problem.hidden = true;
  return problem;
}

function controlFor(control) {
  const { name, label } = control;
  const set = (value, gesture = name) => edit({ kind: "rule", name, value }, gesture);
  const [inputs, showValue] = SHAPES[control.shape](control, set);
  const undo = button(`Back to ${inWords(control.usual)}`, () => set(control.usual, ""), ".small.undo");
  const sweeping = control.span && control.shape === "one" && button("Sweep", () => sweep(name), ".small");
  if (sweeping) sweeping.ariaLabel = `Sweep ${label}`;
  const isSwitch = control.kind === "switch" && control.shape === "one";
  const box = make("div.control", { role: "group", "aria-label": label, "data-name": name },
    make("div.row", {}, isSwitch ? make("label.name", {}, inputs, ` ${label}`) : make("span.name", {}, label), undo, sweeping),
    !isSwitch && make("div.row", {}, inputs),
    control.hint && make("p.hint", {}, control.hint),
    faultOf(name),
  );
  refreshers.push(() => {
    showValue(valueOf(control));
    box.classList.toggle("changed", !same(valueOf(control), control.usual));
  });
  return box;
}

const seat = (name, value) => edit({ kind: "seating", name, value }, name);

function setting(label, name, input, hint) {
  refreshers.push(() => show(input, session.values.seating[name]));
  const row = make("label.row", {}, make("span.name", {}, label), input);
  return make("div.control", { "data-name": name }, row, hint && make("p.hint", {}, hint), faultOf(name));
}

function seating({ players, bots }) {
  const onchange = (event) => seat("players", Number(event.target.value));
  const field = (label, name, kind, hint) => setting(label, name, inputFor({ kind }, label, (value) => seat(name, value)), hint);
  const botRows = Object.entries(bots).map(([name, description]) => {
    const box = inputFor({ kind: "switch" }, name, (isSeated) => {
      const others = session.values.seating.bots.filter((bot) => bot !== name);
      seat("bots", isSeated ? [...others, name] : others);
    });
    refreshers.push(() => show(box, session.values.seating.bots.includes(name)));
    return [make("label", {}, box, ` ${name}`), make("p.hint", {}, description)];
  });
  const model = make("p.hint");
  refreshers.push(() => redraw(model, session.values.model, () => session.values.model &&
    [`The learned bot plays with ${session.values.model}. `, button("Forget it", () => edit({ kind: "forget model" }), ".small")]));
  return [
    setting("Players", "players", make("select", { onchange, "aria-label": "Players" }, players.map((count) => option(count)))),
    make("div.control", { role: "group", "aria-label": "Bots" },
      make("span.name", {}, "Bots"), make("p.hint", {}, "Several take turns in the seats."), botRows, model, faultOf("bots")),
    field("Games", "games", "whole", "For each version. The decision waits for them all."),
    field("Seed", "seed", "whole", "It picks the deals."),
    field("Check with other skills", "panel", "switch"),
    field("Look for a remedy", "remedy", "switch"),
  ];
}

/** Shows the settings that fit no control and no cell, such as one track of a double route. */
function showOtherSettings() {
  const { values: { others }, problem } = session;
  redraw(byId("other-settings"), [others, problem], () => Object.entries(others).map(([name, value]) =>
    make("div.control.changed", { "data-name": name },
      make("div.row", {}, make("span.name", {}, `${capital(spaced(name))}: ${inWords(value)}`),
        button("Remove", () => edit({ kind: "revert", name }), ".small")),
      problem?.controls.includes(name) && make("p.problem", {}, problem.text))));
}

on("form", () => {
  const { controls, levers } = session.form;
  const focused = document.activeElement.closest("aside") && document.activeElement.ariaLabel;
  refreshers = [showOtherSettings];
  fill(byId("levers"), levers.map((name) => controlFor(controls.find((one) => one.name === name))));
  fill(byId("others"), controls.filter((one) => !levers.includes(one.name)).map(controlFor));
  fill(byId("seating"), seating(session.form));
  byId("more-rules").hidden = controls.length === levers.length;
  const inputs = [...document.querySelectorAll("aside :is(input, select)")];
  if (focused) inputs.find((input) => input.ariaLabel === focused)?.focus();
});

on("state", () => {
  refreshers.forEach((refresh) => refresh());
  const changed = byId("others").querySelectorAll(".changed").length;
  byId("more-rules").firstElementChild.textContent = `All other rules${changed ? ` (${changed} changed)` : ""}`;
});
