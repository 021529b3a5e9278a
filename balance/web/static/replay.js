// Stepping through one game.

import { drawChart } from "./charts.js";
import { attempt, byId, fill, latestOnly, make, onSubmit, option, paragraphs, redraw } from "./dom.js";
import { aboutVariant, live } from "./live.js";
import { askTab, on, session } from "./session.js";
import { tagOf } from "./tags.js";

const PICKS = { closest: "that was closest", longest: "that was longest", shortest: "that was shortest", comeback: "with the best comeback", capped: "that never ended" };
const STEPS_KEPT = 30; // the earlier moves that stay on the screen
const slider = byId("step");
let game = null;

const showBoard = latestOnly(async () => {
  const [wanted, step] = [game, slider.value];
  const { picture, lines } = await askTab("GET", `replay/boards/${step}`);
  if (wanted !== game) return;
  byId("position").ariaBusy = String(step !== slider.value);
  fill(byId("on-the-table"), paragraphs(lines));
  byId("position").hidden = !picture;
  if (picture) Object.assign(byId("position").querySelector("img"), { src: picture });
});

/** Where the present step lies on the curve of chances. */
function timeOf(unit, points) {
  const step = slider.valueAsNumber;
  const time = unit === "round" ? game.steps[step].round : step + 1;
  return Math.max(points[0].place, Math.min(time, points.at(-1).place));
}

function drawChances() {
  const { unit, chart } = game.chances ?? {};
  byId("chances").hidden = !chart;
  if (!chart) return;
  const [panel] = chart.panels;
  panel.places.line = timeOf(unit, panel.series[0].points);
  drawChart(byId("chances"), chart, { height: 320, hasLegend: true });
}

function showStep() {
  const [step, last] = [slider.valueAsNumber, game.steps.length - 1];
  const { lines, round } = game.steps[step];
  const place = step === 0 ? "the deal" : step === last ? "the result" : `move ${step} of ${last - 1}, in round ${round}`;
  byId("step-place").textContent = slider.ariaValueText = `Game ${game.game}: ${place}`;
  fill(byId("words"), paragraphs(lines));
  const earlier = game.steps.slice(Math.max(0, step - STEPS_KEPT), step).flatMap((one) => one.lines);
  fill(byId("earlier-words"), make("div", {}, paragraphs(earlier)));
  byId("position").ariaBusy = "true"; // until this step's picture is drawn
  attempt(byId("words"), showBoard);
  drawChances();
}

async function pickGame() {
  const pick = byId("pick").value;
  if (!live.shown) throw new Error("No game has been played yet.");
  const [variant, which] = [byId("replayed").value, pick ? { pick } : { game: byId("game-number").valueAsNumber }];
  const [{ version }, { code }] = [aboutVariant(variant), live.shown];
  const picked = await askTab("POST", `runs/${live.shown.run}/replay`, { variant, ...which });
  game = picked;
  byId("position").hidden = byId("chances").hidden = true;
  fill(byId("on-the-table"));
  fill(byId("replay-tag"), tagOf(version, code));
  Object.assign(slider, { max: game.steps.length - 1, value: 0 });
  byId("stepping").hidden = false;
  showStep();
  byId("turning-points").textContent = "Judging each seat's chances. The first time, that can take half a minute.";
  picked.chances = await askTab("GET", "replay/chances");
  if (game !== picked) return;
  const none = "To see each seat's chance to win, teach a bot first, under Sweep and search.";
  byId("turning-points").textContent = picked.chances.lines?.join("\n") ?? none;
  drawChances();
}

const move = (by) => () => {
  slider.valueAsNumber += by;
  showStep();
};

onSubmit(byId("picking"), pickGame);
slider.oninput = showStep;
byId("back").onclick = move(-1);
byId("forward").onclick = move(1);
byId("pick").onchange = () => (byId("game-number").hidden = Boolean(byId("pick").value));

function showChoices() {
  const variants = Object.keys(live.shown?.versions ?? {}).map((variant) => [variant, aboutVariant(variant)]);
  redraw(byId("replayed"), variants, () => variants.map(([variant, { name, version }]) =>
    Object.assign(option(variant, name ? `${name} (version ${version})` : `Version ${version}`), { defaultSelected: variant === live.shown.variant })));
}

on("figures", showChoices);
on("state", showChoices);
on("opened", () => (byId("stepping").hidden = true));
on("form", () => {
  redraw(byId("pick"), session.form.picks, () => [option("", "with the number"), session.form.picks.map((pick) => option(pick, PICKS[pick]))]);
  byId("pick").onchange();
});
