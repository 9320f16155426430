import { netflow } from "simkern";

// One unit flows through a network by the cheapest route. Which exit does it take?
const model = netflow.layered({ layers: [4, 5, 5, 3], probability: 0.7, cost: [0.5, 1], seed: 3 });
const costs = Object.keys(model.inputs);

// Samples differ in the costs of every fourth arc. We know the other costs only roughly.
const measured = costs.filter((_, index) => index % 4 === 0);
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
  };
}
