// Pearson's correlation of two curves over time, averaged over entities.
// It asks whether they rise and fall together, whatever their levels and units.
// Two flat curves are alike (1), and a flat curve is unlike any other (0).

/** @param {readonly number[]} curve */
const mean = (curve) => curve.reduce((sum, level) => sum + level) / curve.length;

/** @type {import("simkern").Similarity} */
export default function correlation(a, b) {
  if (a.curves.length === 0) throw new Error("correlation compares curves; add sim1.observe");
  let total = 0;
  a.curves.forEach((x, e) => {
    const y = b.curves[e], meanX = mean(x), meanY = mean(y);
    let xy = 0, xx = 0, yy = 0;
    for (let k = 0; k < x.length; k++) {
      const u = x[k] - meanX, v = y[k] - meanY;
      xy += u * v;
      xx += u * u;
      yy += v * v;
    }
    // A curve is flat if it moves by no more than rounding noise.
    const flatX = xx <= x.length * 1e-16 * (meanX ** 2 + a.scales[e] ** 2);
    const flatY = yy <= y.length * 1e-16 * (meanY ** 2 + b.scales[e] ** 2);
    if (flatX && flatY) total += 1;
    else if (!flatX && !flatY) total += xy / Math.sqrt(xx * yy);
  });
  return total / a.curves.length;
}
