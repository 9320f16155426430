import { ode } from "simkern";

// How dense does a culture of bacteria get? The table is simulated, and so are its new rows.
// Real growth rates of E. coli in many media: github.com/brsynth/amn_release.
/** @type {import("simkern").Study} */
export default {
  // glucose, antibiotic, temperature and strain are columns of the table.
  model: ode({
    states: { cells: 0.01, food: "glucose" },
    params: { fastest: 0.8, harvest: 0.4, halving: 2, resistance: 5 },
    let: {
      warmth: "2 ^ ((temperature - 37) / 10)",
      drug: "antibiotic / (strain == 'resistant' ? resistance : 1)",
      growth: "fastest * warmth * food / (0.2 + food) / (1 + drug / halving)",
    },
    rates: { cells: "growth * cells", food: "-growth * cells / harvest" },
  }),
  trials: 50,
  sim1: {
    scaleRates: "$lognormal(0, 0.3)$", // each parameter may be off by about a third
    at: "hours",
    predict: "cells",
  },
};
