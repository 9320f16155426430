// The picture of the model, in which a gene can be clicked off and on.
import { call } from "./api";
import { figure, fill, h, inPoints, offer, refill, select } from "./dom";
import { paint } from "./panels";
import { clampKey, session, setValue, type Result } from "./state";

/** Holds a gene off or, with Shift, on. One that is held is freed. */
function toggle(gene: string, event: MouseEvent | KeyboardEvent) {
  const key = clampKey + gene;
  const level = event.shiftKey ? "1" : "0";
  setValue(key, key in session.chosen.values ? undefined : level);
}

function makeSwitch(part: SVGElement) {
  const gene = part.dataset.gene!;
  const state = { "0": "off", "1": "on" }[session.chosen.values[clampKey + gene] ?? ""] ?? "free";
  Object.assign(part, { id: `gene-${gene}`, tabIndex: 0, role: "button", ariaLabel: `${gene}: ${state}` });
  part.onclick = (event) => toggle(gene, event);
  part.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    toggle(gene, event);
  };
}

/** A dense network is read one gene at a time. */
function dimAllBut(picture: Element, gene: string | undefined) {
  for (const link of picture.querySelectorAll<SVGElement>("[data-from]")) {
    link.classList.toggle("dim", gene !== undefined && link.dataset.from !== gene && link.dataset.to !== gene);
  }
}

function fit(picture: SVGSVGElement, slot: HTMLElement) {
  const { width, height } = picture.viewBox.baseVal;
  const room = Math.min(inPoints(slot.clientWidth - 2) / width, inPoints(slot.clientHeight - 2) / height);
  // A small network still gives an overview. Equations, or an enlarged picture, must be legible, and scroll instead.
  const least = wayMenu.value === "equations" || slot.closest(".zoomed") ? 0.7 : 0;
  const scale = Math.min(Math.max(room, least), slot.closest(".zoomed") ? 2.5 : 1.35);
  picture.style.width = `${(width * scale) / 12}rem`;
  picture.style.height = `${(height * scale) / 12}rem`;
}

export const wayMenu = select([], "", () => paint(["model"]), { id: "way-menu", ariaLabel: "How to draw the model", hidden: true });

/** A large model is slow to lay out, so it is drawn again only if this changes. */
function sourceOf({ settings }: Result): string {
  const values = Object.entries(settings.values).filter(([key]) => /^(option:|set:clamp\.|set:cost\.)/.test(key));
  return JSON.stringify([settings.study, session.files.map((file) => file.stamp), settings.drafts, values, wayMenu.value]);
}

let drawnFrom = "";

export async function drawModel(slot: HTMLElement, hint: HTMLElement) {
  const result = session.latest;
  if (!result) return;
  if (sourceOf(result) !== drawnFrom || !slot.querySelector("svg")) {
    const answer = await call("model", { id: result.id, way: wayMenu.value });
    if (result !== session.latest || (!answer.figure && result.problem && session.shown)) return;
    offer(wayMenu, answer.ways ?? [], answer.way);
    wayMenu.hidden = wayMenu.length < 2;
    drawnFrom = sourceOf(result);
    show(answer.figure, result, slot, hint);
  }
  const picture = slot.querySelector("svg");
  if (picture) fit(picture, slot);
}

function show(svg: string, result: Result, slot: HTMLElement, hint: HTMLElement) {
  hint.textContent = svg && "The rough model, which every trial runs.";
  if (!svg) {
    fill(slot, h("p", { className: "nothing" }, result.problem ? "The figures appear once the study runs." : "This model is a function. It is under Code."));
    return;
  }
  const picture = figure(svg, "The model");
  const genes = [...picture.querySelectorAll<SVGElement>("[data-gene]")];
  for (const part of genes) {
    makeSwitch(part);
    part.onpointerenter = () => dimAllBut(picture, part.dataset.gene);
    part.onpointerleave = () => dimAllBut(picture, undefined);
  }
  if (genes.length > 0) {
    picture.setAttribute("role", "group");
    hint.textContent = "Click a gene to turn it off; with Shift, on.";
  }
  if (!slot.querySelector(".model")) fill(slot, h("div", { className: "model scroll" }));
  refill(slot.firstElementChild!, picture);
}
