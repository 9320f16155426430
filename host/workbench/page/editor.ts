// The Code tab. An edit is a draft, which is run at once and reaches the disk only by Save.
import { call, type WatchedFile } from "./api";
import { ask, askingFirst, attempt } from "./dialogs";
import { button, byId, fill, h, muted, offer, row, select } from "./dom";
import { highlight } from "./highlight";
import { openStudy } from "./route";
import { announce, drafts, on, readHome, session, setDraft, setValue } from "./state";
import { openTab } from "./tabs";

const pauseInTyping = 250;
let typing: number | undefined;

const area = h("textarea", { id: "source", spellcheck: false, autocapitalize: "off", ariaLabel: "The file's text" });
const coloured = h("pre", { ariaHidden: "true" });
const files = select([], "", (file) => showFile(file), { id: "file", ariaLabel: "File" });
const saveButton = button("Save", () => attempt(() => save(current()!)), { id: "save-file", className: "primary", title: "Ctrl+S" });
const revertButton = button("Revert", () => attempt(revert), { id: "revert" });
const copyButton = button("Copy it, to edit", () => attempt(copy), { className: "primary" });
const remark = muted();
const printed = h("pre", { className: "printed", tabIndex: 0, ariaLabel: "What the script printed" });

function editable(): WatchedFile[] {
  return session.files.filter((file) => session.textOf(file.name) !== undefined);
}

function current(): WatchedFile | undefined {
  return editable().find((file) => file.name === session.chosen.file) ?? editable().find((file) => file.name === session.study) ?? editable()[0];
}

export function unsaved(): WatchedFile[] {
  return session.files.filter((file) => file.name in drafts());
}

export function edit(file: WatchedFile, text: string) {
  setDraft(file.name, text === file.text ? undefined : { text, stamp: drafts()[file.name]?.stamp ?? file.stamp });
  render();
}

export async function save(file: WatchedFile) {
  const draft = drafts()[file.name];
  if (!draft) return;
  const saved = await askingFirst((replace) => call("save", { name: file.name, ...draft, replace }),
    `${file.name} was changed on the disk after you began to edit it here.`);
  Object.assign(session.files.find((known) => known.name === file.name) ?? file, saved);
  const later = drafts()[file.name]?.text ?? draft.text;
  setDraft(file.name, later === draft.text ? undefined : { text: later, stamp: saved.stamp });
  render();
  announce("outlined");
}

async function revert() {
  const name = current()!.name;
  if (!(await ask("Drop your edits?", "Drop them", h("p", {}, `${name} will be as it is on the disk.`)))) return;
  setDraft(name, undefined);
  render();
  announce("changed");
}

async function copy() {
  openStudy({ study: await call("new", { from: session.study, data: {} }), data: session.chosen.data, values: session.chosen.values }, "code");
}

async function newPlugin() {
  const name = await call("plugin", session.study);
  await readHome();
  session.choose({ file: name });
  setValue("similarity", name);
}

export function showFile(name: string, line?: number) {
  session.choose({ file: name });
  openTab("code");
  if (!line) return;
  const start = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, start);
  coloured.children[line - 1]?.scrollIntoView({ block: "center" });
}

function remarkOn(file: WatchedFile | undefined): string {
  const draft = file && drafts()[file.name];
  if (!file) return "This study has no file to edit.";
  if (file.readOnly) return "This study is built in.";
  if (!draft) return "Edits are run as you type. You can also use your own editor: the page follows the file.";
  return draft.stamp === file.stamp ? "Not saved yet. A reload keeps it." : "This file has also changed on the disk. Revert shows that version.";
}

function render() {
  const file = current();
  const edited = Boolean(file && drafts()[file.name]);
  byId("tab-code").classList.toggle("unsaved", unsaved().length > 0);
  if (session.chosen.tab !== "code") return;
  offer(files, editable().map(({ name }) => [name, session.shorten(name) + (drafts()[name] ? " •" : "")]), file?.name ?? "");
  const text = (file && session.textOf(file.name)) ?? "";
  if (area.value !== text) area.value = text;
  area.readOnly = !file || Boolean(file.readOnly);
  fill(coloured, ...highlight(text));
  saveButton.disabled = revertButton.disabled = !edited;
  copyButton.hidden = !file?.readOnly;
  saveButton.hidden = revertButton.hidden = !copyButton.hidden;
  remark.textContent = remarkOn(file);
  printed.textContent = session.latest?.printed?.join("\n") ?? "";
  printed.hidden = !printed.textContent;
  const problem = session.problem;
  if (!problem?.line || problem.file !== file?.name) return;
  const line = coloured.children[problem.line - 1] ?? coloured.lastElementChild;
  line.classList.add("fault");
  line.setAttribute("data-message", problem.message.replace(/^[^:]+:[\d:]+\s*/, ""));
}

function onKey(event: KeyboardEvent) {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    saveButton.click();
  } else if (event.key === "Enter" && !event.isComposing && !area.readOnly) {
    event.preventDefault();
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1)!;
    const indent = line.match(/^\s*/)![0] + (/[[{(]\s*$/.test(line) ? "  " : "");
    document.execCommand("insertText", false, `\n${indent}`); // unlike setRangeText, it can be undone
  }
}

export function startEditor() {
  area.onkeydown = onKey;
  area.oninput = () => attempt(async () => { // the browser's storage may be full
    edit(current()!, area.value);
    clearTimeout(typing);
    typing = setTimeout(() => announce("changed"), pauseInTyping);
  });
  fill(byId("code"),
    row(files, saveButton, revertButton, copyButton, button("New similarity", () => attempt(newPlugin), { id: "new-plugin", className: "quiet" })),
    h("div", { className: "editor" }, h("div", { className: "sheet" }, coloured, area)),
    printed, remark);
  on(["tab", "outlined", "explored"], render);
}
