import { boolnet } from "simkern";

// Which cell lines stop growing under a MEK inhibitor? The lines are simulated, from a network much like this one.
// Real profiles and a published model are at github.com/sysbio-curie/PROFILE_BRAF_Model. On such real
// lines a logical model has so far added little to the mutations themselves, so expect less than you see here.
/** @type {import("simkern").Study} */
export default {
  model: boolnet("growth.bnet"),
  trials: 40,
  sim1: {
    // A mutation holds its gene on, or off if the gene is a tumour suppressor.
    genes: { mutated: "mut_*", lost: ["NF1", "PTEN", "RB1"] },
    // In some trials the medium turns the receptor on.
    set: { EGFR: "$bernoulli(0.2)$" },
    conditions: { control: {}, treated: { set: { "clamp.MEK": 0 } } },
    observe: { stopped: "control.Growth - treated.Growth", MEK: "control.MEK", AKT: "control.AKT" },
  },
};
