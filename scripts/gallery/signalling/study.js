import { boolnet } from "simkern";

// Phosphorylation under ligands and inhibitors, from a graph of who activates or inhibits whom. The table is simulated,
// from rules that use only some of these edges. A real graph and table, for liver cells, are LiverPKNDREAM.sif and
// LiverDataDREAMMIDAS.csv in the R package CellNOptR (github.com/saezlab/CellNOptR).
/** @type {import("simkern").Study} */
export default {
  // Each trial draws a network, and drops each edge with this chance.
  model: boolnet("pathway.sif", { vary: { edges: 0.2 } }),
  trials: 200,
  task: "regress",
  sim1: {
    // A clamp holds its node at a level, and -1 leaves it free.
    set: {
      egf: "feature('TR:egf')",
      igf: "feature('TR:igf')",
      tnf: "feature('TR:tnf')",
      "clamp.mek": "feature('TR:meki') ? 0 : -1",
      "clamp.pi3k": "feature('TR:pi3ki') ? 0 : -1",
    },
    predict: "entity(readout)", // the node that each sample measures
  },
};
