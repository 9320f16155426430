// Dynamic time warping: like "trajectory", but each curve may be stretched in time to
// fit the other, so that a pulse which only comes later still counts as the same pulse.
// Gaps are shares of the higher curve's peak, so units do not matter, and two curves
// that stay at zero are alike. A window limits the stretch, and is quicker:
//
//   simkern run study.js --similarity dtw --option window=5

/**
 * The least sum of squared gaps along any path that pairs the points of x and y in order.
 * @param {readonly number[]} x
 * @param {readonly number[]} y
 * @param {number} window
 */
function warpedSquares(x, y, window) {
  // After turn i, best[j + 1] is the least sum for a path that ends at x[i] and y[j].
  const best = new Float64Array(y.length + 1).fill(Infinity);
  for (let i = 0; i < x.length; i++) {
    const first = Math.max(0, i - window), last = Math.min(y.length - 1, i + window);
    let diagonal = i === 0 ? 0 : best[first], left = Infinity;
    for (let j = first; j <= last; j++) {
      const above = best[j + 1], earlier = above < diagonal ? above : diagonal;
      left = (x[i] - y[j]) ** 2 + (left < earlier ? left : earlier);
      best[j + 1] = left;
      diagonal = above;
    }
  }
  return best[y.length];
}

/**
 * @param {{ window?: number }} settings How many time points a level may be moved by.
 * @returns {import("simkern").Similarity}
 */
export function dtw({ window = Infinity } = {}) {
  if (!(window >= 0) || Math.floor(window) !== window) throw new Error("the window must be a whole number of time points");
  return (a, b) => {
    if (a.curves.length === 0) throw new Error("dtw compares curves; add sim1.observe");
    let distance = 0;
    a.curves.forEach((x, e) => {
      const y = b.curves[e];
      const peak = x.reduce((top, level, k) => Math.max(top, Math.abs(level), Math.abs(y[k])), 1e-8 * a.scales[e]);
      const squares = warpedSquares(x, y, window);
      distance += peak > 0 ? squares / (peak * peak) : 0;
    });
    return 1 - distance / (a.curves.length * a.times.length);
  };
}

export { dtw as withOptions };
export default dtw();
