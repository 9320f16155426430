import { sbml } from "simkern";

// After irradiation p53 comes in pulses. How much of it does each cell have at time 12?
/** @type {import("simkern").Study} */
export default {
  model: sbml("models/p53-pulses.xml", { time: [0, 12] }),
  samples: 30,
  trials: 15,
  sim0: {
    set: {
      ATM: "ATM * $uniform(0.5, 2, name='damage')$",
      k_translate: "k_translate * $lognormal(0, 0.5, name='translation')$",
      Mdm2_decay: "Mdm2_decay * $lognormal(0, 0.4, name='Mdm2 turnover')$",
    },
    outcome: (run) => run.end.p53,
  },
  task: "regress",
  sim1: { scaleRates: "$lognormal(0, 0.05)$", observe: ["p53"], times: 49 },
  similarity: "trajectory",
};
