// Dynamic time warping, with the gaps averaged along the best path.
function warp(x, y) {
  const n = x.length, m = y.length;
  const cost = Array.from({ length: n + 1 }, () => new Array(m + 1).fill(Infinity));
  cost[0][0] = 0;
  for (let i = 1; i <= n; i++) {
    for (let j = 1; j <= m; j++) {
      cost[i][j] = Math.abs(x[i - 1] - y[j - 1]) + Math.min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
    }
  }
  const path = [];
  let i = n, j = m;
  while (i > 0 && j > 0) {
    path.push([i - 1, j - 1]);
    const best = Math.min(cost[i - 1][j - 1], cost[i - 1][j], cost[i][j - 1]);
    if (best === cost[i - 1][j - 1]) {
      i--;
      j--;
    } else if (best === cost[i - 1][j]) {
      i--;
    } else {
      j--;
    }
  }
  path.reverse();
  return path.reduce((sum, [p, q]) => sum + Math.abs(x[p] - y[q]), 0) / path.length;
}

export default (a, b) => Math.exp(-a.curves.reduce((sum, curve, e) => sum + warp(curve, b.curves[e]), 0));
