// The cosine of the angle between two curves, averaged over entities.
// It compares shapes and ignores heights, so units do not matter.
// Two curves that stay at zero are alike (1), and such a curve is unlike any other (0).

/** @type {import("simkern").Similarity} */
export default function cosine(a, b) {
  if (a.curves.length === 0) throw new Error("cosine compares curves; add sim1.observe");
  let total = 0;
  a.curves.forEach((x, e) => {
    const y = b.curves[e];
    let xy = 0, xx = 0, yy = 0;
    for (let k = 0; k < x.length; k++) {
      xy += x[k] * y[k];
      xx += x[k] * x[k];
      yy += y[k] * y[k];
    }
    // Far below the entity's usual size there is only rounding noise.
    const noise = x.length * (1e-8 * a.scales[e]) ** 2;
    if (xx > noise && yy > noise) total += xy / Math.sqrt(xx * yy);
    else if (xx <= noise && yy <= noise) total += 1;
  });
  return total / a.curves.length;
}
