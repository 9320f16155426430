import { button, byId } from "./dom";
import { announce, on, session } from "./state";

const tabs: Record<string, string> = { controls: "Controls", data: "Data", code: "Code", sweep: "Sweep", save: "Save" };
const names = Object.keys(tabs);

export function isTab(name: string): boolean {
  return names.includes(name);
}

export function openTab(tab: string) {
  session.choose({ tab });
  byId("bench").dataset.tab = tab;
  byId("bench").classList.remove("folded");
  for (const name of names) {
    Object.assign(byId(`tab-${name}`), { ariaSelected: String(name === tab), tabIndex: name === tab ? 0 : -1 });
    byId(name).hidden = name !== tab;
  }
  announce("tab");
}

/** On a phone, a second tap folds the tools away. */
function tap(tab: string) {
  if (tab === session.chosen.tab) byId("bench").classList.toggle("folded");
  else openTab(tab);
}

export function startTabs() {
  for (const name of names) {
    const tab = button(tabs[name], () => tap(name), { id: `tab-${name}`, role: "tab" });
    tab.setAttribute("aria-controls", name);
    byId("tabs").append(tab);
  }
  byId("tabs").onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = names.at((names.indexOf(session.chosen.tab) + step) % names.length)!;
    openTab(next);
    byId(`tab-${next}`).focus();
  };
  on(["opened"], () => openTab(session.chosen.tab));
}
