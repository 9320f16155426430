// How a table's file is read, for when that cannot be found from the file.
import type { Data } from "./api";
import { field, h, select, type Choice } from "./dom";

const encodings: Choice[] = [
  ["", "UTF-8"], ["windows-1252", "Western Europe and the Americas"], ["windows-1250", "Central Europe"], ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"], ["windows-1254", "Turkish"], ["macintosh", "an older Mac"], ["shift_jis", "Japanese"], ["gbk", "simplified Chinese"],
  ["big5", "traditional Chinese"], ["euc-kr", "Korean"],
];

function textBox(id: string, value: string, use: (value: string) => void) {
  const box = h("input", { id, value, placeholder: "found from the file", onchange: () => use(box.value.trim()) });
  return box;
}

export function readingFields(data: Data, use: (changes: Data) => void): HTMLElement[] {
  const tables = data.tables!;
  const [book, sheet = ""] = tables[0].split(/(?<=\.xlsx)#/i);
  return [
    /\.xlsx$/i.test(book)
      ? field("Sheet", textBox("sheet", sheet, (name) => use({ tables: tables.with(0, name ? `${book}#${name}` : book) })))
      : field("Encoding", select(encodings, data.encoding ?? "", (encoding) => use({ encoding }), { id: "encoding" })),
    field("Header's line", textBox("header-row", data.headerRow ?? "", (headerRow) => use({ headerRow }))),
  ];
}
