import { ode } from "simkern";

// Drug levels in patients who take tablets, from NONMEM-style event records. These records are simulated.
// Real ones are pheno_sd (phenobarbital in infants) and warfarin, in the R package nlmixr2data.
/** @type {import("simkern").Study} */
export default {
  // The records give the doses, which go to the first state. WT (weight) and CRCL (the kidneys' clearance) are columns.
  model: ode({
    states: { gut: 0, blood: 0 },
    params: { absorb: 1, clearance: 3, volume: 0.5 },
    let: { level: "blood / (volume * WT)" },
    rates: { gut: "-absorb * gut", blood: "absorb * gut - clearance * CRCL / 100 * level" },
  }),
  trials: 50,
  sim1: {
    scaleRates: "$lognormal(0, 0.4)$",
    predict: "level", // what DV measures
  },
};
