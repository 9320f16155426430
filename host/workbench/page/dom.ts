// Elements are built here from text nodes, so users' text stays text.

export type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]> = {}, ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id)!;
}

/** Fills a parent anew, and gives the focus back to the element that has the same id as before. */
export function refill(parent: Element, ...children: Child[]) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  fill(parent, ...children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function button(label: string, onclick: () => void, properties: Partial<HTMLButtonElement> = {}) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

/** A choice is its value, or its value and its label. */
export type Choice = string | [string, string];

export function select(choices: Choice[], value: string, choose: (value: string) => void, properties: Partial<HTMLSelectElement> = {}) {
  const element = h("select", { onchange: () => choose(element.value), ...properties });
  offer(element, choices, value);
  return element;
}

export function offer(element: HTMLSelectElement, choices: Choice[], value: string) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  const same = pairs.length === element.length && [...element.options].every((option, i) => option.value === pairs[i][0] && option.textContent === pairs[i][1]);
  if (!same) { // new options would close a menu that is open
    element.replaceChildren();
    for (const [key, label] of pairs) element.append(new Option(label, key));
  }
  if (!same || element.value !== value) element.value = value;
}

export function field(label: string, ...children: Child[]) {
  return h("label", { className: "field" }, h("span", {}, label), ...children);
}

export function row(...children: Child[]) {
  return h("div", { className: "row" }, ...children);
}

export function muted(...children: Child[]) {
  return h("p", { className: "muted" }, ...children);
}

export function table(header: string[], rows: Child[][]) {
  return h("div", { className: "scroll", tabIndex: 0 }, h("table", {},
    h("thead", {}, h("tr", {}, ...header.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)))))));
}

/** Changes an element's text only if it differs, since any change lays the page out again. */
export function say(element: Element, words: string) {
  if (element.textContent !== words) element.textContent = words;
}

/** Reads one of the server's figures, in which it has escaped all text. */
export function figure(svg: string, description: string): Element {
  const picture = h("template", { innerHTML: svg }).content.firstElementChild!;
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", description);
  return picture;
}

/** Figures are drawn in points, at the size that keeps their lettering in step with the page's. */
export function inPoints(pixels: number): number {
  return Math.round((pixels * 12) / parseFloat(getComputedStyle(document.documentElement).fontSize));
}

export function commandLine(line: string) {
  const parts = line.split(/( )(?=--)/).map((part) => (part === " " ? part : h("span", {}, part))); // a line breaks between options
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(line);
    copy.textContent = "Copied";
  }, { className: "quiet" });
  return h("div", { className: "command" }, h("code", { title: `${line}\n\nThis does the same from a terminal, in the workbench's folder.` }, ...parts), copy);
}

export function download(label: string, name: string, content: string) {
  return button(label, () => {
    const href = URL.createObjectURL(new Blob([content]));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function baseName(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}
