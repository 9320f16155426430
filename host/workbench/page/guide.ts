// A lesson's steps. Each sets the controls, and points at what to look at.
import type { Step } from "./api";
import { button, byId, h, refill } from "./dom";
import { pick, zoom } from "./panels";
import { change, home, on, session } from "./state";
import { sweep } from "./sweep";
import { isTab, openTab } from "./tabs";

/** The rows that the step picks, once there are samples. */
let toPick: number[] | undefined;

function go(index: number) {
  const { steps, data } = session.lesson!;
  const step = steps[index];
  const pin = step.pin && index > 0 ? { study: session.study, values: steps[index - 1].values, data, drafts: {} } : undefined;
  toPick = step.pick;
  zoom();
  change({ step: index, values: { ...step.values }, data, pin, file: step.values.similarity ?? session.study });
  const tab = step.sweep ? "sweep" : step.look ?? "";
  openTab(isTab(tab) ? tab : "controls");
  show();
  byId("screen").scrollTop = byId("panels").scrollTop = 0;
  if (!pin) document.querySelector(".look")?.scrollIntoView({ block: "nearest" });
  if (step.sweep) sweep(step.sweep);
}

function pointAt(step: Step | undefined) {
  for (const card of byId("panels").children) card.classList.toggle("look", card.id === `panel-${step?.look}`);
}

function onward() {
  const { name, steps } = session.lesson!;
  const index = session.chosen.step;
  if (index < steps.length - 1) return button("Next", () => go(index + 1), { id: "next", className: "primary" });
  const following = home.lessons[home.lessons.findIndex((lesson) => lesson.name === name) + 1];
  return button(following ? "Next lesson" : "Bring your own data", () => (location.hash = following ? `lesson=${following.name}` : ""), { id: "next", className: "primary" });
}

function show() {
  const steps = session.lesson?.steps ?? [];
  const index = session.chosen.step;
  byId("guide").hidden = !session.lesson;
  pointAt(steps[index]);
  if (!session.lesson) return;
  refill(byId("guide"),
    h("div", { ariaLive: "polite" }, h("h2", {}, steps[index].title), h("p", {}, steps[index].text)),
    h("nav", { ariaLabel: "Steps" },
      h("span", { className: "dots" }, ...steps.map((step, i) =>
        button(String(i + 1), () => go(i), { id: `step-${i + 1}`, title: step.title, ariaCurrent: i === index ? "step" : null }))),
      onward()));
}

export function startGuide() {
  on(["opened"], () => {
    toPick = undefined;
    const step = session.lesson?.steps[session.chosen.step];
    if (session.lesson && !step) go(0);
    else show();
    if (step?.sweep && session.chosen.tab === "sweep") sweep(step.sweep);
    byId(session.lesson ? "next" : `tab-${session.chosen.tab}`).focus({ preventScroll: true });
  });
  on(["explored"], () => {
    const ids = session.latest?.ids;
    if (!toPick || !ids || JSON.stringify(session.latest?.settings.values) !== JSON.stringify(session.chosen.values)) return;
    pick(toPick.map((row) => ids[row]));
    toPick = undefined;
  });
}
