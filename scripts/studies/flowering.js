// On which day does an Arabidopsis plant flower? (Valentim et al. 2015; Deist et al. 2019)
import { models } from "simkern";

// The constants that differ from plant to plant, in the order of the published table.
const constants = [
  "K_agl_soc", "K_soc_agl", "K_soc_soc", "K_soc_ft", "K_soc_fd", "K_soc_svp", "K_soc_flc",
  "K_lfy_agl", "K_lfy_soc", "K_lfy_ap1", "K_ap1_lfy", "K_ap1_ft", "K_ap1_fd",
  "b_agl_soc", "b_soc_agl", "b_soc_soc", "b_soc_ft", "b_lfy_agl", "b_lfy_soc", "b_lfy_ap1",
  "b_ap1_lfy", "b_ap1_ft", "b_ap1_fd", "d_agl", "d_soc", "d_lfy", "d_ap1",
  "K_fd_lfy", "b_fd_lfy", "d_fd", "K_ft_svp", "K_ft_flc", "b_ft", "d_ft",
];

/**
 * @param {{ mutants?: "published" | "held", noise?: "nominal" | "better" | "worse" | "biased" }} options
 * @returns {import("simkern").Study}
 */
export default function flowering({ mutants = "published", noise = "nominal" }) {
  const model = models.flowering({ mutants });
  const spread = noise === "better" ? 0.1 : noise === "worse" ? 0.4 : 0.2;
  const mean = (/** @type {number} */ index) => (noise !== "biased" ? 1 : index % 2 === 0 ? 1.5 : 0.5);
  return {
    summary: "The flowering day of Arabidopsis and 19 mutants, in 6 ODEs",
    options: { mutants: ["published", "held"], noise: ["nominal", "better", "worse", "biased"] },
    model,
    samples: 500,
    trials: 10,
    sim0: {
      set: {
        mutated: "$boolean(0.5, name='mutated')$",
        mutant: `$discrete(${Array.from({ length: 19 }, (_, index) => index + 1)}, name='mutant')$`,
        ...Object.fromEntries(constants.map((name) => [name, `$${model.inputs[name]}, name=${name}$`])),
      },
      measure: { flowers: "crossing(AP1, 2.28)" },
      outcome: (run) => run.flowers,
    },
    sim1: {
      // Every plant gets the same factor in a trial. One below 0 is drawn again.
      set: Object.fromEntries(constants.map((name, index) => [name, `${name} * $gauss(${mean(index)}, ${spread}, min=0)$`])),
      observe: ["AGL24", "SOC1", "LFY", "AP1", "FT", "FD"],
      times: 8,
    },
    similarity: "trajectory",
    task: "regress",
    // Learners see one feature for the mutation, which is 0 where there is none.
    features: { mutated: { ignore: true }, mutant: { from: "mutated * mutant", categorical: true } },
    shares: [0.05, 0.1, 0.3, 0.6, 1],
  };
}
