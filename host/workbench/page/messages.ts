// What stands round the figures: an error, the run's notes, and the command that does the same.
import { button, byId, commandLine, count, fill, h } from "./dom";
import { showFile } from "./editor";
import { change, on, session } from "./state";
import { openTab } from "./tabs";

/** Messages name the command line's options. These have their places in the Data tab. */
function forThePage(message: string): string {
  return message
    .replace(/^this study has no sim0 to draw samples.*/, "This study needs a table of samples. Choose one under Data.")
    .replace(/has no column named outcome;.*/, "has no column named outcome. Under Data, say which column is to be predicted.");
}

function showProblem() {
  const problem = session.problem;
  byId("problem").hidden = !problem;
  if (!problem) return;
  const { file, line } = problem;
  const inCode = file !== undefined && session.textOf(file) !== undefined;
  const aboutData = session.chosen.data.tables || session.description?.needsTable;
  fill(byId("problem"), h("span", {}, forThePage(problem.message)),
    inCode && button(`Go to line ${line}`, () => showFile(file, line)),
    !inCode && aboutData && button("Open Data", () => openTab("data")),
    Object.keys(session.chosen.values).length > 0 && button("Reset the controls", () => change({ values: {} })));
}

function showNotes() {
  const notes = session.latest?.notes ?? [];
  byId("notes").hidden = notes.length === 0;
  fill(byId("notes"), h("summary", {}, h("b", {}, count(notes.length, "note")), h("span", {}, ` ${notes[0]}`)),
    h("ul", {}, ...notes.map((note) => h("li", {}, note))));
}

export function startMessages() {
  on(["opened", "explored"], showProblem);
  on(["opened", "explored"], showNotes);
  on(["opened", "outlined"], () => fill(byId("command"), commandLine(session.command)));
}
