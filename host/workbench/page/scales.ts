// The values at which a slider stops. Any other can be typed beside it.
import type { Control } from "./api";

const counts = [1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 600, 1000, 1500, 2000];

function steps(first: number, last: number, step: number): number[] {
  return Array.from({ length: Math.round((last - first) / step) + 1 }, (_, i) => Number((first + i * step).toPrecision(10)));
}

/** From a factor below a value to that factor above it, in round numbers. */
function around(value: number, decades: number): number[] {
  return [0, ...steps(-decades, decades, 0.05).map((power) => Number((value * 10 ** power).toPrecision(2)))];
}

function usual(control: Control, own: number): number[] {
  if (control.key === "samples") return counts.filter((count) => count >= 10);
  if (control.key === "trials") return counts.filter((count) => count <= 400);
  if (control.key === "seed") return steps(1, 20, 1);
  if (control.key === "spread") return [...steps(0, 2, 0.1), ...steps(2.25, 5, 0.25), ...steps(6, 10, 1)];
  if (own === 0) return steps(0, 1, 0.02);
  if (!control.key.startsWith("option:")) return around(own, 1);
  // An option that starts as a whole number above 1 may be a count, and must stay whole.
  return Number.isInteger(own) && own > 1 ? around(own, 1).map(Math.round).filter((stop) => stop > 0) : around(own, 2);
}

export function stopsOf(control: Control, others: number[] = []): number[] {
  const own = Number(control.value);
  return [...new Set([...usual(control, own), own, ...others])].sort((a, b) => a - b);
}

export function nearest(stops: number[], value: number): number {
  return stops.reduce((best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best), 0);
}

export function isNumber(word: string): boolean {
  return word.trim() !== "" && Number.isFinite(Number(word));
}
