// Do the curves peak at the same time, and enclose the same area?
function describe(curve) {
  let peak = -Infinity, when = 0, area = 0;
  for (const [k, level] of curve.entries()) {
    if (level > peak) {
      peak = level;
      when = k / curve.length;
    }
    area += Math.abs(level);
  }
  return { when, area };
}

export default function similarity(a, b) {
  const scores = [];
  for (let e = 0; e < a.curves.length; e++) {
    const x = describe(a.curves[e]), y = describe(b.curves[e]);
    const larger = Math.max(x.area, y.area);
    const overlap = larger === 0 ? 1 : Math.min(x.area, y.area) / larger;
    scores.push(overlap * (1 - Math.abs(x.when - y.when)));
  }
  return scores.reduce((sum, score) => sum + score) / scores.length;
}
