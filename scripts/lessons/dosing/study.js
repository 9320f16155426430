import { ode } from "simkern";

// Patients take a tablet every 12 hours. What is the level in their blood after three days?
/** @type {import("simkern").Study} */
export default {
  model: ode({
    states: { gut: 0, blood: 0 },
    params: { interval: 12, absorb: 1, clearance: 3, volume: 0.5 }, // the other names differ from patient to patient
    let: { level: "blood / (volume * weight)" },
    rates: { gut: "-absorb * gut", blood: "absorb * gut - hidden * kidneys * clearance * level" },
    doses: [{ to: "gut", amount: "dose", at: 0, every: "interval" }],
    time: [0, 71],
  }),
  samples: 24,
  trials: 20,
  sim0: {
    set: {
      dose: "$discrete(50, 100, 200, name='dose')$",
      weight: "$uniform(45, 110, name='weight')$",
      kidneys: "$uniform(0.3, 1.3, name='kidneys')$",
      hidden: "$lognormal(0, 0.08, name='hidden')$",
    },
    outcome: (run) => run.end.level,
  },
  // Patients also differ in ways that nobody has measured.
  features: { hidden: { ignore: true } },
  task: "regress",
  sim1: {
    set: { clearance: "clearance * $lognormal(0, 0.2)$", volume: "volume * $lognormal(0, 0.2)$", hidden: 1 },
    observe: ["level"],
    times: 72,
    predict: "level", // the model's own answer
  },
  similarity: "trajectory",
};
