// A tumour cell starts with some genes on. Does it die, spread, or neither?
// (Deist et al. 2019, on the Boolean network of Cohen et al. 2015)
import { models } from "simkern";

// Each module of the reduced network starts as one of its genes. Its other nodes are
// named as in the full network, so the features set them.
const modules = {
  Ecadh: "CDH1", WNT_pthw: "CTNNB1", ERK_pthw: "ERK", miRNA: "miR200", Notch_pthw: "NICD",
  p63_73: "p63", TGFb_pthw: "TGFbeta", EMTreg: "SNAI2", CCA: "CellCycleArrest", ECMicroenv: "ECM",
};

// A trial leaves each of these free (-1), knocks it out (0) or holds it on (1).
const clamps = ["p53", "AKT1", "AKT2", "Notch_pthw", "TGFb_pthw"].map((node) => `clamp.${node}`);

/** @type {import("simkern").Trials<Record<string, number>>} */
const randomSettings = {
  set: { ...modules, ...Object.fromEntries(clamps.map((clamp) => [clamp, "$discrete(-1, 0, 1)$"])) },
};

/** @type {import("simkern").Trials<Record<string, number>>} */
const allSettings = {
  set: modules,
  // The trials count through the settings in base 3.
  draw: (_, trial) =>
    Object.fromEntries(clamps.map((clamp, i) => [clamp, (Math.floor((trial - 1) / 3 ** (clamps.length - 1 - i)) % 3) - 1])),
  perturb: (_, drawn) => drawn,
};

/**
 * @param {{ settings?: "random" | "all" }} options
 * @returns {import("simkern").Study}
 */
export default function boolean({ settings = "random" }) {
  const model = models.cohen();
  const genes = Object.keys(model.inputs).filter((name) => !name.startsWith("clamp."));
  return {
    summary: "Tumour invasion: a Boolean network of 32 genes, judged through its reduction to 20",
    options: { settings: ["random", "all"] },
    model,
    samples: 1000,
    trials: settings === "all" ? 3 ** clamps.length : 100,
    exhaustive: settings === "all",
    sim0: { set: Object.fromEntries(genes.map((gene) => [gene, `$boolean(0.5), name=${gene}$`])) },
    sim1: { model: models.cohen({ variant: "reduced" }), ...(settings === "all" ? allSettings : randomSettings) },
    similarity: "match",
    classes: ["other", "apoptosis", "metastasis"],
    shares: [0.025, 0.05, 0.1, 0.2, 1],
  };
}
