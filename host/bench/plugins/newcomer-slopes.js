// How often do the two curves move the same way?
export default function (a, b) {
  var same = 0;
  var count = 0;
  for (var e = 0; e < a.curves.length; e++) {
    for (var k = 1; k < a.curves[e].length; k++) {
      var stepA = a.curves[e][k] - a.curves[e][k - 1];
      var stepB = b.curves[e][k] - b.curves[e][k - 1];
      count++;
      if (stepA > 0 && stepB > 0) same++;
      else if (stepA < 0 && stepB < 0) same++;
      else if (stepA == stepB) same += 0.5;
    }
  }
  return same / count;
}
