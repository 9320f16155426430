import { ode } from "simkern";

// Each cell sends a pulse of signal. We want to know when it peaks, but cells also differ
// greatly in how much signal they make, which tells us nothing.
/** @type {import("simkern").Study} */
export default {
  model: ode({
    states: { trigger: "amount", signal: 0 },
    params: { amount: 1, on: 0.5, off: 0.5 },
    rates: { trigger: "-on * trigger", signal: "on * trigger - off * signal" },
    time: [0, 12],
  }),
  samples: 40,
  trials: 10,
  sim0: {
    set: {
      amount: "$lognormal(0, 2, name='amount')$",
      on: "$lognormal(-0.7, 0.7, name='on')$",
      off: "$lognormal(-0.7, 0.7, name='off')$",
    },
    // The signal starts to fall when it is lost faster than it is made.
    measure: { peaks: "crossing(off * signal > on * trigger)" },
  },
  task: "regress",
  sim1: {
    set: { on: "on * $lognormal(0, 0.2)$", off: "off * $lognormal(0, 0.2)$" },
    observe: ["signal"],
    times: 25,
  },
  similarity: "trajectory",
};
