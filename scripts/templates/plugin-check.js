// Made-up responses on which `simkern check` tries a plugin that comes without a study.
const times = Array.from({ length: 10 }, (_, k) => k);

/** @type {import("simkern").Study} */
export default {
  model: ({ size, rate, silent }) => ({
    curves: {
      falling: times.map((t) => size * Math.exp(-rate * t)),
      rising: times.map((t) => size * (1 - Math.exp(-rate * t))),
      sometimesFlat: times.map((t) => (silent ? 0 : size + Math.sin(rate * t))),
    },
    times,
    outcome: Math.round(size),
  }),
  sim0: {
    set: { size: "$uniform(1, 5, name='size')$", rate: "$uniform(0.1, 1, name='rate')$", silent: "$boolean(0.7, name='silent')$" },
  },
  sim1: { set: { rate: "rate * $lognormal(0, 0.2)$" } },
};
