// The Sweep tab: the score at several values of one control, over several seeds.
import { call, problemOf, type Control, type SweepPlan } from "./api";
import { choicesOf } from "./controls";
import { button, byId, commandLine, download, field, figure, fill, h, inPoints, muted, offer, row, select } from "./dom";
import { isNumber } from "./scales";
import { on, session } from "./state";
import { Work } from "./status";

const keyMenu = select([], "", () => suggest(), { id: "sweep-key" });
const values = h("input", { id: "sweep-values", spellcheck: false });
const seeds = h("input", { id: "sweep-seeds", type: "number", min: "1", max: "100", value: "5" });
const result = h("div", { id: "sweep-result" });
let work: Work | undefined;

function sweepable(): Control[] {
  return session.controls.filter((control) => control.key !== "seed");
}

function usualValues(control: Control): string[] {
  const own = Number(control.value);
  if (control.key === "similarity") return session.shown?.entities?.length ? ["trajectory", "cosine", "correlation"] : ["match"];
  if (control.key === "spread") return ["0.25", "1", "2", "4", "8"];
  const choices = choicesOf(control);
  if (choices) return choices.map((choice) => (typeof choice === "string" ? choice : choice[0]));
  if (!isNumber(control.value)) return [control.value];
  const numbers = own === 0 ? [0, 0.25, 0.5, 1] : [0.25, 0.5, 1, 2, 4].map((factor) => Number((own * factor).toPrecision(3)));
  const whole = !control.key.startsWith("set:") && Number.isInteger(own) && own > 1;
  return [...new Set(whole ? numbers.map(Math.ceil) : numbers)].map(String);
}

function suggest() {
  const control = sweepable().find(({ key }) => key === keyMenu.value);
  values.value = control ? usualValues(control).join(", ") : "";
}

export async function sweep(plan: SweepPlan) {
  if (![...keyMenu.options].some((option) => option.value === plan.key)) keyMenu.add(new Option(plan.key));
  keyMenu.value = plan.key;
  values.value = plan.values.join(", ");
  seeds.valueAsNumber = plan.seeds;
  work?.end();
  const own = (work = new Work("Sweeping", () => fill(result)));
  const width = inPoints(result.clientWidth);
  fill(result, h("p", { className: "nothing" }, `Running the study ${plan.values.length * plan.seeds} times…`));
  const settings = session.settings;
  for (const control of session.controls) {
    if (plan.key === "similarity" && control.ofPlugin) delete settings.values[control.key];
  }
  try {
    const swept = await call("sweep", { ...plan, settings, width, height: Math.max(width * 0.62, 220) }, own);
    fill(result, figure(swept.figure, "The score at each value"), ...(swept.notes ?? []).map((note) => muted(note)),
      row(download("Download the table", "sweep.csv", swept.table!), download("Download the figure", "sweep.svg", swept.figure)), commandLine(swept.command));
  } catch (error) {
    if (!own.signal.aborted) fill(result, h("p", { className: "error" }, problemOf(error).message));
  } finally {
    own.end();
  }
}

function offerKeys() {
  const chosen = keyMenu.value;
  const keys = sweepable().map(({ key }) => key);
  if (keys.length === 0) return;
  offer(keyMenu, sweepable().map(({ key, name, title }) => [key, title ?? name]), keys.includes(chosen) ? chosen : keys[0]);
  if (keyMenu.value !== chosen) suggest();
}

export function startSweep() {
  const start = () => sweep({ key: keyMenu.value, values: values.value.split(",").map((value) => value.trim()).filter(Boolean), seeds: seeds.valueAsNumber || 1 });
  values.onkeydown = (event) => event.key === "Enter" ? start() : undefined;
  fill(byId("sweep"), h("section", {},
    muted("One run can be lucky. A sweep repeats the study at several values of one control, and shows the range over seeds."),
    field("Vary", keyMenu), field("Values", values), row(field("Seeds", seeds), button("Sweep", start, { id: "start-sweep", className: "primary" }))), result);
  on(["opened"], () => {
    fill(result);
    keyMenu.value = "";
  });
  on(["explored"], offerKeys);
}
