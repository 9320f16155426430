// Types for simkern's study files and plugins. Keep this file beside a study, and an
// editor will complete and check it.

declare module "simkern" {
  /** A number, or arithmetic over names and `$gauss(1, 0.1)$` tokens. */
  export type Formula = number | string;

  export interface Model {
    /** Each input's nominal value: parameters and initial values; `GENE` and `clamp.GENE`; `cost.ARC`. */
    readonly inputs: Readonly<Record<string, number>>;
  }

  /** A sample's features. A model input that is not a feature can be read too. */
  export type Sample = Readonly<Record<string, number>>;

  /** What a plain function may return as a model. `curves[e][k]` is entity e at time k. */
  export type Result =
    | number
    | string
    | boolean
    | { curves: number[][] | Record<string, number[]>; times?: number[]; outcome?: number | string };

  /** A function that takes `random` is stochastic: each run has its own repeatable draws. */
  export type ModelFunction = (inputs: Sample, random: Random) => Result;

  /** What an outcome function sees. Which parts are there depends on the model. */
  export type Run = {
    /** ODEs: each state and term at the end time. Networks in continuous time: each gene's level then. */
    readonly end: Readonly<Record<string, number>>;
    /** ODEs: each state's and term's largest value. */
    readonly peak: Readonly<Record<string, number>>;
    /** Boolean networks: each gene's 0 or 1 round the cycle. */
    readonly attractor: Readonly<Record<string, readonly number[]>>;
    /** Flow networks: the flow on each arc, counted from 1. */
    readonly flows: readonly number[];
  } & {
    /** `cost` and `exit` of a flow network, and each name in `measure`. */
    readonly [name: string]: number;
  };

  /** Gives a run its class or number. true and false are 1 and 0. */
  export type Outcome = (run: Run) => number | string | boolean;

  /** One run of one sample. */
  export interface Response {
    /** `curves[e][k]` is entity e at time k. */
    readonly curves: readonly (readonly number[])[];
    /** The run's number, or the name of its class. */
    readonly outcome: number | string;
    readonly entities: readonly string[];
    readonly times: readonly number[];
    /** Each entity's size in the nominal run, or 0. */
    readonly scales: readonly number[];
  }

  /** How alike two responses are. It must be finite, and the same either way round. */
  export type Similarity<Compared = Response, Context = void> = (a: Compared, b: Compared, context: Context) => number;

  /** Runs on up to 50 responses. What it returns is the context of `prepare` and of the similarity. */
  export type Setup<Context> = (responses: Response[]) => Context;

  /** Runs once for each response. What it returns is compared in the response's place. */
  export type Prepare<Compared, Context = void> = (response: Response, context: Context) => Compared;

  /** A similarity in parts. A plugin's file exports `setup` and `prepare` by name, and `compare` as its default. */
  export interface Plugin<Compared = Response, Context = void> {
    setup?: Setup<Context>;
    prepare?: Prepare<Compared, Context>;
    compare: Similarity<Compared, Context>;
  }

  /** A default export that takes the values of `--option`. */
  export type PluginWithOptions<Options, Compared = Response, Context = void> = (
    options: Partial<Options>,
  ) => Similarity<Compared, Context> | Plugin<Compared, Context>;

  /** A plugin whose own types are not known: its parts, or its file from `import * as`. */
  type AnyPlugin = { setup?: Setup<unknown>; prepare?: Prepare<unknown, never> } & (
    | { compare: Similarity<never, never> }
    | { default: (...given: never[]) => unknown }
  );

  /** A draw outside the range is made again. */
  export interface Range {
    min?: number;
    max?: number;
  }

  export interface Random {
    /** With no `sd`, it is a tenth of the mean. */
    gauss(mean: number, sd?: number, range?: Range): number;
    uniform(a: number, b: number, range?: Range): number;
    lognormal(m: number, s: number, range?: Range): number;
    laplace(centre: number, scale: number, range?: Range): number;
    gamma(shape: number, scale: number, range?: Range): number;
    binomial(n: number, p: number, range?: Range): number;
    poisson(mean: number, range?: Range): number;
    /** 1 with probability p, else 0. */
    bernoulli(p: number): number;
    /** 0 with probability p, else 1, as in the original SimKern. */
    boolean(p: number): number;
    discrete<T>(values: readonly T[]): T;
    discrete<T>(...values: T[]): T;
  }

  export interface Stage {
    /** A formula for each input to change. A name in it is an input as it stood before this stage, else a feature. */
    set?: Record<string, Formula>;
    /** A factor for every rate constant that `set` leaves out, drawn for each apart. */
    scaleRates?: Formula;
    /** Times to find, as `crossing(x, level)` or `crossing(x < level)`. Each becomes `run.NAME`. */
    measure?: Record<string, string>;
    outcome?: Outcome;
  }

  export interface Trials<Drawn> extends Stage {
    /** Replaces the study's model for the trials. */
    model?: Model | ModelFunction;
    /** Called once a trial. Trials count from 1. */
    draw?(random: Random, trial: number): Drawn;
    /** Gives inputs for one run, after `set`. */
    perturb?(sample: Sample, drawn: Drawn): Record<string, number | boolean>;
    /** States, terms and formulas to record, or names with a formula each. */
    observe?: string[] | Record<string, Formula>;
    /** How many evenly spaced times, both ends included; or the times themselves. */
    times?: number | number[];
    /** Each row's own time, as a formula of the columns; or "steady". */
    at?: Formula;
    /** The model's guess at the outcome, read at that time. `entity(readout)` is what the column `readout` names.
     * "outcome" says that the run's own outcome is that guess. */
    predict?: string;
    /** Inputs under which each run first comes to a steady state. */
    before?: Condition;
    /** A run each, under the same draws. Formulas read `treated.tumour / control.tumour`. */
    conditions?: Record<string, Condition>;
    /** For a stochastic model: each response is the mean of so many runs, or their commonest class. */
    replicates?: number;
    /** For a logical model: columns whose `*` stands for a gene. In `mutated`, 1 holds the gene on, or off if it is in `lost`.
     * In a `clamp`, 0 is off, 1 is on and empty is free. A `level` is the probability that the gene starts on. */
    genes?: { mutated?: string; clamp?: string; level?: string; lost?: string[] };
  }

  export interface Condition {
    /** A name in a formula is an input as `sim1.set` and `perturb` left it, else a feature. */
    set?: Record<string, Formula>;
  }

  export interface Study<Drawn = Record<string, number>> {
    model: Model | ModelFunction;
    summary?: string;
    /** The values that each `--option` may take. */
    options?: Record<string, (string | number | boolean)[]>;
    samples?: number;
    trials?: number;
    /** The trials go through every setting once, so the kernel has no standard error. */
    exhaustive?: boolean;
    /** Makes synthetic samples: each token in `set` is a feature. */
    sim0?: Stage;
    /** The trials: each token in `set` is drawn once a trial. */
    sim1?: Trials<Drawn>;
    /** "match", "trajectory", a built-in plugin's name, weights for the entities, or a function. */
    similarity?: string | { trajectory: { weights?: number[] | Record<string, number> } } | Similarity | AnyPlugin;
    task?: "classify" | "regress";
    /** The names of the classes, in order. */
    classes?: string[];
    /** The training shares for `compare`. */
    shares?: number[];
    /** By a column's name, or a pattern such as "mut_*". `missing` is what an empty cell means. */
    features?: Record<string, { categorical?: boolean; ignore?: boolean; from?: Formula; missing?: number | string }>;
    /** The column that names each row's subject, site or experiment. A group's rows are held out together. */
    group?: string;
    /** The column that says whether the event was seen. The outcome is then its time. */
    event?: string;
    /** How each column of `--series` is read between its points. The default is "step". */
    series?: Record<string, "step" | "linear" | "next">;
    /** For a table of event records. `false` reads such a table as a plain one. */
    records?: false | {
      /** Between two rows, the covariates of the later one hold ("nocb", the default) or those of the earlier one. */
      between?: "nocb" | "locf";
      /** By the state that is dosed. `rate` and `duration` serve the rows whose RATE is -1 and -2. */
      doses?: Record<string, { lag?: Formula; bioavailability?: Formula; rate?: Formula; duration?: Formula }>;
    };
  }

  /** Its formulas are worked out at the start of a run, and may read columns. */
  export interface Dose {
    /** The state that gets it. */
    to: string;
    amount: Formula;
    /** The time of the first dose; by default, the start. */
    at?: Formula;
    /** The time between doses. They go on to the end unless there is a `count`. */
    every?: Formula;
    count?: Formula;
    /** The length of an infusion. */
    over?: Formula;
  }

  /** It sets states or parameters whenever its condition turns true, or a `delay` later. */
  export interface Event {
    when: string;
    set: Record<string, Formula>;
    delay?: Formula;
  }

  export function ode(equations: {
    /** Initial values. */
    states: Record<string, Formula>;
    params?: Record<string, Formula>;
    /** Named terms, in order. */
    let?: Record<string, Formula>;
    /** Each state's derivative. `t` is time, and a name that the model lacks is a column of the table or of the series. */
    rates: Record<string, Formula>;
    /** It may be left out if each row has its own time. */
    time?: number[] | number;
    doses?: Dose[];
    events?: Event[];
  }): Model;

  export function reactions(network: {
    /** Initial amounts. In a stochastic model they are whole numbers. */
    species: Record<string, Formula>;
    params?: Record<string, Formula>;
    /** Named terms, in order. */
    let?: Record<string, Formula>;
    /** "S + I -> 2 I : beta * S * I" has its whole rate after the colon, and "2 A -> B @ k" a mass-action constant. */
    reactions: string[];
    /** It may be left out if each row has its own time. */
    time?: number[] | number;
    /** Reactions are random events, and not differential equations. */
    stochastic?: boolean;
    doses?: Dose[];
    events?: Event[];
  }): Model;

  /** An SBML model. Time runs from 0 to 100 unless `time` says otherwise. */
  export function sbml(path: string, settings?: { time?: number[] | number; stochastic?: boolean; doses?: Dose[]; events?: Event[] }): Model;

  /** A PEtab problem, by its YAML file. Its inputs are the table of parameters, and its samples are the measurements. */
  export function petab(path: string): Model;

  export interface LogicSettings {
    /** "async" changes one gene at a time, in continuous time. It is the default for a .bnd file, and "sync" for any other. */
    update?: "sync" | "async";
    /** With "async": the last time, or `[0, end]`. The default is the .cfg file's `max_time`, or else 100. */
    time?: number | number[];
    /** For a .bnd file: its .cfg files, if there are several or they have another name. */
    config?: string | string[];
    /** For a .sif file: how its edges become the nominal rules. The default is "and_not". */
    rules?: "and_not" | "or_not" | "cellnopt";
    /** For a .sif file: the chance that a trial drops an edge (0.1), or changes a node's gate (0.2) or link operator (0.5). */
    vary?: { edges?: number; gates?: number; links?: number };
  }

  /** A BoolNet, .bnet, SBML-qual, GINsim or MaBoSS file, or a signed graph (.sif), from which each trial draws a network. */
  export function boolnet(path: string, settings?: LogicSettings): Model;

  export const netflow: {
    /** A DIMACS file. `exits` lists arcs, counted from 1; the outcome is the one taken. */
    (path: string, settings?: { exits?: number[] }): Model;
    /** A random layered network. */
    layered(shape: { layers: number[]; probability?: number | number[]; skip?: number; cost?: number[]; seed?: number }): Model;
  };

  /** Another program, run on a filled template. It needs `--allow-external`. */
  export function external(program: {
    template: string;
    /** The program and its arguments. By default the template's name chooses Octave, R or MATLAB. */
    command?: string | string[];
    response?: "int" | "float" | "list";
    /** Seconds for one run. */
    timeout?: number;
    /** Another place to look for the files that the template loads. */
    folder?: string;
  }): Model;

  export const models: {
    radiation(settings?: { variant?: "published" | "supplement" }): Model;
    flowering(settings?: { mutants?: "published" | "held" }): Model;
    cohen(settings?: { variant?: "full" | "reduced" }): Model;
    network(settings?: { variant?: "supplement" | "published" }): Model;
  };
}

/** Prints on standard error. */
declare const console: { log(...values: unknown[]): void };
