// The server's calls. Each type mirrors the Go type of the same name.

export interface Data {
  tables?: string[];
  series?: string[];
  outcome?: string;
  id?: string;
  group?: string;
  event?: string;
  encoding?: string;
  headerRow?: string;
}

export type Values = Record<string, string>;

export interface Settings {
  study: string;
  values: Values;
  data: Data;
  drafts: Record<string, string>;
}

export interface Problem {
  message: string;
  file?: string;
  line?: number;
  taken?: boolean;
  gone?: boolean;
}

export interface Status { words: string; share: number }
export interface WatchedFile { name: string; stamp: string; text?: string; readOnly?: boolean }
export interface Control { key: string; name: string; title?: string; value: string; choices?: string[]; ofPlugin?: boolean }
export interface Description { summary: string; controls: Control[]; needsTable: boolean }
export interface Outline { files?: WatchedFile[]; command: string; study?: Description }
export interface Remarks { notes?: string[]; printed?: string[] }
export interface Summary { samples: number; labelled: number; trials: number; features?: string[]; task?: string }

export interface Explored extends Remarks {
  id: number;
  problem?: Problem;
  summary?: Summary;
  inputs?: Control[];
  ids?: string[];
  entities?: string[];
  titles?: Record<string, string>;
}

export interface Scores { verdict: string; words: string; measure: string; score: number; notes?: string[] }
export interface Verdict { scores?: Scores; evidence: string; method?: string }
export interface Panel { name: string; width: number; height: number }
export interface Drawn { figures: string[][]; alike: string[]; features: string }
export interface DrawnModel { ways?: string[]; way: string; figure: string }
export interface Column { name: string; holds: string; empty: number; levels?: string[]; binary?: boolean; role: string; reason?: string; sets?: string[] }
export interface Columns { columns?: Column[]; more: number; inputs?: Control[] }
export interface Correction { column: string; change: string; argument?: string; level?: string; number?: number }
export interface Kept extends Remarks { command: string; table?: string; head?: string[][] }
export interface Swept extends Kept { figure: string }
export interface SweepPlan { key: string; values: string[]; seeds: number }
export interface Step { title: string; text: string; look?: string; values: Values; pin?: boolean; pick?: number[]; sweep?: SweepPlan }
export interface Offer { name: string; title: string; promise: string }
export interface Opened { study: string; data: Data; values?: Values }
export interface Lesson extends Opened { name: string; title: string; controls?: string[]; steps: Step[]; newRows?: string }

export interface Home {
  folder: string;
  first?: Opened;
  lessons: Offer[];
  examples: Offer[];
  builtIn: Offer[];
  similarities: string[];
  files: Partial<Record<"study" | "plugin" | "table" | "model", string[]>>;
}

interface Calls {
  home: [object, Home];
  stamps: [string[], Record<string, string>];
  save: [{ name: string; text: string; stamp: string; replace: boolean }, WatchedFile];
  lesson: [string, Lesson];
  example: [string, Opened];
  new: [{ from: string; data: Data }, string];
  plugin: [string, string];
  explore: [Settings, Explored];
  draw: [{ results: { id: number; picked: number[] }[]; panels: Panel[]; entity: string }, Drawn];
  model: [{ id: number; way: string }, DrawnModel];
  learn: [number, Verdict];
  columns: [{ id: number; find: string }, Columns];
  correct: [Correction & { source: string }, string];
  sweep: [SweepPlan & { settings: Settings; width: number; height: number }, Swept];
  run: [{ settings: Settings; out: string; replace: boolean }, Kept];
  predict: [{ run: string; data: Data; out: string; replace: boolean }, Kept];
}

export interface Listener {
  signal?: AbortSignal;
  progress?: (status: Status) => void;
  outline?: (outline: Outline) => void;
}

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof Refusal ? error.problem : { message: error instanceof Error ? error.message : String(error) };
}

export function call<Name extends keyof Calls>(name: Name, question: Calls[Name][0], listener: Listener = {}): Promise<Calls[Name][1]> {
  return post(name, JSON.stringify(question), listener);
}

export function upload(file: File, replace: boolean): Promise<string> {
  return post(`upload?name=${encodeURIComponent(file.name)}${replace ? "&replace" : ""}`, file, {});
}

interface Event<Answer> { progress?: Status; outline?: Outline; answer?: Answer; problem?: Problem }

async function post<Answer>(path: string, body: BodyInit, listener: Listener): Promise<Answer> {
  const response = await fetch(path, { method: "POST", body, signal: listener.signal });
  if (!response.ok) throw new Error(await response.text());
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { done, value } = await reader.read();
    listener.signal?.throwIfAborted();
    if (done) throw new Error("The workbench stopped before it answered.");
    const lines = (rest + value).split("\n");
    rest = lines.pop()!;
    for (const line of lines) {
      const event: Event<Answer> = JSON.parse(line);
      if (event.progress) listener.progress?.(event.progress);
      if (event.outline) listener.outline?.(event.outline);
      if (event.problem) throw new Refusal(event.problem);
      if (event.answer !== undefined) return event.answer;
    }
  }
}
