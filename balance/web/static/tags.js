// The tag that says which version something is of, and marks it when that is not the present one.

import { make } from "./dom.js";
import { isUnsent, on, session } from "./session.js";

export const isPresent = (version) => version === session.version && !isUnsent();

function mark(tag) {
  const version = Number(tag.dataset.version);
  tag.classList.toggle("stale", !isPresent(version));
  tag.textContent = `Version ${version}${isPresent(version) ? "" : ", not the present one"}`;
  return tag;
}

export const tagOf = (version) => mark(make("span.tag", { "data-version": version }));

/** Returns the names that a version has: the baseline, and any pins. */
export const namesOf = (version) => [
  ...(version === session.baseline ? ["Baseline"] : []),
  ...session.pins.filter(([, pinned]) => pinned === version).map(([name]) => name),
];

on("state", () => document.querySelectorAll(".tag[data-version]").forEach(mark));
