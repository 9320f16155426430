// The share of genes on which two attractors of a Boolean model agree.
// Each gene's curve is one number, its mean activity round the cycle, so a gene
// that is on half of the time is halfway between one that is on and one that is off.

/** @type {import("simkern").Similarity} */
export default function hamming(a, b) {
  if (a.curves.length === 0) throw new Error("hamming compares the activities of genes; add sim1.observe");
  let distance = 0;
  a.curves.forEach((x, gene) => {
    x.forEach((activity, k) => {
      const gap = Math.abs(activity - b.curves[gene][k]);
      distance += gap < 1 ? gap : 1; // a gene can do no more than disagree
    });
  });
  return 1 - distance / (a.curves.length * a.times.length);
}
