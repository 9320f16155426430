// Compares how long two cells spend at each level, and ignores when. So two cells
// that oscillate alike are alike, even if one is high whenever the other is low.

/** @param {readonly number[]} curve */
const sorted = (curve) => [...curve].sort((x, y) => x - y);

/** @type {import("simkern").Similarity} */
export default function levels(a, b) {
  const x = sorted(a.curves[0]);
  const y = sorted(b.curves[0]);
  const squares = x.map((level, k) => ((level - y[k]) / a.scales[0]) ** 2);
  return Math.exp(-squares.reduce((sum, square) => sum + square) / x.length);
}
