import { ode } from "simkern";

// Each patient gets one dose of a drug. Whose tumour shrinks?
/** @type {import("simkern").Study} */
export default {
  model: ode({
    states: { drug: "dose", tumour: "size" },
    params: { dose: 1, size: 1, clear: 0.3, grow: 0.1, kill: 0.4 },
    rates: { drug: "-clear * drug", tumour: "(grow - kill * drug) * tumour" },
    time: [0, 20],
  }),
  samples: 50,
  trials: 20,

  // SIM0 stands in for the clinic: it makes up patients, and what became of them.
  sim0: {
    set: {
      dose: "$uniform(0.5, 3, name='dose')$",
      size: "$lognormal(0, 0.5, name='size')$",
      clear: "$lognormal(-1.2, 0.5, name='clear')$",
      grow: "$uniform(0.02, 0.2, name='grow')$",
      kill: "$uniform(0.1, 0.7, name='kill')$",
    },
    outcome: (run) => (run.end.tumour < 1 ? "responds" : "grows"),
  },

  // SIM1 is what we know, and we know the rates only to within about 20%.
  sim1: {
    set: {
      clear: "clear * $lognormal(0, 0.2)$",
      grow: "grow * $lognormal(0, 0.2)$",
      kill: "kill * $lognormal(0, 0.2)$",
    },
    observe: ["tumour"],
    times: 10,
  },
  similarity: "trajectory",
};
