// Finds the sample under the pointer in a figure, and marks the picked ones in it.

/** How far from a dot or a curve a click may fall, in pixels. */
const reach = 12;

function listed(part: Element, attribute: string): number[] {
  return part.getAttribute(attribute)?.split(" ").map(Number) ?? [];
}

/** The row of a dot or a curve, or the one or two rows of a heat map's cell. */
export function rowsAt(x: number, y: number): number[] {
  const heatMap = document.elementFromPoint(x, y)?.closest("[data-rows]");
  if (heatMap) {
    const box = heatMap.querySelector("image")!.getBoundingClientRect();
    const cell = (rows: number[], share: number) => rows.slice(Math.min(Math.floor(share * rows.length), rows.length - 1)).slice(0, 1);
    const down = cell(listed(heatMap, "data-rows"), Math.max(y - box.top, 0) / box.height);
    const across = cell(listed(heatMap, "data-columns"), Math.max(x - box.left, 0) / box.width);
    return [...new Set([...down, ...across])];
  }
  for (let radius = 0; radius <= reach; radius++) {
    for (let turn = 0; turn < (radius ? 8 : 1); turn++) {
      const angle = (turn * Math.PI) / 4;
      const part = document.elementFromPoint(x + radius * Math.cos(angle), y + radius * Math.sin(angle))?.closest("[data-row]");
      if (part) return listed(part, "data-row");
    }
  }
  return [];
}

/** A frame round some of a heat map's cells, whose place is given in shares of the whole. */
function frame(image: SVGImageElement, left: number, top: number, width: number, height: number): Element {
  const [x, y, across, down] = [image.x, image.y, image.width, image.height].map((length) => length.baseVal.value);
  const place = { x: x + left * across, y: y + top * down, width: width * across, height: height * down, transform: image.getAttribute("transform") ?? "" };
  const rectangle = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  for (const [name, value] of Object.entries(place)) rectangle.setAttribute(name, String(value));
  return rectangle;
}

function marksOf(picture: Element, row: number, isPartner: boolean): [Element, Element][] {
  const marks: [Element, Element][] = [...picture.querySelectorAll(`[data-row="${row}"]:not(.picked)`)].map((part) => [part, part.cloneNode(true) as Element]);
  for (const heatMap of picture.querySelectorAll("[data-rows]")) {
    const image = heatMap.querySelector("image");
    const upright = isPartner && heatMap.hasAttribute("data-columns");
    const rows = listed(heatMap, upright ? "data-columns" : "data-rows");
    const [start, size] = [rows.indexOf(row) / rows.length, 1 / rows.length];
    if (image && start >= 0) marks.push([heatMap, upright ? frame(image, start, 0, size, 1) : frame(image, 0, start, 1, size)]);
  }
  return marks;
}

export function mark(picture: Element, rows: number[]) {
  for (const earlier of picture.querySelectorAll(".picked")) earlier.remove();
  rows.forEach((row, i) => {
    for (const [part, copy] of marksOf(picture, row, i === 1)) {
      copy.classList.add("picked");
      const halo = copy.cloneNode(true) as Element;
      halo.classList.add("halo");
      copy.classList.add(i === 0 ? "first" : "second");
      part.parentElement!.append(halo, copy);
    }
  });
}
