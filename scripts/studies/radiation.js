// A cell is irradiated. Does it die, stop dividing, or carry on? (Deist et al. 2019)
import { models } from "simkern";

// SIM0 draws these inputs for each cell. An empty law is a normal one with a 10% spread.
const columns = {
  arf_ok: "boolean(0.5)", cap_bind: "", ready_rate: "uniform(0.002, 0.5)", fix_rate: "uniform(0.001, 0.02)",
  atm_p53_K: "", wip1_p53_K: "", mdm2_export: "", time_scale: "uniform(15, 150)",
  bcl2_make: "", bcl2_K: "", bclxl_make: "", bclxl_K: "", fasl_make: "", fasl_K: "", fasl_decay: "",
  bax_make: "", bax_decay: "", bcl2_gain: "", bcl2_slope: "", bclxl_gain: "", bclxl_slope: "",
  apaf1_make: "", apop_fasl: "", apop_apsome: "", apop_decay: "", p21_make: "", p21_K: "", p21_decay: "",
  cdk2_make: "", cdk2_inhib: "", cdk2_inhib_K: "", cdk2_decay: "", rb_ok: "boolean(0.3)", myc: "uniform(0.5, 3)",
};

const mutations = {
  mut_p53: "uniform(0, 1)",
  mut_bax: "boolean(0.2)", mut_apaf1: "boolean(0.2)", mut_siah: "boolean(0.2)", mut_reprimo: "boolean(0.2)",
};

/** @type {Record<string, { laws: Record<string, string>, classes: string[], focus: string, outcome: import("simkern").Outcome }>} */
const variants = {
  published: {
    laws: columns,
    classes: ["arrest", "cycling", "apoptosis", "other"],
    focus: "Cycling",
    outcome: (run) => (run.peak.Apop >= 0.8 ? 3 : run.peak.Arrest >= 0.55 ? 1 : run.end.Cycling >= 0.7 ? 2 : 4),
  },
  supplement: {
    laws: { ...columns, ...mutations },
    classes: ["apoptosis", "repaired and cycling", "mitotic catastrophe", "quiescence"],
    focus: "Fixed",
    outcome: (run) => (run.end.Apop >= 0.8 ? 1 : run.end.Arrest >= 0.5 ? 4 : run.end.Fixed > 0.9 ? 2 : 3),
  },
};

/**
 * @param {{ variant?: "published" | "supplement", kernel?: "focused" | "broad" }} options
 * @returns {import("simkern").Study}
 */
export default function radiation({ variant = "published", kernel = "focused" }) {
  const model = models.radiation({ variant });
  const { laws, classes, focus, outcome } = variants[variant];
  const names = Object.keys(model.inputs);
  const isState = (/** @type {string} */ name) => name[0] < "a"; // states have capitals
  const shifted = names.filter((name) => !isState(name) && !laws[name] && name !== "wip1_p53_rate");
  const states = [...new Set([...names.filter(isState), "Arrest", "Cycling"])];
  return {
    summary: "An irradiated cell: DNA repair, p53, apoptosis and arrest, in 29 ODEs",
    options: { variant: ["published", "supplement"], kernel: ["focused", "broad"] },
    model,
    samples: 1000,
    trials: 20,
    sim0: {
      set: tabulate(Object.keys(laws), (name) => `$${laws[name] || model.inputs[name]}, name=${name}$`),
      outcome,
    },
    sim1: {
      // Every cell gets the same shift in a trial.
      set: tabulate(shifted, (name) => `${name} + $gauss(0, ${0.1 * model.inputs[name]})$`),
      observe: kernel === "broad"
        ? tabulate(states, (name) => `max(${name}, 0)`)
        : { [focus]: `clamp(${focus}, 0, 1)`, Arrest: "clamp(Arrest, 0, 1)", Apop: "Apop" },
      times: 10,
    },
    similarity: "trajectory",
    classes,
    features: tabulate(Object.keys(laws).filter((name) => laws[name].startsWith("boolean")), () => ({ categorical: true })),
    shares: [0.05, 0.1, 0.25, 0.5, 1],
  };
}

/**
 * @template T
 * @param {string[]} names
 * @param {(name: string) => T} valueOf
 */
function tabulate(names, valueOf) {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}
