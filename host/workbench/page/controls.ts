// The Controls tab: a slider or a menu for all that the study lets one change.
import type { Control } from "./api";
import { button, byId, h, muted, refill, select, type Choice } from "./dom";
import { isNumber, nearest, stopsOf } from "./scales";
import { change, clampKey, home, on, session, setValue } from "./state";

const [fewInputs, mostInputs] = [6, 300];

const hints: Record<string, string> = {
  spread: "How wide the trials' draws are. At 1 they are as the study says.",
  trials: "How many times the model's uncertain parts are drawn.",
  similarity: "How two responses are scored as alike.",
  samples: "How many samples are made up.",
  seed: "Another seed gives other draws.",
};

let search = "";
let showsAll = false;
let built = "";
let syncs: (() => void)[] = [];

export function labelOf(control: Control): string {
  return control.key.startsWith(clampKey) ? control.key.slice(clampKey.length) : control.title ?? control.name;
}

export function choicesOf(control: Control): Choice[] | undefined {
  if (control.key === "similarity") {
    const named: Choice[] = [...home.similarities, ...(home.files.plugin ?? []).map((name): Choice => [name, session.shorten(name)])];
    return control.value ? named : [["", "the study's own"], ...named];
  }
  if (control.key.startsWith(clampKey)) return [["-1", "free"], ["0", "off"], ["1", "on"]];
  if (control.value === "true" || control.value === "false") return ["true", "false"];
  return control.choices;
}

function valueOf(control: Control): string {
  return session.chosen.values[control.key] ?? control.value;
}

function slider(control: Control): HTMLElement[] {
  const inLesson = session.lesson?.steps.map((step) => step.values[control.key]).filter(Boolean) ?? [];
  const stops = stopsOf(control, inLesson.map(Number));
  const id = `control-${control.key}`;
  const range = h("input", { type: "range", id, max: String(stops.length - 1), oninput: () => setValue(control.key, String(stops[range.valueAsNumber])) });
  const box = textBox(control, { id: `${id}-number`, inputMode: "decimal", ariaLabel: `${control.name}, as a number` });
  syncs.push(() => {
    range.valueAsNumber = nearest(stops, Number(valueOf(control)));
    range.ariaValueText = valueOf(control);
  });
  return [box, range];
}

function textBox(control: Control, properties: Partial<HTMLInputElement>) {
  const box = h("input", { ...properties, spellcheck: false, onchange: () => setValue(control.key, typed(control, box.value)) });
  let shown: string;
  syncs.push(() => {
    if (shown !== valueOf(control) || box !== document.activeElement) box.value = short((shown = valueOf(control)));
  });
  return box;
}

function short(word: string): string {
  return isNumber(word) && word.length > 7 ? String(Number(Number(word).toPrecision(4))) : word;
}

/** A number may be typed with a decimal comma, unless that could also be one between thousands. */
function typed(control: Control, word: string): string {
  return isNumber(control.value) ? word.trim().replace(/^(-?0|-?\d+(?!,\d{3}$)),(\d+)$/, "$1.$2") : word;
}

function menu(control: Control, choices: Choice[]) {
  const element = select(choices, valueOf(control), (value) => setValue(control.key, value), { id: `control-${control.key}` });
  syncs.push(() => {
    element.value = valueOf(control);
    if (element.selectedIndex < 0) element.add(new Option(valueOf(control), valueOf(control), false, true));
  });
  return element;
}

function build(control: Control) {
  const id = `control-${control.key}`;
  const choices = choicesOf(control);
  const parts = choices ? [menu(control, choices)] : isNumber(control.value) ? slider(control) : [textBox(control, { id, placeholder: "default" })];
  const reset = button("↺", () => {
    setValue(control.key);
    byId(id).focus();
  }, { className: "quiet reset", title: "Back to the study's own", ariaLabel: `Reset ${control.name}` });
  const element = h("div", { className: "control", title: hints[control.key] ?? control.name }, h("label", { htmlFor: id }, labelOf(control)), reset, ...parts);
  syncs.push(() => element.classList.toggle("changed", control.key in session.chosen.values));
  return element;
}

/** Of many inputs, the first few that match the search, and any that were changed. */
function shownInputs(inputs: Control[]): Control[] {
  const clamps = inputs.filter((input) => input.key.startsWith(clampKey));
  const found = (search || showsAll || clamps.length === 0 ? inputs : clamps).filter((input) => `${input.name} ${input.title ?? ""}`.toLowerCase().includes(search.toLowerCase()));
  const first = new Set(found.slice(0, showsAll ? mostInputs : fewInputs));
  return inputs.filter((input) => first.has(input) || input.key in session.chosen.values);
}

function searchBox(inputs: Control[]) {
  const box = h("input", { type: "search", id: "find-input", value: search, placeholder: `Find among ${inputs.length} inputs`, ariaLabel: "Find an input" });
  box.oninput = () => {
    search = box.value;
    render();
  };
  return box;
}

function moreButton() {
  return button(showsAll ? "Show fewer" : "Show more", () => {
    showsAll = !showsAll;
    render();
  }, { id: "more-inputs", className: "link small" });
}

let finder: HTMLInputElement | undefined;

function render() {
  const featured = (session.lesson?.controls ?? []).flatMap((key) => session.controls.filter((control) => control.key === key));
  const others = session.controls.filter((control) => !featured.includes(control));
  const withKeys = (...starts: string[]) => starts.flatMap((start) => others.filter((control) => control.key.startsWith(start)));
  const groups: [string, Control[]][] = [
    ["In this lesson", featured],
    ["Options", withKeys("option:").filter((option) => !option.ofPlugin)],
    ["Model", shownInputs(withKeys("set:"))],
    ["Simulation", [...withKeys("spread", "trials", "samples", "seed", "similarity"), ...others.filter((option) => option.ofPlugin)]],
  ];
  const layout = JSON.stringify([session.study, showsAll, groups, home.files.plugin]);
  if (layout !== built) { // building anew would end a drag
    built = layout;
    syncs = [];
    const many = search !== "" || showsAll || withKeys("set:").length > groups[2][1].length;
    finder = many ? (search && finder) || searchBox(withKeys("set:")) : undefined;
    const resetAll = button("Reset all", () => change({ values: {} }), { id: "reset-all" });
    syncs.push(() => (resetAll.disabled = Object.keys(session.chosen.values).length === 0));
    refill(byId("controls"),
      session.description?.summary && muted(session.description.summary),
      ...groups.map(([title, controls]) => (controls.length > 0 || (title === "Model" && many)) &&
        h("section", {}, h("h3", {}, title), title === "Model" && finder, ...controls.map(build), title === "Model" && many && moreButton())),
      resetAll);
  }
  for (const sync of syncs) sync();
}

export function startControls() {
  on(["opened"], () => ([search, showsAll] = ["", false]));
  on(["opened", "changed", "outlined", "explored"], render);
}
