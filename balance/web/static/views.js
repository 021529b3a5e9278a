// The row of views. Arrow keys move along it.

import { byId } from "./dom.js";

const tabs = [...byId("views").children];
const viewOf = (tab) => byId(tab.getAttribute("aria-controls"));

export function showView(id) {
  for (const tab of tabs) {
    const isChosen = viewOf(tab).id === id;
    tab.ariaSelected = String(isChosen);
    tab.tabIndex = isChosen ? 0 : -1;
    viewOf(tab).hidden = !isChosen;
  }
  document.body.dataset.view = id;
  byId(id).dispatchEvent(new Event("shown"));
}

tabs.forEach((tab, place) => {
  tab.onclick = () => showView(viewOf(tab).id);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((place + step) % tabs.length);
    next.click();
    next.focus();
  };
});
