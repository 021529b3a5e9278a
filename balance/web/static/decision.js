// The decision on the present version, at the top of the page.

import { button, byId, make, redraw, withCommas } from "./dom.js";
import { failureOfRun, live } from "./live.js";
import { TITLES, search } from "./orders.js";
import { on, session } from "./session.js";
import { isPresent, tagOf } from "./tags.js";
import { applying, gradeOf } from "./verdicts.js";

const HEADINGS = { keep: "Keep these rules", change: "Change these rules", "none works": "No remedy found", undecided: "Undecided" };

function contents({ verdict, version, code, planned, is_final }, task) {
  const sharing = task && ` That takes longer while “${TITLES[task]}” runs too.`;
  const heading = (text, ...more) => make("div.row", {}, make("h2", {}, text), tagOf(version, code), more);
  if (!verdict) {
    const why = `The decision comes after all ${withCommas(planned)} games, since a verdict on figures that still move would often be wrong.`;
    return [heading("Playing"), make("p", {}, why, sharing)];
  }
  const grades = make("div.grades", {}, verdict.scorecard.map((score) => gradeOf(score, score.topic)));
  if (!is_final) {
    const found = verdict.scorecard.filter(({ grade }) => grade === "a problem").map(({ text }) => text);
    return [heading("Looking closer"), make("p", {}, [...found, "The decision follows when the further games are played."].join(" "), sharing), grades];
  }
  const apply = verdict.remedy && applying(verdict.remedy, version, isPresent(version) ? "Apply the remedy" : `Apply it to version ${version}`);
  const searching = verdict.untried && isPresent(version) && button("Search for a remedy…", () => search(verdict.untried));
  const gist = verdict.scorecard.find(({ grade }) => grade === "a problem")?.text ?? verdict.answer[0];
  return [
    heading(verdict.untried ? "A problem" : HEADINGS[verdict.outcome], apply ? [make("span.hint.remedy", {}, verdict.remedy.what), apply] : [make("span.hint.gist", {}, gist), searching]),
    make("p", {}, verdict.answer.join(" ")),
    verdict.relative.length > 0 && make("p", {}, `Against the baseline: ${verdict.relative.join(" ")}`),
    grades,
  ];
}

function showDecision() {
  const [shown, card] = [failureOfRun() || (session.problem && !live.shown?.is_final) ? null : live.shown, byId("decision")];
  const isOld = Boolean(shown) && !isPresent(shown.version, shown.code);
  card.dataset.outcome = (shown?.is_final && shown.verdict.outcome) || "";
  card.classList.toggle("stale", isOld);
  const waiting = session.problem ? "This version cannot be played" : failureOfRun() ? "The game has failed" : "Starting";
  const doing = waiting === "Starting" && live.status?.text.startsWith("Compiling") && live.status.text;
  card.classList.toggle("failed", !shown && waiting !== "Starting");
  const task = live.tasks.find(({ status }) => status)?.order.kind;
  redraw(card, shown ? [task, shown.verdict, shown.version, shown.code, shown.is_final, isOld] : [waiting, doing],
    () => (shown ? contents(shown, task) : [make("div.row", {}, make("h2", {}, waiting)), doing && make("p", {}, doing)]));
}

on("figures", showDecision);
on("state", showDecision);
on("status", showDecision);
