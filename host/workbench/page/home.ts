// The first page: lessons, a place to bring data, and the studies that there are.
import { call, problemOf, type Data, type Offer } from "./api";
import { ask, attempt, bring, bringButton, Declined, workButton } from "./dialogs";
import { button, byId, field, h, muted, refill, row, select, type Choice } from "./dom";
import { readingFields } from "./reading";
import { openStudy } from "./route";
import { home } from "./state";
import { working } from "./status";

const own = { table: "", model: "" };

function link(kind: "lesson" | "study", name: string): string {
  return `#${new URLSearchParams({ [kind]: name })}`;
}

function lessonCard(lesson: Offer, i: number) {
  return h("a", { className: "card lesson", href: link("lesson", lesson.name) },
    h("span", { className: "count" }, String(i + 1)), h("h3", {}, lesson.title), muted(lesson.promise));
}

function take(names: string[]) {
  const isOf = (kinds: (keyof typeof home.files)[]) => (name: string) => kinds.some((kind) => home.files[kind]?.includes(name));
  own.table = names.findLast(isOf(["table"])) ?? own.table;
  own.model = names.findLast(isOf(["model", "study"])) ?? own.model;
  showHome();
  if (!names.some(isOf(["table", "model", "study"]))) {
    ask("That is no table or model", "", h("p", {}, `${names.join(", ")} is now in the folder. A table ends in .xlsx, .csv or .tsv, and a model in .xml, .bnet, .bnd, .zginml, .sif or .min.`));
  }
}

/** Writes a study. If it is the table that cannot be read, asks how to read it, and tries again. */
async function writeStudy(data: Data): Promise<string> {
  try {
    return await working("Trying the model", (work) => call("new", { from: own.model, data }, work));
  } catch (error) {
    const { message } = problemOf(error);
    if (!own.table || !message.startsWith(own.table)) throw error;
    const fields = readingFields(data, (changes) => Object.assign(data, changes));
    if (!(await ask("How is the table to be read?", "Try again", h("p", { className: "note" }, message), ...fields))) throw new Declined();
    return writeStudy(data);
  }
}

async function start() {
  const data: Data = own.table && !/\.ya?ml$/.test(own.model) ? { tables: [own.table] } : {}; // a PEtab problem has its own
  const study = home.files.study?.includes(own.model) ? own.model : await writeStudy(data);
  openStudy({ study, data }, data.tables ? "data" : "controls");
}

function ownData() {
  const menu = (kind: keyof typeof own, none: string, names: string[]) => select([["", none] satisfies Choice, ...names], own[kind], (name) => {
    own[kind] = name;
    showHome();
  }, { id: `own-${kind}` });
  const plainTexts = home.files.table?.filter((name) => name.endsWith(".txt")) ?? []; // which may be a Boolean network
  const begin = Object.assign(workButton("Open", "own-start", start), { disabled: !own.model });
  return h("section", { className: "card own" },
    h("div", { className: "drop" }, h("b", {}, "Drop a spreadsheet and a model here"), bringButton("Choose files", "own-files", take),
      muted("Excel or CSV, with a row for each sample. SBML, a logical model, or a study. They stay on this computer.")),
    h("div", {},
      field("Spreadsheet", menu("table", "none: make up samples", home.files.table ?? [])),
      field("Model", menu("model", "choose one", [...(home.files.model ?? []), ...(home.files.study ?? []), ...plainTexts])),
      row(begin, button("Or write your own equations", () => attempt(async () => {
        openStudy({ study: await call("new", { from: "", data: {} }), data: {} }, "code");
      }), { className: "quiet", id: "own-equations" }))));
}

function list(title: string, items: HTMLElement[], ifNone = "") {
  return h("section", {}, h("h2", {}, title), items.length > 0 ? h("ul", { className: "card" }, ...items) : muted(ifNone));
}

function item(opener: HTMLElement, words = "") {
  return h("li", {}, opener, h("span", { className: "muted" }, words));
}

export function showHome() {
  const example = (name: string) => button(name, () => attempt(async () => openStudy(await call("example", name))), { className: "link", id: `example-${name}` });
  refill(byId("home"),
    h("h1", {}, "Change a model, and see what it teaches a learner"),
    h("p", { className: "lead" }, "simkern simulates every sample under many draws of a rough model, scores how alike the samples behave, and tells you whether that helps to predict their outcomes."),
    h("h2", {}, "Lessons"), h("div", { className: "lessons" }, ...home.lessons.map(lessonCard)),
    h("h2", {}, "Your own data"), ownData(),
    h("div", { className: "lists" },
      h("div", {},
        list("In this folder", (home.files.study ?? []).map((name) => item(h("a", { href: link("study", name) }, name))), "There is no study here yet."),
        list("The paper's studies", home.builtIn.map(({ name, promise }) => item(h("a", { href: link("study", name) }, name), promise)))),
      list("Examples to copy", home.examples.map(({ name, promise }) => item(example(name), promise)))),
    muted("The workbench reads and writes only in ", h("code", {}, home.folder), "."));
}

export function startHome() {
  // A file that is dropped anywhere else would take the page's place.
  ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    byId("home").classList.add("dragging");
  };
  ondragleave = () => byId("home").classList.remove("dragging");
  ondrop = (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    byId("home").classList.remove("dragging");
    attempt(async () => {
      take(await bring(files));
      location.hash = "";
    });
  };
  byId("quit").onclick = async () => {
    if (await ask("Quit the workbench?", "Quit", h("p", {}, "Your files stay in the folder."))) await fetch("quit", { method: "POST" });
  };
}
