// What the user has chosen, which the browser stores, and what the server last said of it.
import { call, type Control, type Data, type Description, type Explored, type Home, type Lesson, type Problem, type Settings, type Values, type Verdict, type WatchedFile } from "./api";

/** This starts the key of the control that holds a gene. */
export const clampKey = "set:clamp.";

export interface Choices {
  values: Values;
  data: Data;
  pin?: Settings;
  /** The ids of one sample, or of a pair. */
  picked: string[];
  entity: string;
  tab: string;
  /** The file in the editor. */
  file: string;
  step: number;
}

/** An edit that is not yet saved, with the stamp that its file had when it began. */
export interface Draft { text: string; stamp: string }

export interface Result extends Explored {
  settings: Settings;
  verdict?: Verdict;
}

/** One study, for as long as it is open. */
export class Session {
  chosen: Choices;
  description?: Description;
  inputs: Control[] = [];
  files: WatchedFile[] = [];
  command = "";
  problem?: Problem;
  /** latest may have failed. shown is the last that did not. */
  latest?: Result;
  shown?: Result;
  pinned?: Result;

  constructor(readonly study: string, readonly lesson?: Lesson) {
    this.chosen = { values: {}, data: {}, picked: [], entity: "", tab: "controls", file: study, step: -1, ...stored<Choices>(this.key) };
  }

  private get key() {
    return `${this.lesson ? "lesson" : "study"}:${this.study}`;
  }

  choose(changes: Partial<Choices>) {
    Object.assign(this.chosen, changes);
    store(this.key, this.chosen);
  }

  get controls(): Control[] {
    const known = [...(this.description?.controls ?? []), ...this.inputs];
    // A gene can be clicked even if a column sets it, and an edit can take away a control that was changed.
    const others = Object.keys(this.chosen.values).filter((key) => !known.some((control) => control.key === key));
    return [...known, ...others.map((key) => ({ key, name: key.replace(/^\w+:/, ""), value: key.startsWith(clampKey) ? "-1" : "" }))];
  }

  /** The results on the screen, from left to right. */
  get results(): Result[] {
    return [this.shown && this.pinned, this.shown].filter((result) => result !== undefined);
  }

  get settings(): Settings {
    const texts = Object.entries(drafts()).map(([name, draft]) => [name, draft.text]);
    return structuredClone({ study: this.study, values: this.chosen.values, data: this.chosen.data, drafts: Object.fromEntries(texts) });
  }

  /** A file's name as seen from the study. */
  shorten(name: string): string {
    const folder = this.study.slice(0, this.study.lastIndexOf("/") + 1);
    return name.startsWith(folder) ? name.slice(folder.length) : name;
  }

  textOf(name: string): string | undefined {
    return drafts()[name]?.text ?? this.files.find((file) => file.name === name)?.text;
  }
}

export let home: Home;
export let session: Session;

export async function readHome() {
  home = await call("home", {});
}

export function begin(next: Session) {
  session = next;
}

/** What the model's file calls an input or an entity. */
export function titleOf(name: string): string {
  const titles = session.shown?.titles ?? {};
  return Object.hasOwn(titles, name) ? titles[name] : name;
}

export function drafts(): Record<string, Draft> {
  return stored("drafts") ?? {};
}

export function setDraft(name: string, draft: Draft | undefined) {
  store("drafts", { ...drafts(), [name]: draft });
}

function stored<Value>(key: string): Value | undefined {
  return JSON.parse(localStorage.getItem(`${home.folder}:${key}`) ?? "null") ?? undefined;
}

function store(key: string, value: object) {
  localStorage.setItem(`${home.folder}:${key}`, JSON.stringify(value));
}

/**
 * opened: a session began. changed: the settings did. outlined: the study was read.
 * explored: it was simulated, or failed. learned: a verdict came. tab: another tool is in view.
 */
type Happening = "opened" | "changed" | "outlined" | "explored" | "learned" | "tab";

const happenings = new EventTarget();

export function on(names: Happening[], listener: () => void) {
  for (const name of names) happenings.addEventListener(name, listener);
}

export function announce(name: Happening) {
  happenings.dispatchEvent(new Event(name));
}

export function change(changes: Partial<Choices>) {
  session.choose(changes);
  announce("changed");
}

/** Sets a control, or with no value gives it back the study's own. */
export function setValue(key: string, value?: string) {
  const values = { ...session.chosen.values, [key]: value ?? "" };
  if (!value || value === session.controls.find((control) => control.key === key)?.value) delete values[key];
  for (const control of session.controls) {
    if (key === "similarity" && control.ofPlugin) delete values[control.key];
  }
  change({ values });
}
