// The Data tab: which tables are read, what became of each column, and the means to correct that.
import { call, type Column, type Columns, type Control, type Data } from "./api";
import { correct, fillEmpty, link, timeBinding } from "./corrections";
import { attempt, bringButton } from "./dialogs";
import { button, byId, count, field, fill, h, muted, refill, row, select, table, type Choice } from "./dom";
import { readingFields } from "./reading";
import { isNumber } from "./scales";
import { change, home, on, session, titleOf } from "./state";

/** These roles are options of the command. The others are written into the study. */
const singleRoles = ["outcome", "id", "group", "event"] as const;

const roles: Choice[] = [
  ["outcome", "the outcome"], ["numbers", "feature: numbers"], ["categories", "feature: categories"],
  ["ignore", "not a feature"], ["id", "the sample's id"], ["group", "its subject or site"], ["event", "event seen or not"],
];

const sources = h("section");
const listing = h("div", { id: "columns" });
const finder = h("input", { type: "search", placeholder: "Find a column", ariaLabel: "Find a column", oninput: () => attempt(listColumns) });

function setData(changes: Data) {
  change({ data: { ...session.chosen.data, ...changes } });
}

function setFiles(kind: "tables" | "series", names: string[]) {
  const values = { ...session.chosen.values };
  delete values.samples;
  const keepsRoles = kind === "series" || names[0] === session.chosen.data.tables?.[0];
  change({ values, data: { ...(keepsRoles ? session.chosen.data : {}), [kind]: names.length > 0 ? names : undefined } });
}

function fileMenus(kind: "tables" | "series", label: string, none: string) {
  const chosen = session.chosen.data[kind] ?? [];
  return [...chosen, ""].map((name, i) => field(i === 0 ? label : "joined by id with",
    select([["", i === 0 ? none : "nothing"], ...new Set([...(home.files.table ?? []), ...chosen])], name,
      (other) => setFiles(kind, chosen.toSpliced(i, 1, other).filter(Boolean)), { id: `${kind}-${i}` })));
}

let showsMore = false;

function showSources() {
  const { data } = session.chosen;
  const [first, ...joined] = fileMenus("tables", "Table", session.description?.needsTable ? "none" : "none: the study makes up samples");
  const unread = /--encoding|--header-row|sheet/.test(session.problem?.message ?? "");
  const more = h("details", { open: showsMore || unread || joined.length > 1, ontoggle: () => (showsMore = more.open) },
    h("summary", {}, "More tables, and how the file is read"),
    ...(data.tables ? [...joined, fileMenus("series", "Time series", "none")[0], ...readingFields(data, setData)] : []));
  refill(sources, row(first, bringButton("Bring a file", "table-file", (names) => setFiles("tables", names))), data.tables && more);
}

async function setRole(column: Column, role: string) {
  const data = { ...session.chosen.data };
  for (const single of singleRoles) {
    if (data[single] === column.name) delete data[single];
  }
  if (column.role === "group") data.group = "none";
  const single = singleRoles.find((single) => single === role);
  if (single) data[single] = column.name;
  else if (column.role === "id" && !session.chosen.data.id) throw new Error("Choose another column as the id first.");
  else await correct({ column: column.name, change: role });
  change({ data });
}

function useOf(input: string, inputs: Control[]): string {
  if (input === timeBinding) return "the time";
  if (inputs.some(({ name }) => name === `clamp.${input}`)) return `starts ${input}`;
  return titleOf(input).replace(/^clamp\./, "holds ");
}

function cellsOf(column: Column, i: number, inputs: Control[]) {
  const role = singleRoles.find((single) => session.chosen.data[single] === column.name) ?? column.role;
  const drawn = !session.chosen.data.tables;
  const possible = roles.filter(([key]) => key !== "numbers" || !column.levels?.some((level) => !isNumber(level)));
  const task = role === "outcome" && session.latest?.summary?.task;
  const menu = select(role ? possible : [["", "…"], ...possible], role, async (other) => {
    if (!(await attempt(() => setRole(column, other)))) menu.value = role;
  }, { id: `role-${i}`, ariaLabel: `The role of ${column.name}`, className: role, disabled: drawn });
  return [
    h("div", {}, h("b", {}, column.name), h("small", {}, column.holds),
      column.empty > 0 && role !== "outcome" && button(`${column.empty} empty`, () => attempt(() => fillEmpty(column)), { className: "link small" })),
    h("div", {}, menu, h("small", {}, column.reason)),
    h("div", { className: "links" },
      task && !drawn && select([["regress", "a quantity"], ["classify", "classes"]], task,
        (argument) => attempt(() => correct({ column: column.name, change: "task", argument })), { id: "task", ariaLabel: "The kind of outcome" }),
      ...(column.sets ?? []).map((input) => h("span", { className: "chip" }, useOf(input, inputs),
        !drawn && (input === timeBinding || inputs.some(({ name }) => name === input)) && button("×", () => attempt(() => correct({ column: column.name, change: "unlink", argument: input })), { className: "link", ariaLabel: `Unlink ${column.name} from ${input}` }))),
      !drawn && inputs.length > 0 && role !== "outcome" && role !== "id" &&
        button("Link…", () => attempt(() => link(column, inputs)), { className: "link small", id: `link-${i}`, ariaLabel: `Link ${column.name} to the model` })),
  ];
}

function show(answer: Columns) {
  const columns = answer.columns ?? [];
  const summary = session.latest?.summary;
  finder.hidden = !finder.value && columns.length < 20;
  refill(listing,
    summary && muted(`${count(summary.samples, "sample")}, of which ${summary.labelled} have an outcome, and ${count(summary.features?.length ?? 0, "feature")}.`),
    columns.length > 0 && table(["Column", "Read as", "In the model"], columns.map((column, i) => cellsOf(column, i, answer.inputs ?? []))),
    answer.more > 0 && muted(`${answer.more} others are not listed. Find them by name.`));
}

async function listColumns() {
  const [latest, find] = [session.latest, finder.value];
  if (!latest) return void fill(listing);
  const answer = await call("columns", { id: latest.id, find }).catch(() => undefined); // a result that has gone is made again
  if (answer && latest === session.latest && find === finder.value) show(answer);
}

export function startData() {
  fill(byId("data"), sources, finder, listing);
  finder.hidden = true;
  on(["tab", "explored"], () => {
    if (session.chosen.tab !== "data") return;
    showSources();
    listColumns();
  });
}
