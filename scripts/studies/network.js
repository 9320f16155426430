// One unit crosses a network at least cost. Which of three exits does it take? (Deist et al. 2019)
import { models } from "simkern";

const range = (/** @type {number} */ first, /** @type {number} */ last) =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);

const arcs = range(1, 80);

// SIM0 draws each of these arcs' costs between 0 and the value given.
/** @type {Record<string, Record<number, number>>} */
const variable = {
  supplement: { 8: 2, 11: 2, 17: 2, 33: 2, 40: 2, 45: 2, 66: 2, 67: 2, 71: 2, 73: 2, 74: 2, 80: 6 },
  published: { 1: 10, 10: 10, 20: 10, 30: 10, 40: 10, 50: 10, 60: 10, 70: 10, 78: 10, 79: 10, 80: 10 },
};

/**
 * The supplement's noise: an arc's cost gets a factor for each group that it is in.
 * @param {number[]} drawn the variable arcs
 * @param {string} noise
 */
function supplementNoise(drawn, noise) {
  const groups = [
    { members: drawn, factor: "$uniform(0.1, 1.9)$" },
    { members: range(5, noise === "less" ? 16 : 39), factor: "$uniform(0.5, 1.5)$" },
    { members: noise === "less" ? [] : [3], factor: "$uniform(9, 10)$" },
  ];
  return arcs.flatMap((arc) => {
    const factors = groups.filter((group) => group.members.includes(arc)).map((group) => group.factor);
    return factors.length ? [[`cost.${arc}`, [`cost[${arc}]`, ...factors].join(" * ")]] : [];
  });
}

/**
 * The noise behind the published kernel, which forgets the fixed costs altogether.
 * @param {number[]} drawn
 */
function publishedNoise(drawn) {
  return arcs.map((arc) => [`cost.${arc}`, drawn.includes(arc) ? `cost[${arc}] * $uniform(0.9, 1.1)$` : "$uniform(0, 1)$"]);
}

/**
 * @param {{ variant?: "supplement" | "published", noise?: "less" | "noisier", response?: "exit" | "flows" }} options
 * @returns {import("simkern").Study}
 */
export default function network({ variant = "supplement", noise = "less", response = "exit" }) {
  const model = models.network({ variant });
  const drawn = Object.keys(variable[variant]).map(Number);
  return {
    summary: "A cheapest route through 80 arcs, by network simplex",
    options: { variant: ["supplement", "published"], noise: ["less", "noisier"], response: ["exit", "flows"] },
    model,
    samples: 500,
    trials: variant === "published" ? 20 : 10,
    sim0: {
      set: Object.fromEntries(drawn.map((arc) => [`cost.${arc}`, `$uniform(0, ${variable[variant][arc]}), name=cost.${arc}$`])),
    },
    sim1: {
      set: Object.fromEntries(variant === "published" && noise === "less" ? publishedNoise(drawn) : supplementNoise(drawn, noise)),
      ...(response === "flows" && { observe: arcs.map((arc) => `flows[${arc}]`) }),
    },
    similarity: response === "flows" ? "trajectory" : "match",
    classes: ["exit 1", "exit 2", "exit 3"],
    shares: [0.04, 0.07, 0.1, 0.13, 0.16],
  };
}
