import { h } from "./dom";

const keywords = "import|export|default|from|function|return|const|let|if|else|for|of|in|while|new|throw|true|false|null";

const parts = new RegExp([
  String.raw`(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))`,
  String.raw`(?<text>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\.|[^\x60\\])*\x60)`,
  String.raw`\b(?<keyword>${keywords})\b(?!:)`,
  String.raw`\b(?<number>\d+\.?\d*(?:e[-+]?\d+)?)\b`,
].join("|"), "g");

/** Colours a script, line by line. The tokens in its formulas stand out from the text round them. */
export function highlight(source: string): HTMLElement[] {
  const lines = [h("div", { className: "line" })];
  const add = (text: string, className = "") => text.split("\n").forEach((piece, i) => {
    if (i > 0) lines.push(h("div", { className: "line" }));
    lines.at(-1)!.append(className ? h("span", { className }, piece) : piece);
  });
  let end = 0;
  for (const match of source.matchAll(parts)) {
    const kind = Object.keys(match.groups!).find((name) => match.groups![name])!;
    const pieces = kind === "text" ? match[0].split(/(\$[^${][^$]*\$)/) : [match[0]];
    add(source.slice(end, match.index));
    pieces.forEach((piece, i) => add(piece, i % 2 ? "token" : kind));
    end = match.index + match[0].length;
  }
  add(source.slice(end));
  return lines;
}
