import { ode } from "simkern";

// Three levels that stay between 0 and 1.
export default ({ times = 1000 }) => ({
  model: ode({
    states: { susceptible: 0.99, infected: 0.01, recovered: 0 },
    params: { contact: 0.4, recovery: 0.1 },
    rates: {
      susceptible: "-contact * susceptible * infected",
      infected: "contact * susceptible * infected - recovery * infected",
      recovered: "recovery * infected",
    },
    time: [0, 100],
  }),
  sim0: { set: { contact: "$uniform(0.2, 0.6, name='spread')$" }, outcome: (run) => run.end.recovered },
  sim1: { set: { recovery: "$lognormal(-2.3, 0.2)$" }, observe: ["susceptible", "infected", "recovered"], times },
});
