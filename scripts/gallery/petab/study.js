import { petab } from "simkern";

// A PEtab problem: a ligand turns a receptor on, which turns a kinase on. Its measurements are simulated.
// Published problems are at github.com/Benchmarking-Initiative/Benchmark-Models-PEtab.
// `simkern run problem.yaml` needs no study, and draws each parameter between its bounds as this one does.
/** @type {import("simkern").Study} */
export default {
  model: petab("problem.yaml"),
  trials: 100,
  task: "regress",
  sim1: {
    set: {
      bind: "10 ^ $uniform(-2, 0)$",
      activate: "10 ^ $uniform(-1, 1)$",
      decay: "10 ^ $uniform(-2, 0)$",
    },
  },
};
