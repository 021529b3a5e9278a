// This tab's draft, and the talk with the server.

import { latestOnly, make, same } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");
const GONE = 410;

/** As the server last described the tab, but for edits to the draft that are on their way. */
export const session = { tab: null, draft: null, form: null, problem: "", notices: [], run: 0 };
export const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, listener);
const announce = (name) => events.dispatchEvent(new Event(name));

let edits = 0;
let editsSent = 0;
export const isUnsent = () => edits !== editsSent;

async function send(method, path, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "X-Token": token },
    body: isFile || body === undefined ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("balance serve does not answer. Start it again; your edits are kept.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const ask = async (method, path, body) => (await send(method, path, body)).json();

export async function askTab(method, path, body) {
  try {
    return await ask(method, `tabs/${session.tab}/${path}`, body);
  } catch (error) {
    if (error.status !== GONE) throw error;
    await open({ resumed: session.tab, start: session.draft.start });
    return ask(method, `tabs/${session.tab}/${path}`, body);
  }
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await send("GET", path)).blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function take(described) {
  const isNewForm = !same(described.form, session.form) || described.tab !== session.tab;
  Object.assign(session, described, isUnsent() ? { draft: session.draft } : {});
  if (isNewForm) announce("form");
  announce("draft");
}

/** Whether no other browser tab has this name. A duplicated tab starts with its original's. */
const claim = (name) =>
  new Promise((resolve) =>
    navigator.locks.request(name, { ifAvailable: true }, (lock) => {
      resolve(Boolean(lock));
      return lock && new Promise(() => {}); // held until the page closes
    }),
  );

export async function open(opening) {
  const [before, described] = [session.tab, await ask("POST", "tabs", opening)];
  if (described.tab !== before) editsSent = edits;
  sessionStorage.setItem("tab", described.tab);
  claim(described.tab);
  take(described);
  announce("opened");
  if (before && before !== described.tab) await ask("DELETE", `tabs/${before}`);
}

export async function resume() {
  const name = sessionStorage.getItem("tab");
  await open(name ? { [(await claim(name)) ? "resumed" : "copied"]: name } : {});
}

/** Resolves once the server has every edit. */
export const flush = latestOnly(async () => {
  const sent = edits;
  if (!isUnsent()) return;
  const described = await askTab("PUT", "draft", session.draft);
  editsSent = sent;
  take(described);
});

// A reload may come before the last edit was sent.
addEventListener("pagehide", () => {
  if (!isUnsent()) return;
  const request = { method: "PUT", headers: { "X-Token": token }, keepalive: true };
  fetch(`/api/tabs/${session.tab}/draft`, { ...request, body: JSON.stringify(session.draft) });
});

/** `touched` names the control, so that an error can be shown there. */
export function edit(fields, touched = "") {
  Object.assign(session.draft, fields);
  session.touched = touched;
  edits += 1;
  announce("draft");
  flush().catch((error) => {
    session.problem = error.message;
    announce("draft");
  });
}

/** A value like the usual one is no change. A whole list or table also replaces its parts. */
export function change(name, value, usual) {
  const others = Object.entries(session.draft.changes).filter(
    ([key]) => key !== name && !key.startsWith(`${name}.`),
  );
  const changes = Object.fromEntries(same(value, usual) ? others : [...others, [name, value]]);
  if (!same(changes, session.draft.changes)) edit({ changes }, name);
}

export async function dropFile(parameter, file) {
  const limit = await ask("GET", "upload-limit");
  if (file.size > limit.bytes) throw new Error(limit.error);
  await flush();
  const path = `files/${encodeURIComponent(parameter)}?name=${encodeURIComponent(file.name)}`;
  session.touched = parameter;
  take(await askTab("PUT", path, file));
}

/** The name of the change that the present problem is about, as far as it tells. */
export function culprit() {
  const { problem, draft, touched } = session;
  if (!problem) return null;
  const isNamed = (key) =>
    problem.includes(key) || (typeof draft.changes[key] === "string" && problem.includes(draft.changes[key]));
  const named = Object.keys(draft.changes).filter(isNamed);
  return named.includes(touched) ? touched : (named[0] ?? touched);
}

export const describe = (changes) =>
  Object.entries(changes)
    .map(([name, value]) => `${name.replaceAll("_", " ")} ${[value].flat().join(", ")}`)
    .join("; ");
