const distance = (u, v) => Math.sqrt(u.map((x, i) => (x - v[i]) ** 2).reduce((sum, x) => sum + x, 0));

function normalise(curve) {
  const top = Math.max(...curve);
  return curve.map((x) => (top > 0 ? x / top : 0));
}

export default (a, b) => Math.exp(-distance(a.curves.flatMap(normalise), b.curves.flatMap(normalise)) / 10);
