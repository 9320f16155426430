import { ode } from "simkern";

/** @type {import("simkern").Study} */
export default {
  // A rough model: a drug is cleared while it kills a growing tumour.
  model: ode({
    states: { drug: "dose", tumour: 1 }, // initial values
    params: { dose: 1, clear: 0.3, grow: 0.1, kill: 0.4 },
    rates: { drug: "-clear * drug", tumour: "grow * tumour - kill * drug * tumour" },
    time: [0, 20],
  }),
  samples: 60,
  trials: 20,

  // SIM0 makes up samples: each $...$ token is a feature. With a table of your own,
  // delete sim0, name the columns after inputs, and run with --data.
  sim0: {
    set: {
      dose: "$uniform(0.5, 2, name='dose')$",
      clear: "$lognormal(-1.2, 0.3, name='clear')$",
      grow: "$gauss(0.1, 0.02, name='grow')$",
      kill: "$uniform(0.2, 0.6, name='kill')$",
    },
    outcome: (run) => (run.end.tumour < 1.5 ? "responds" : "grows"),
  },

  // SIM1 says what is uncertain. Each token is drawn once a trial, for all samples alike.
  sim1: {
    set: { clear: "clear * $lognormal(0, 0.2)$", kill: "kill * $lognormal(0, 0.2)$" },
    observe: ["tumour"],
    times: 10,
  },

  // "trajectory", "match", a name from `simkern list`, or your own (a, b) => number.
  similarity: "trajectory",
};
