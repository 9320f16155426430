// The paper's similarity of curves, with a weight for each entity:
// 1 minus the mean squared gap, as a share of the higher curve's peak.
// With no weights it equals the built-in "trajectory".
//
//   import { weightedTrajectory } from "simkern/plugins/weighted-trajectory";
//   export default weightedTrajectory({ weights: { drug: 0.2 } });

/**
 * @param {{ weights?: Record<string, number> }} settings An entity that is not named weighs 1.
 * @returns {import("simkern").Similarity}
 */
export function weightedTrajectory({ weights = {} } = {}) {
  return (a, b) => {
    if (a.curves.length === 0) throw new Error("this similarity compares curves; add sim1.observe");
    for (const name of Object.keys(weights)) {
      if (!a.entities.includes(name)) throw new Error(`there is a weight for ${name}, which is not observed`);
    }
    const weightOf = a.entities.map((name) => weights[name] ?? 1);
    let distance = 0;
    a.curves.forEach((x, e) => {
      const y = b.curves[e];
      // The floor keeps rounding noise in two flat curves from counting as a difference.
      let peak = 1e-8 * a.scales[e], squares = 0;
      for (let k = 0; k < x.length; k++) {
        peak = Math.max(peak, Math.abs(x[k]), Math.abs(y[k]));
        squares += (x[k] - y[k]) ** 2;
      }
      if (peak > 0) distance += (weightOf[e] * squares) / (peak * peak);
    });
    return 1 - distance / (a.curves.length * a.times.length);
  };
}

export default weightedTrajectory();
