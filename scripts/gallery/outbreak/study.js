import { reactions } from "simkern";

// How many pupils of a school fall ill? With so few cases at first, chance matters, so each infection is a random event.
// sim0 simulates the schools. Real ones, such as influenza_england_1978_school, are in the R package outbreaks.
/** @type {import("simkern").Study} */
export default {
  model: reactions({
    species: { S: "pupils * (1 - vaccinated)", I: 5, R: 0 },
    params: { pupils: 300, vaccinated: 0, contacts: 10, risk: 0.06, days: 4 },
    reactions: ["S + I -> 2 I : risk * contacts * S * I / pupils", "I -> R : I / days"],
    time: [0, 150],
    stochastic: true,
  }),
  samples: 50,
  trials: 20,
  task: "regress",
  sim0: {
    set: {
      pupils: "$uniform(100, 600, name='pupils')$",
      vaccinated: "$uniform(0, 0.6, name='vaccinated')$",
      contacts: "$uniform(5, 15, name='contacts')$",
      days: "$uniform(3, 6, name='days')$",
    },
    outcome: (run) => run.end.R,
  },
  sim1: {
    set: { risk: "risk * $lognormal(0, 0.3)$" },
    replicates: 5, // each response is the mean of five outbreaks
    predict: "R",
  },
};
