// A bell curve of the gap between two numbers, such as flowering times: exp(-(gap / width)² / 2).
// The width is a fifth of their mean size, so that units do not matter, unless you set one:
//
//   simkern run study.js --similarity rbf --option width=2

/**
 * @param {{ width?: number }} settings The width is in the outcome's own units.
 * @returns {import("simkern").Similarity}
 */
export function rbf({ width } = {}) {
  if (width !== undefined && !(width > 0)) throw new Error("the width must be above 0");
  return ({ outcome: x }, { outcome: y }) => {
    if (typeof x !== "number" || typeof y !== "number") throw new Error("rbf compares numbers; give sim1.outcome a function that returns one");
    if (x === y) return 1;
    const gap = (x - y) / (width ?? (Math.abs(x) + Math.abs(y)) / 10);
    return Math.exp((-gap * gap) / 2);
  };
}

export { rbf as withOptions };
export default rbf();
