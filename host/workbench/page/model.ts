// The picture of the model, in which a gene can be clicked off and on.
import { call } from "./api";
import { clampKey } from "./controls";
import { figure, fill, h, inPoints, refill } from "./dom";
import { session, setValue } from "./state";

/** A picture that would shrink below this share of its size scrolls instead. */
const leastScale = 0.55;

function cycle(gene: string) {
  const key = clampKey + gene;
  setValue(key, { "-1": "0", "0": "1" }[session.chosen.values[key] ?? "-1"]);
}

function makeSwitch(part: SVGElement) {
  const gene = part.dataset.gene!;
  const state = { "0": "off", "1": "on" }[session.chosen.values[clampKey + gene] ?? ""] ?? "free";
  Object.assign(part, { id: `gene-${gene}`, tabIndex: 0, role: "button", ariaLabel: `${gene}: ${state}`, onclick: () => cycle(gene) });
  part.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    cycle(gene);
  };
}

function fit(picture: SVGSVGElement, slot: HTMLElement) {
  const { width, height } = picture.viewBox.baseVal;
  const room = Math.min(inPoints(slot.clientWidth - 2) / width, inPoints(slot.clientHeight - 2) / height);
  const scale = Math.min(Math.max(room, leastScale), 1.6);
  picture.style.width = `${(width * scale) / 12}rem`;
  picture.style.height = `${(height * scale) / 12}rem`;
}

let drawn = "";

export async function drawModel(slot: HTMLElement, hint: HTMLElement) {
  const result = session.latest;
  if (!result) return;
  const svg = await call("model", result.id);
  if (result !== session.latest || (!svg && result.problem)) return;
  if (svg !== drawn || !slot.firstChild) {
    drawn = svg;
    show(svg, slot, hint);
  }
  const picture = slot.querySelector("svg");
  if (picture) fit(picture, slot);
}

function show(svg: string, slot: HTMLElement, hint: HTMLElement) {
  hint.textContent = "The rough model, which every trial runs.";
  if (!svg) return void fill(slot, h("p", { className: "nothing" }, "This model is a function. It is under Code."));
  const picture = figure(svg, "The model");
  const genes = [...picture.querySelectorAll<SVGElement>("[data-gene]")];
  genes.forEach(makeSwitch);
  if (genes.length > 0) {
    picture.setAttribute("role", "group");
    hint.textContent = "Click a gene to turn it off, again to hold it on, and again to free it.";
  }
  refill(slot.querySelector(".model") ?? fill(slot, h("div", { className: "model scroll" })).firstElementChild!, picture);
}
