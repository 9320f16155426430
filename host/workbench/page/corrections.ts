// Changes to how a column is read, which are written into the study as a draft.
import { call, type Column, type Control, type Correction } from "./api";
import { ask } from "./dialogs";
import { field, h, muted, offer, select, type Choice } from "./dom";
import { edit } from "./editor";
import { announce, session } from "./state";

/** This stands in place of an input for the time at which a row was measured. */
export const timeBinding = "sim1.at";

export async function correct(correction: Correction) {
  const file = session.files.find(({ name }) => name === session.study);
  const source = session.textOf(session.study);
  if (!file || file.readOnly || source === undefined) throw new Error("This change is written into the study's file. Under Code, copy the study first.");
  edit(file, await call("correct", { ...correction, source }));
  announce("changed");
}

function isClamp(input: string): boolean {
  return input.startsWith("clamp.");
}

function waysOf(column: Column, input: string): Choice[] {
  if (input === timeBinding) return [["sets", "is that time, in the model's unit"]];
  const isGene = isClamp(input);
  const marksRows = column.levels !== undefined || column.binary;
  if (isGene && marksRows) return [["off", "turns the gene off"], ["on", "holds the gene on"]];
  if (isGene) return [["sets", "is 0 for off, 1 for on, or −1 for free"]];
  const byValue: Choice[] = column.levels ? [] : [["sets", "is the input's value"], ["multiplies", "multiplies the input"]];
  return marksRows ? [["scales", "multiplies the input by a number"], ["holds", "sets the input to a number"], ...byValue] : byValue;
}

function labelOf({ name, title = name, value }: Control): string {
  if (isClamp(name)) return `${name.slice("clamp.".length)}, the gene`;
  return Number.isFinite(Number(value)) ? `${title} = ${Number(Number(value).toPrecision(4))}` : title;
}

export async function link(column: Column, inputs: Control[]) {
  const genesFirst = inputs.toSorted((a, b) => Number(isClamp(b.name)) - Number(isClamp(a.name)) || labelOf(a).localeCompare(labelOf(b)));
  const words = column.name.toLowerCase().split(/[\s_(]+/);
  const isNamesake = ({ name, title = name }: Control) => words.includes(title.replace("clamp.", "").toLowerCase());
  const choices = genesFirst.map((input): Choice => [input.name, labelOf(input)]);
  if (!column.levels) choices.push([timeBinding, "the time at which a row was measured"]);
  const input = select(choices, (genesFirst.find(isNamesake) ?? genesFirst[0]).name, () => offerWays(), { id: "link-input" });
  const way = select([], "", () => showFields(), { id: "link-way" });
  const level = select(column.levels ?? [["", "1, or yes"]], column.levels?.[0] ?? "", () => {}, { id: "link-level" });
  const number = h("input", { type: "number", step: "any", value: "0.5", id: "link-number" });
  const [levelField, numberField] = [field("Where it is", level), field("The number", number)];
  const offerWays = () => {
    const ways = waysOf(column, input.value);
    offer(way, ways, ways.some(([key]) => key === way.value) ? way.value : ways[0][0]);
    showFields();
  };
  const showFields = () => {
    levelField.hidden = way.value === "sets" || way.value === "multiplies";
    number.required = way.value === "scales" || way.value === "holds";
    numberField.hidden = !number.required;
  };
  offerWays();
  const agreed = await ask(`Link ${column.name} to the model`, "Link", field("Input", input), field("The column", way), levelField, numberField,
    muted("No unit is converted. The link is written into the study, where you can see it under Code."));
  if (!agreed) return;
  const held = { off: 0, on: 1 }[way.value];
  await correct({
    column: column.name, argument: input.value, level: level.value,
    change: held === undefined ? way.value : "holds", number: held ?? (number.valueAsNumber || 0),
  });
}

export async function fillEmpty(column: Column) {
  const value = h("input", { required: true, id: "empty-value" });
  if (await ask(`Empty cells of ${column.name}`, "Fill them", field("stand for", value))) {
    await correct({ column: column.name, change: "missing", argument: value.value.trim() });
  }
}
