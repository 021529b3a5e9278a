// A report's opening, as the report itself sets it.

import { attempt, button, make } from "./dom.js";
import { download } from "./session.js";

export const answerOf = (verdict) => make("div.answer", {}, make("p", {}, verdict.answer.join(" ")));

const list = (findings) =>
  make("ul.findings", {}, findings.map(({ text }) => make("li", {}, text)));

export const findingsOf = ({ warnings, findings, skills }) => [
  skills.length > 0 && make("p.hint", {}, skills.join(" ")),
  warnings.length > 0 && make("section.warnings", {}, make("h2", {}, "Warnings"), list(warnings)),
  make("details", {}, make("summary", {}, "Findings"), list(findings)),
];

/** `columns` are scorecards, by their headings. */
export function scorecardOf(columns) {
  const topics = new Set(Object.values(columns).flat().map((row) => row.topic));
  const entry = (heading, topic) => {
    const row = columns[heading].find((one) => one.topic === topic);
    return make("td", { "data-column": heading }, row && [
      make(`span.grade.${row.grade.split(" ").at(-1)}`, {}, row.grade),
      row.text,
    ]);
  };
  const headings = Object.keys(columns);
  return make("table.scorecard", {},
    make("thead", {}, make("tr", {}, make("td"), headings.map((text) => make("th", { scope: "col" }, text)))),
    make("tbody", {}, [...topics].map((topic) =>
      make("tr", {}, make("th", { scope: "row" }, topic), headings.map((heading) => entry(heading, topic))))));
}

/** Buttons for the report and the workbook of a result folder. */
export function downloadsOf(folder) {
  const path = encodeURIComponent(folder);
  const fetching = (what, name) => () => attempt(row, () => download(`folder/${what}?path=${path}`, name));
  const row = make("div.row", {},
    button("Download its report", fetching("report", "report.html")),
    button("Download its workbook", fetching("workbook", "tables.xlsx")),
    make("span.hint", {}, `Its results are in ${folder}.`));
  return row;
}
