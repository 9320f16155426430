import { ode } from "simkern";

// The day on which trees come into leaf, from a series of temperatures for each plot. Plots and weather are simulated.
// Real ones, from the PhenoCam Network, are phenocam_DB in the R package phenor (github.com/bluegreen-labs/phenor).
/** @type {import("simkern").Study} */
export default {
  // Warmth above a base adds up, and the leaves come when there is enough of it.
  model: ode({
    states: { warmth: 0 },
    params: { base: 5, need: 200 },
    rates: { warmth: "max(temperature - base, 0)" },
    time: [0, 180],
  }),
  series: { temperature: "linear" },
  group: "site", // a score is then what a new site would get
  trials: 30,
  task: "regress",
  sim1: {
    set: { base: "base + $gauss(0, 2)$", need: "need * $lognormal(0, 0.3)$" },
    measure: { leaves: "crossing(warmth, need)" },
    predict: "leaves",
  },
};
