import { boolnet } from "simkern";

// A mutation holds its gene on or off. Where there is none, the clamp is -1, which leaves the gene free.
/** @param {string} gene @param {number} level @param {number} chance */
const mutation = (gene, level, chance) => [`clamp.${gene}`, `$bernoulli(${chance}, name='${gene} mutated')$ ? ${level} : -1`];

// A toy network of growth signals. Each cell line has its own mutations. Does it grow, rest or die?
/** @type {import("simkern").Study} */
export default {
  model: boolnet("growth.bnet"),
  samples: 40,
  trials: 20,
  sim0: {
    set: {
      ...Object.fromEntries([
        mutation("RAS", 1, 0.15), mutation("RAF", 1, 0.15), mutation("MEK", 1, 0.15), mutation("FOS", 1, 0.3),
        mutation("PI3K", 1, 0.1), mutation("PTEN", 0, 0.1), mutation("p53", 0, 0.3), mutation("p21", 0, 0.3),
      ]),
      Damage: "$bernoulli(0.6, name='irradiated')$",
    },
    outcome: (run) => (run.attractor.Death[0] ? "dies" : run.attractor.Growth[0] ? "grows" : "rests"),
  },
  // We are not sure that the medium is free of growth factor.
  sim1: { set: { EGF: "$bernoulli(0.15)$" } },
  similarity: "match",
};
