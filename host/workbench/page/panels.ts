// The six panels. They are drawn by the server at the size that they have on the screen.
import { call, problemOf } from "./api";
import { ask } from "./dialogs";
import { button, byId, figure, fill, h, inPoints, offer, say, select, type Child, type Choice } from "./dom";
import { drawModel, wayMenu } from "./model";
import { mark, rowsAt } from "./picking";
import { captionOf } from "./pin";
import { announce, on, session, titleOf, type Result } from "./state";

interface Card {
  title: string;
  hint: HTMLElement;
  stage: HTMLElement;
}

const cards: Record<string, Card> = {};
const simulated = ["model", "sample", "curves", "kernel", "map"];

const sampleMenu = select([], "", (id) => pick([id, ...session.chosen.picked.slice(1)]), { id: "sample-menu", className: "first", ariaLabel: "Sample" });
const partnerMenu = select([], "", (id) => pick([sampleMenu.value, id]), { id: "partner-menu", className: "second", ariaLabel: "A second sample" });
const entityMenu = select([], "", (entity) => {
  session.choose({ entity });
  paint(["sample", "curves"]);
}, { id: "entity-menu", ariaLabel: "Quantity" });
const features = h("p", { className: "hint features" });
const scoreMenu = select([["score", "scores"], ["learning", "learning curve"], ["predictions", "predictions"]], "score", () => paintScore(), { id: "score-menu", ariaLabel: "Figure" });

function addCard(name: string, title: string, hint: string, ...tools: Child[]) {
  const card = { title, hint: h("p", { className: "hint" }, hint), stage: h("div", { className: "stage" }) };
  cards[name] = card;
  const enlarge = button("", () => zoom(enlarge.ariaPressed === "true" ? undefined : name),
    { id: `zoom-${name}`, className: "quiet zoom", title: "Fill the screen, or go back", ariaLabel: `Enlarge: ${title}`, ariaPressed: "false" });
  byId("panels").append(h("section", { className: "card", id: `panel-${name}`, ariaLabel: title },
    h("header", {}, h("h2", {}, title), ...tools, enlarge), card.stage, card.hint));
}

/** Shows one panel alone, or with no name all of them. */
export function zoom(only?: string) {
  byId("panels").classList.toggle("zoomed", Boolean(only));
  for (const name of Object.keys(cards)) {
    byId(`panel-${name}`).hidden = Boolean(only) && name !== only;
    byId(`zoom-${name}`).ariaPressed = String(name === only);
  }
}

/** The picked samples that a result has, and at least its first. */
function pickedIn(result: Result): number[] {
  const rows = session.chosen.picked.map((id) => result.ids!.indexOf(id)).filter((row) => row >= 0);
  return rows.length > 0 ? rows : [0];
}

export function pick(ids: string[]) {
  session.choose({ picked: [...new Set(ids.filter(Boolean))] });
  arrange();
  showPicks();
  // A figure of many samples leaves some out, until they are picked.
  const lacksOne = (name: string) => slots(name).some((slot) => slot.querySelectorAll(".halo").length < session.chosen.picked.length);
  paint(["sample", ...["curves", "kernel", "map"].filter(lacksOne)]);
}

function showPicks() {
  for (const name of ["curves", "kernel", "map"]) {
    session.results.forEach((result, i) => mark(slots(name)[i], pickedIn(result)));
  }
}

function onClick(event: MouseEvent, side: number) {
  const ids = rowsAt(event.clientX, event.clientY).map((row) => session.results[side].ids![row]);
  if (ids.length > 0) pick(event.shiftKey && ids.length === 1 ? [sampleMenu.value, ...ids] : ids);
}

/** A panel has a slot for each result. */
function slots(name: string): HTMLElement[] {
  const stage = cards[name].stage;
  const wanted = name === "model" ? 1 : Math.max(session.results.length, 1);
  if (stage.children.length !== wanted) {
    fill(stage, ...Array.from({ length: wanted }, (_, side) => h("figure", {},
      h("figcaption"), name === "score" && h("p", { className: "verdict" }),
      h("div", { className: "slot", onclick: (event) => onClick(event, side) }))));
  }
  return [...stage.querySelectorAll<HTMLElement>(".slot")];
}

function arrange() {
  const shown = session.shown;
  byId("panels").classList.toggle("paired", session.results.length === 2);
  byId("panels").classList.toggle("empty", !shown);
  for (const [name, card] of Object.entries(cards)) {
    const paired = slots(name).length === 2;
    card.stage.querySelectorAll("figcaption").forEach((caption, i) => say(caption, paired ? captionOf(session.results[i]) : ""));
  }
  byId("panel-score").classList.toggle("unscored", !shown?.verdict);
  const [ids, entities] = [shown?.ids ?? [], shown?.entities ?? []];
  const [first, second = ""] = shown ? pickedIn(shown).map((row) => ids[row]) : [""];
  offer(sampleMenu, ids, first);
  offer(partnerMenu, [["", "alone"], ...ids.map((id): Choice => [id, `and ${id}`])], second);
  // The most telling quantity may change with a slider, but the figures should not jump to it.
  if (entities.length > 0 && !entities.includes(session.chosen.entity)) {
    session.choose({ entity: entities.find((name) => name !== "predicted") ?? entities[0] }); // which is only a level line
  }
  offer(entityMenu, entities.toSorted().map((name) => [name, titleOf(name)]), session.chosen.entity);
  entityMenu.hidden = entities.length < 2;
  say(cards.curves.hint, entities.length > 0 ? "Each line is a sample, in one trial. Click one." : "Each row is a sample. Click one to pick it.");
  say(cards.sample.hint, entities.length > 0 ? "Each line is a trial, with its own draws." : "How it responded under the trials' draws.");
}

function showVerdicts() {
  arrange();
  cards.score.stage.querySelectorAll<HTMLElement>(".verdict").forEach((element, i) => {
    const verdict = session.results[i].verdict;
    const words = verdict?.scores?.words ?? "There is no verdict yet.";
    element.textContent = session.results.length === 2 ? words.replace(/:.*/, "").replace(" whether the simulation helps", "") : words;
    element.dataset.verdict = verdict?.scores?.verdict ?? "";
  });
  const verdict = session.shown?.verdict;
  const scores = verdict?.scores;
  const explain = () => ask(scores!.words, "", ...[verdict!.evidence, ...(scores!.notes ?? []), verdict!.method].map((words) => h("p", {}, words)));
  fill(cards.score.hint, scores && h("span", {}, verdict.evidence), scores && button("More", explain, { className: "link", id: "evidence" }));
}

async function draw(names: string[]) {
  const results = session.results;
  const drawn = names.filter((name) => name !== "score" || results.every((result) => result.verdict));
  if (drawn.length === 0 || results.length === 0) return;
  const panels = drawn.map((name) => {
    const slot = slots(name).at(-1)!;
    return { name: name === "score" ? scoreMenu.value : name, width: inPoints(slot.clientWidth), height: inPoints(slot.clientHeight) };
  });
  const shown = results.map((result) => ({ id: result.id, picked: pickedIn(result) }));
  const answer = await call("draw", { results: shown, panels, entity: session.chosen.entity });
  if (results.length !== session.results.length || results.some((result, i) => result !== session.results[i])) return;
  drawn.forEach((name, p) => answer.figures[p].forEach((svg, i) => {
    const nothing = name === "score" ? results[i].verdict?.evidence : "All the samples responded alike, so there is nothing to draw.";
    fill(slots(name)[i], svg ? figure(svg, cards[name].title) : h("p", { className: "nothing" }, nothing));
  }));
  say(features, (features.title = answer.features));
  const pair = pickedIn(results.at(-1)!).map((row) => results.at(-1)!.ids![row]);
  say(cards.kernel.hint, pair.length === 2
    ? `${pair[0]} and ${pair[1]} have a similarity of ${answer.alike.filter(Boolean).join(" pinned, and now ")}.`
    : "Darker pairs are more alike. Click one to pick it.");
  showPicks();
}

const due = new Set<string>();
let painting = Promise.resolve();

/** Draws panels, after any that are being drawn. */
export function paint(names = simulated): Promise<void> {
  for (const name of names) due.add(name);
  return (painting = painting.then(async () => {
    const now = [...due].filter((name) => cards[name].stage.offsetParent); // the others are drawn when they appear
    due.clear();
    if (now.length === 0) return;
    await Promise.all([
      now.includes("model") && drawModel(slots("model")[0], cards.model.hint),
      draw(now.filter((name) => name !== "model")),
    ]).catch(recover);
  }));
}

export function paintScore(): Promise<void> {
  return paint(["score"]);
}

function recover(error: unknown) {
  const problem = problemOf(error);
  if (problem.gone) { // another tab has crowded it out
    session.pinned = session.latest = undefined;
    session.shown = session.problem ? undefined : session.shown;
  } else {
    session.problem = problem;
  }
  announce(session.problem ? "explored" : "changed");
}

export function startPanels() {
  addCard("model", "The model", "", wayMenu);
  addCard("sample", "One sample", "", sampleMenu, partnerMenu);
  cards.sample.hint.after(features);
  addCard("curves", "All samples", "", entityMenu);
  addCard("kernel", "The kernel", "");
  addCard("map", "The map", "Alike samples lie close. Shift-click picks a pair.");
  addCard("score", "The score", "", scoreMenu);
  on(["opened"], () => {
    for (const card of Object.values(cards)) fill(card.stage);
    wayMenu.value = "";
    zoom();
  });
  on(["opened", "explored"], arrange);
  on(["learned"], showVerdicts);
  const resized = new ResizeObserver((entries) => paint(Object.keys(cards).filter((name) => entries.some((entry) => entry.target === cards[name].stage))));
  for (const card of Object.values(cards)) resized.observe(card.stage);
}
