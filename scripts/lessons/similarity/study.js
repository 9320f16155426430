import { ode } from "simkern";

// Each cell sends a pulse of signal. Does it peak early or late? Cells also differ
// in how much signal they make, which tells us nothing.
/** @type {import("simkern").Study} */
export default {
  model: ode({
    states: { trigger: "amount", signal: 0 },
    rates: { trigger: "-on * trigger", signal: "on * trigger - off * signal" },
    time: [0, 12],
  }),
  samples: 30,
  trials: 10,
  sim0: {
    set: {
      amount: "$uniform(0.2, 3, name='amount')$",
      on: "$lognormal(-0.7, 0.25, name='on')$",
      off: "$lognormal(-0.7, 0.25, name='off')$",
    },
    // The signal starts to fall when it is lost faster than it is made.
    measure: { turn: "crossing(off * signal > on * trigger)" },
    outcome: (run) => (run.turn < 2 ? "early" : "late"),
  },
  sim1: {
    set: { on: "on * $lognormal(0, 0.1)$", off: "off * $lognormal(0, 0.1)$" },
    observe: ["signal"],
    times: 37,
  },
  similarity: "trajectory",
};
