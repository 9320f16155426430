import { problemOf, upload } from "./api";
import { button, fill, h, type Child } from "./dom";
import { readHome } from "./state";

/** Resolves to whether the user agreed. With no verb there is nothing to agree to. */
export function ask(title: string, verb: string, ...body: Child[]): Promise<boolean> {
  const dialog = document.body.appendChild(h("dialog", { ariaLabel: title }));
  const agree = (event: Event) => {
    event.preventDefault();
    dialog.close("yes");
  };
  dialog.addEventListener("close", () => dialog.remove());
  fill(dialog, h("form", { onsubmit: agree }, h("h2", {}, title), ...body,
    h("div", { className: "row end" },
      button(verb ? "Cancel" : "Close", () => dialog.close()),
      verb && h("button", { className: "primary" }, verb))));
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

export class Declined extends Error {}

/** Runs what the user asked for, and says so if it fails. Resolves to whether it was done. */
export async function attempt(action: () => Promise<void>): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    const cancelled = error instanceof Declined || (error instanceof DOMException && error.name === "AbortError");
    if (!cancelled) await ask("That did not work", "", h("p", { className: "error" }, problemOf(error).message));
    return false;
  }
}

/** A button for work that takes a while, and that a second click must not start again. */
export function workButton(label: string, id: string, action: () => Promise<void>) {
  const element = button(label, async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await attempt(action);
    element.ariaBusy = null;
  }, { id, className: "primary" });
  return element;
}

/** Writes a file, and asks first if that would replace one. */
export async function askingFirst<Answer>(write: (replace: boolean) => Promise<Answer>, question?: string): Promise<Answer> {
  try {
    return await write(false);
  } catch (error) {
    const problem = problemOf(error);
    if (!problem.taken) throw error;
    if (!(await ask("Replace it?", "Replace", h("p", {}, question ?? `${problem.message}.`)))) throw new Declined();
    return write(true);
  }
}

/** Copies files into the workbench's folder, and returns their names. */
export async function bring(files: File[]): Promise<string[]> {
  const names = [];
  for (const file of files) {
    names.push(await askingFirst((replace) => upload(file, replace), `The folder has another file named ${file.name}.`));
  }
  await readHome();
  return names;
}

export function bringButton(label: string, id: string, use: (names: string[]) => void) {
  const input = h("input", { type: "file", id, multiple: true, hidden: true });
  input.onchange = () => attempt(async () => {
    const files = [...input.files!];
    input.value = "";
    use(await bring(files));
  });
  return h("span", {}, button(label, () => input.click(), { id: `${id}-button` }), input);
}
