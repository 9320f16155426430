// Compares the shapes of two pulses, whatever their heights.

/** @param {readonly number[]} curve */
function scaled(curve) {
  const peak = Math.max(...curve);
  return curve.map((level) => (peak > 0 ? level / peak : 0)); // a flat curve has no peak
}

/** @type {import("simkern").Similarity} */
export default function shape(a, b) {
  const x = scaled(a.curves[0]);
  const y = scaled(b.curves[0]);
  let sum = 0;
  for (let k = 0; k < x.length; k++) {
    sum += (x[k] - y[k]) ** 2;
  }
  return Math.exp((-50 * sum) / x.length); // 1 for the same shape, and near 0 for another
}
