// Keeps the screen in step with the settings: simulate, draw, learn. Only one round is ever
// open, and an older one is stopped before a newer starts, so no stale answer can arrive.
import { call, problemOf, type Listener, type Outline, type Settings } from "./api";
import { byId, count } from "./dom";
import { paint, paintScore } from "./panels";
import { announce, on, session, type Result } from "./state";
import { sayWhenIdle, Work } from "./status";

/** A round gets this many milliseconds to reach the screen, or a moving slider would show nothing until it stopped. */
const patience = 350;
/** Learning takes every core, so it waits while the browser paints, and while a slider is still moving. */
const pauseBeforeLearning = 80;
const watchEvery = 500;

let round: Work | undefined;
let simulating = false;
let waiting: number | undefined;
/** What the study was last read from. If that is unchanged, as when only the pin is, its result still holds. */
let outlined: { settings?: Settings; source?: string } = {};

function refresh() {
  const left = round && simulating && !round.signal.aborted ? round.started + patience - performance.now() : 0;
  clearTimeout(waiting);
  waiting = setTimeout(restart, Math.max(left, 0));
}

async function restart() {
  clearTimeout(waiting);
  waiting = undefined;
  const earlier = round;
  const work = (round = new Work("Simulating", onCancel));
  earlier?.end();
  byId("resume").hidden = true;
  try {
    await simulate(work);
    if (waiting !== undefined && !work.signal.aborted) return void restart();
    if (!session.problem) await learn(work);
  } catch (error) {
    if (work.signal.aborted) return;
    session.problem = problemOf(error);
    announce("explored");
  } finally {
    work.end();
  }
}

function onCancel() {
  clearTimeout(waiting);
  byId("resume").hidden = false;
  sayWhenIdle("Cancelled");
}

async function explore(settings: Settings, listener: Listener): Promise<Result> {
  return { ...(await call("explore", settings, listener)), settings };
}

async function simulate(work: Work) {
  simulating = true;
  byId("panels").classList.add("stale");
  const settings = session.settings;
  const holds = session.latest?.summary && session.latest.settings === outlined.settings && outlined.source === sourceOf(settings);
  const result = holds ? session.latest! : await explore(settings, { ...work, outline: (outline) => takeOutline(outline, settings) });
  const pin = session.chosen.pin;
  if (pin && pin !== session.pinned?.settings && !result.problem) {
    const pinned = await explore(pin, work);
    session.pinned = pinned.problem ? undefined : pinned;
    if (pinned.problem) session.choose({ pin: undefined });
  }
  if (!session.chosen.pin) session.pinned = undefined;
  session.latest = result;
  session.problem = result.problem;
  if (result.summary) {
    session.shown = result;
    session.inputs = result.inputs ?? [];
  }
  announce("explored");
  sayWhenIdle(result.summary ? `${count(result.summary.samples, "sample")} × ${count(result.summary.trials, "trial")}` : "");
  await paint(result.summary ? undefined : ["model"]);
  work.signal.throwIfAborted();
  byId("panels").classList.toggle("stale", !result.summary);
  simulating = false;
}

function sourceOf(settings: Settings): string {
  return JSON.stringify([settings, session.files.map((file) => file.stamp)]);
}

function takeOutline(outline: Outline, settings: Settings) {
  session.files = outline.files ?? [];
  outlined = { settings, source: sourceOf(settings) };
  session.command = outline.command;
  session.description = outline.study ?? session.description;
  announce("outlined");
}

async function learn(work: Work) {
  work.next("Learning");
  await new Promise((resolve) => setTimeout(resolve, pauseBeforeLearning));
  work.signal.throwIfAborted();
  for (const result of session.results.toReversed()) {
    result.verdict ??= await call("learn", result.id, work);
  }
  announce("learned");
  await paintScore();
}

/** Follows edits that were made in another editor, and notices if the server has gone. */
async function watch() {
  const files = byId("bench").hidden ? [] : session.files.filter((file) => !file.readOnly);
  try {
    const stamps = await call("stamps", files.map((file) => file.name));
    const changed = files.filter((file) => file.stamp !== stamps[file.name]);
    for (const file of changed) file.stamp = stamps[file.name];
    if (changed.length > 0) refresh();
    byId("stopped").hidden = true;
  } catch {
    byId("stopped").hidden = false;
  }
  setTimeout(watch, watchEvery);
}

export function startLive() {
  on(["opened", "changed"], refresh);
  byId("resume").onclick = refresh;
  watch();
}
