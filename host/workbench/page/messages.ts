// What stands round the figures: an error, the run's notes, and the command that does the same.
import { ask } from "./dialogs";
import { button, byId, commandLine, count, fill, h } from "./dom";
import { showFile, unsaved } from "./editor";
import { change, drafts, on, session } from "./state";
import { openTab } from "./tabs";

/** These errors only mean that a study is not set up yet. In the page, each is a thing to do under Data. */
const nextSteps: [RegExp, string][] = [
  [/has no sim0 to draw samples/, "This study needs a table of samples. Choose one under Data."],
  [/has no column named outcome/, "Which column is to be predicted? Under Data, have it read as “the outcome”."],
  [/no feature reaches the model/, "No column reaches the model yet. Under Data, choose “Link” beside a column that the model should depend on."],
];

function showProblem() {
  const problem = session.problem;
  byId("problem").hidden = !problem;
  if (!problem) return;
  const { file, line, message } = problem;
  const aboutData = Boolean(session.chosen.data.tables || session.description?.needsTable);
  const step = nextSteps.find(([pattern]) => aboutData && pattern.test(message))?.[1];
  const inCode = !step && file !== undefined && session.textOf(file) !== undefined;
  byId("problem").className = step ? "note" : "error";
  fill(byId("problem"), h("span", {}, step ?? message),
    inCode && button(`Go to line ${line}`, () => showFile(file, line), { id: "to-line" }),
    !inCode && aboutData && session.chosen.tab !== "data" && button("Open Data", () => openTab("data")),
    !step && !(inCode && session.chosen.tab === "code") && Object.keys(session.chosen.values).length > 0 && button("Reset the controls", () => change({ values: {} })));
}

function showNotes() {
  const edits = unsaved().map(({ name, stamp }) => drafts()[name].stamp === stamp
    ? `${name} has unsaved edits, which the command does not see until you save them under Code.`
    : `${name} has changed on the disk, but your unsaved edits are run in its place. Under Code, save or revert them.`);
  const notes = [...(session.latest?.notes ?? []), ...edits];
  byId("notes").hidden = notes.length === 0;
  fill(byId("notes"), h("b", {}, count(notes.length, "note")), ` ${notes[0]}`);
  byId("notes").onclick = () => ask("Notes on this run", "", ...notes.map((note) => h("p", {}, note)));
}

export function startMessages() {
  on(["opened", "explored", "tab"], showProblem);
  on(["opened", "outlined", "explored"], showNotes);
  on(["opened", "outlined"], () => fill(byId("command"), commandLine(session.command)));
}
