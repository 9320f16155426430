import { netflow } from "simkern";

// One unit flows through a network by the cheapest route. Which exit does it take?
const model = netflow.layered({ layers: [3, 4, 4, 3], probability: 0.7, cost: [0.5, 1], seed: 6 });
const costs = Object.keys(model.inputs);

// Samples differ in the costs of every third arc. We know the other costs only roughly.
const measured = costs.filter((_, index) => index % 3 === 0);
const guessed = costs.filter((name) => !measured.includes(name));

/**
 * @param {{ noise?: number }} options
 * @returns {import("simkern").Study}
 */
export default function study({ noise = 0.05 }) {
  return {
    model,
    samples: 60,
    trials: 10,
    sim0: { set: Object.fromEntries(measured.map((name) => [name, `$uniform(0, 1.5, name='${name}')$`])) },
    sim1: { set: Object.fromEntries(guessed.map((name) => [name, `${name} * $lognormal(0, ${noise})$`])) },
    similarity: "match",
    classes: ["exit 1", "exit 2", "exit 3"],
  };
}
