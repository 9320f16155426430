import { ode } from "simkern";
import levels from "./levels.js";

// How high are a cell's pulses? Cells pulse out of step with each other, which misleads a similarity that compares
// them time by time. Run this, then add --similarity trajectory, and compare the scores "from the kernel alone".
// The verdict is another matter: these outcomes have no noise, so the features alone predict them as well.
// sim0 simulates the cells. A real oscillator with its measurements is Elowitz_Nature2000, at
// github.com/Benchmarking-Initiative/Benchmark-Models-PEtab.
/** @type {import("simkern").Study} */
export default {
  // The Brusselator, which oscillates if feedback is above 1 + supply².
  model: ode({
    states: { signal: 1, store: 1 },
    params: { supply: 1, feedback: 2, speed: 1 },
    rates: {
      signal: "speed * (supply - (feedback + 1) * signal + signal ^ 2 * store)",
      store: "speed * (feedback * signal - signal ^ 2 * store)",
    },
    time: [0, 60],
  }),
  samples: 60,
  trials: 5,
  task: "regress",
  sim0: {
    set: {
      signal: "$uniform(0.5, 2, name='signal')$",
      supply: "$uniform(0.8, 1.2, name='supply')$",
      feedback: "$uniform(2, 4, name='feedback')$",
      speed: "$uniform(0.7, 1.4, name='speed')$",
    },
    outcome: (run) => run.peak.signal,
  },
  sim1: {
    set: { feedback: "feedback * $lognormal(0, 0.05)$" },
    observe: ["signal"],
    times: 60,
  },
  similarity: levels,
};
