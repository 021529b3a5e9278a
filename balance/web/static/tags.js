// The tag that says which version something is of, and marks it when that is not the present one.

import { make } from "./dom.js";
import { isUnsent, on, session } from "./session.js";

/** `code` is the checksum of the plugins that a result was played with. They can change under any version. */
export const isPresent = (version, code = session.code) => version === session.version && code === session.code && !isUnsent();

function mark(tag) {
  const [version, code] = [Number(tag.dataset.version), tag.dataset.code];
  const remark = isPresent(version, code) ? "" : isPresent(version) ? ", before the game's files changed" : ", not the present one";
  tag.classList.toggle("stale", remark !== "");
  tag.textContent = `Version ${version}${remark}`;
  return tag;
}

export const tagOf = (version, code) => mark(make("span.tag", { "data-version": version, "data-code": code }));

/** Returns the names that a version has: the baseline, and any pins. */
export const namesOf = (version) => [
  ...(version === session.baseline ? ["Baseline"] : []),
  ...session.pins.filter(([, pinned]) => pinned === version).map(([name]) => name),
];

on("state", () => document.querySelectorAll(".tag[data-version]").forEach(mark));
