// The side bar: rules, pins, players and bots.

import { button, byId, capital, fill, make, onSubmit, option, show, whenTyped } from "./dom.js";
import { inputFor, parsedList } from "./inputs.js";
import { change, culprit, describe, edit, on, session } from "./session.js";
import { sweep } from "./tasks.js";

const SOURCES = { rules: "from the rules", sourced: "from another source", assumed: "assumed" };
let refreshers = [];

const valueOf = ({ name, value }) => session.draft.changes[name] ?? value;

/** Each of these returns its inputs, and a function that shows a value in them. */
const SHAPES = {
  one(control, set) {
    const input = inputFor(control, control.label, (value) => set(value === "" ? control.value : value));
    if (!control.span) return [input, (value) => show(input, value)];
    const [min, max] = control.span;
    const slider = make("input", {
      type: "range", min, max,
      step: control.kind === "whole" ? 1 : (max - min) / 100,
      "aria-label": `${control.label}, slider`,
      oninput: () => set(slider.valueAsNumber),
    });
    const showBoth = (value) => {
      show(input, value);
      slider.value = value ?? min;
    };
    return [[slider, input], showBoth];
  },

  seats(control, set) {
    if (!control.span) return SHAPES.list(control, set);
    const bySeat = (list) => control.value.map((_, seat) => [list].flat().slice(0, seat + 1).at(-1));
    const inputs = control.value.map((_, seat) =>
      inputFor(control, `${control.label}, seat ${seat + 1}`, (value) =>
        set(bySeat(valueOf(control)).with(seat, value)),
      ),
    );
    const labels = inputs.map((input, seat) => make("label", {}, `${seat + 1} `, input));
    const showAll = (list) => bySeat(list).forEach((value, seat) => show(inputs[seat], value));
    return [make("div.row.seats", {}, labels), showAll];
  },

  list(control, set) {
    const input = make("input", { "aria-label": `${control.label}, with commas` });
    whenTyped(input, () => set(parsedList(input.value, control.kind)));
    return [input, (value) => show(input, [value].flat().join(", "))];
  },
};

function controlFor(control) {
  const set = (value) => change(control.name, value, control.value);
  const [inputs, showValue] = SHAPES[control.shape](control, set);
  const problem = make("p.problem", { hidden: true });
  const usual = [control.value ?? "unset"].flat().join(", ") || "none";
  const undo = button(`Back to ${usual}`, () => set(control.value), ".small.undo");
  const sweeping = control.span && control.shape === "one" && button("Sweep", () => sweep(control), ".small");
  if (sweeping) sweeping.ariaLabel = `Sweep ${control.label}`;
  const box = make("div.control", { role: "group", "aria-label": control.label, "data-name": control.name },
    make("div.row", {}, make("span.name", {}, control.label), undo, sweeping),
    make("div.row", {}, inputs),
    make("p.hint", {}, `${control.description}. ${capital(control.allowed)}; ${SOURCES[control.provenance]}.`),
    problem,
  );
  refreshers.push(() => {
    showValue(valueOf(control));
    box.classList.toggle("changed", control.name in session.draft.changes);
    problem.hidden = culprit() !== control.name;
    problem.textContent = session.problem;
  });
  return box;
}

function setting(label, field, input, hint) {
  refreshers.push(() => show(input, session.draft[field]));
  const row = make("label.row", {}, make("span.name", {}, label), input);
  return make("div.control", {}, row, hint && make("p.hint", {}, hint));
}

function seating({ players, bots }) {
  const onchange = (event) => edit({ players: Number(event.target.value) });
  const field = (name, kind, label) => inputFor({ kind }, label, (value) => edit({ [name]: value }));
  const botRows = Object.entries(bots).map(([name, description]) => {
    const box = inputFor({ kind: "switch" }, name, (isSeated) => {
      const others = session.draft.bots.filter((bot) => bot !== name);
      edit({ bots: isSeated ? [...others, name] : others });
    });
    refreshers.push(() => show(box, session.draft.bots.includes(name)));
    return [make("label", {}, box, ` ${name}`), make("p.hint", {}, description)];
  });
  const model = make("p.hint");
  refreshers.push(() => {
    const forget = button("Forget it", () => edit({ model: "" }), ".small");
    fill(model, session.draft.model && [`The learned bot plays with ${session.draft.model}. `, forget]);
  });
  return [
    setting("Players", "players", make("select", { onchange, "aria-label": "Players" }, players.map((count) => option(count)))),
    make("div.control", { role: "group", "aria-label": "Bots" },
      make("span.name", {}, "Bots"), make("p.hint", {}, "Several take turns in the seats."), botRows, model),
    setting("Games", "games", field("games", "whole", "Games"), "For each variant. Verdicts wait for them all."),
    setting("Seed", "seed", field("seed", "whole", "Seed"), "It picks the deals."),
    setting("Check with other players", "panel", field("panel", "switch", "Check with other players")),
  ];
}

function showPins() {
  const { pins, changes } = session.draft;
  const list = byId("pins");
  if (list.dataset.shown !== JSON.stringify(pins)) {
    list.dataset.shown = JSON.stringify(pins);
    fill(list, Object.entries(pins).map(([name, pinned]) => {
      const others = Object.fromEntries(Object.entries(pins).filter(([other]) => other !== name));
      return make("li", {}, make("strong", {}, name), " ",
        button("Take up", () => edit({ changes: { ...pinned } }), ".small"),
        button("Remove", () => edit({ pins: others }), ".small"),
        name !== describe(pinned) && make("p.hint", {}, describe(pinned)));
    }));
  }
  const isUnchanged = Object.keys(changes).length === 0;
  byId("undo-all").disabled = isUnchanged && Object.keys(session.draft.rules).length === 0;
  byId("undo-all").textContent = isUnchanged && !byId("undo-all").disabled ? "Restore the first baseline" : "Undo all";
  byId("adopt").disabled = byId("pin").disabled = isUnchanged || Boolean(session.problem);
}

on("form", () => {
  const { controls, levers } = session.form;
  const focused = document.activeElement.closest("aside") && document.activeElement.ariaLabel;
  refreshers = [showPins];
  fill(byId("levers"), levers.map((name) => controlFor(controls.find((one) => one.name === name))));
  fill(byId("others"), controls.filter((one) => !levers.includes(one.name)).map(controlFor));
  fill(byId("seating"), seating(session.form));
  byId("more-rules").hidden = controls.length === levers.length;
  const inputs = [...document.querySelectorAll("aside :is(input, select)")];
  if (focused) inputs.find((input) => input.ariaLabel === focused)?.focus();
});

on("draft", () => refreshers.forEach((refresh) => refresh()));

byId("undo-all").onclick = () =>
  edit(Object.keys(session.draft.changes).length ? { changes: {}, completed: [] } : { rules: {} });

byId("adopt").onclick = () => {
  const { rules, changes } = session.draft;
  const isReplaced = (key) => Object.keys(changes).some((name) => key.startsWith(`${name}.`));
  const kept = Object.entries(rules).filter(([key]) => !isReplaced(key));
  edit({ rules: { ...Object.fromEntries(kept), ...changes }, changes: {}, completed: [] });
};

onSubmit(byId("pinning"), () => {
  const { pins, changes } = session.draft;
  const name = byId("pin-name").value.trim() || describe(changes).slice(0, 60);
  byId("pin-name").value = "";
  edit({ pins: { ...pins, [name]: { ...changes } } });
});
