// A report's opening, as the report itself sets it.

import { attempt, button, make } from "./dom.js";
import { download, edit } from "./session.js";

export const answerOf = (verdict) => make("div.answer", {}, make("p", {}, verdict.answer.join(" ")));

const list = (findings) => make("ul.findings", {}, findings.map(({ text }) => make("li", {}, text)));

export const findingsOf = ({ warnings, findings, skills }) => [
  skills.length > 0 && make("p.hint", {}, skills.join(" ")),
  warnings.length > 0 && make("section.warnings", {}, make("h2", {}, "Warnings"), list(warnings)),
  make("details", {}, make("summary", {}, "Findings"), list(findings)),
];

export const gradeOf = ({ grade }, text = grade) => make(`span.grade.${grade.split(" ").at(-1)}`, { title: grade }, text);

export const scorecardOf = ({ scorecard }) =>
  make("table.scorecard", {}, make("tbody", {}, scorecard.map((score) =>
    make("tr", {}, make("th", { scope: "row" }, score.topic), make("td", {}, gradeOf(score)), make("td", {}, score.text)))));

/** Returns the button that applies a suggestion to the version for which it was found. */
export function applying(suggestion, version, text, then = () => {}) {
  const apply = () => {
    edit({ kind: "suggestion", version, ...suggestion });
    then();
  };
  return Object.assign(button(text, apply, ".main"), { title: suggestion.what });
}

/** Returns buttons for the report and the workbook of a result folder. */
export function downloadsOf(folder) {
  const fetching = (what) => () => attempt(row, () => download(`folder/${what}?path=${encodeURIComponent(folder)}`));
  const row = make("div.row", {},
    button("Download its report", fetching("report")),
    button("Download its workbook", fetching("workbook")),
    make("span.hint", {}, `Its results are in ${folder}.`));
  return row;
}
