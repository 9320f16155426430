import { ode } from "simkern";

// Each patient gets one dose of a drug. Whose tumour shrinks?
/** @type {import("simkern").Study} */
export default {
  model: ode({
    states: { drug: "dose", tumour: 1 },
    params: { kill: 0.3 }, // the other names differ from patient to patient
    rates: { drug: "-clear * drug", tumour: "(grow - hidden * kill * drug) * tumour" },
    time: [0, 15],
  }),
  samples: 30,
  trials: 20,

  // SIM0 stands in for the clinic: it makes up patients, and what became of them.
  sim0: {
    set: {
      dose: "$uniform(0.5, 3, name='dose')$",
      clear: "$uniform(0.15, 0.6, name='clear')$",
      grow: "$uniform(0.04, 0.16, name='grow')$",
      hidden: "$lognormal(0, 0.1, name='hidden')$",
    },
    outcome: (run) => (run.end.tumour < 1 ? "shrinks" : "grows"),
  },
  // Nobody has measured how well the drug suits each patient, so no prediction can be perfect.
  features: { hidden: { ignore: true } },

  // SIM1 is what we know, and we know the rates only to within about 20%.
  sim1: {
    set: {
      clear: "clear * $lognormal(0, 0.2)$",
      kill: "kill * $lognormal(0, 0.2)$",
      hidden: 1,
    },
    observe: ["tumour"],
    times: 16,
  },
  similarity: "trajectory",
};
