// The Save tab: the run folder with its report, and predictions for new rows.
import { call, type Kept } from "./api";
import { ask, askingFirst, bringButton, Declined, workButton } from "./dialogs";
import { baseName, byId, commandLine, download, field, fill, h, muted, offer, row, select, table, type Choice } from "./dom";
import { save, unsaved } from "./editor";
import { home, on, session } from "./state";
import { working } from "./status";

const runName = h("input", { id: "run-name", spellcheck: false });
const outName = h("input", { id: "predictions-name", spellcheck: false });
const newRows = select([], "", () => {}, { id: "new-rows" });
const newSeries = select([], "", () => {}, { id: "new-series" });
const seriesField = field("Their series", newSeries);
const savedRun = h("div", { id: "saved-run", className: "saved" });
const savedPredictions = h("div", { id: "saved-predictions", className: "saved" });

/** What the saved run was made from. If it still holds, predictions need no new run. */
let madeFrom = "";

function makings(): string {
  return JSON.stringify([runName.value, session.study, session.chosen.values, session.chosen.data, session.files, unsaved().length]);
}

function notesOf(kept: Kept) {
  return (kept.notes ?? []).map((note) => h("p", { className: "note" }, note));
}

async function saveRun() {
  const edited = unsaved();
  const names = edited.map((file) => file.name).join(" and ");
  if (edited.length > 0 && !(await ask("Save your changes first?", "Save", h("p", {}, `The run is made from the files on the disk, and ${names} will be written over.`)))) {
    throw new Declined();
  }
  for (const file of edited) await save(file);
  const [out, from] = [runName.value.trim(), makings()];
  const settings = { ...session.settings, drafts: {} };
  const kept = await askingFirst((replace) => working("Saving the run", (work) => call("run", { settings, out, replace }, work)));
  madeFrom = from;
  const href = `report?${new URLSearchParams({ run: out })}`;
  fill(savedRun, row(h("b", {}, `Saved in ${out}.`), h("a", { href, target: "_blank" }, "Open the report"), h("a", { href, download: "report.html" }, "Download it")),
    commandLine(kept.command));
}

async function predict() {
  if (madeFrom !== makings()) await saveRun();
  const { id, encoding, series } = session.chosen.data;
  const data = newRows.value ? { tables: [newRows.value], series: series && [newSeries.value], id, encoding } : {};
  const [run, out] = [runName.value.trim(), outName.value.trim()];
  const kept = await askingFirst((replace) => working("Predicting", (work) => call("predict", { run, data, out, replace }, work)));
  const [header, ...rows] = kept.head!;
  fill(savedPredictions, row(h("b", {}, `Saved as ${out}.`), download("Download it", baseName(out), kept.table!)),
    ...notesOf(kept), table(header, rows), commandLine(kept.command));
}

function offerTables(chosen = newRows.value) {
  const summary = session.shown?.summary;
  const open = summary && session.chosen.data.tables ? summary.samples - summary.labelled : 0;
  const tables = (home.files.table ?? []).filter((name) => name !== outName.value);
  const choices: Choice[] = [["", open > 0 ? `the ${open} with no outcome` : "choose a table"], ...tables];
  offer(newRows, choices, tables.includes(chosen) ? chosen : "");
  offer(newSeries, tables, newSeries.value || (session.chosen.data.series?.[0] ?? ""));
  seriesField.hidden = !session.chosen.data.series;
  newRows.onchange = () => ((byId("predict") as HTMLButtonElement).disabled = !newRows.value && open === 0);
  newRows.dispatchEvent(new Event("change"));
}

export function startSaving() {
  fill(byId("save"),
    h("section", {}, h("h3", {}, "The run and its report"),
      muted("The run's folder holds the kernel, the learner, and a report in one file."),
      row(field("Folder", runName), workButton("Save the run", "save-run", saveRun)), savedRun),
    h("section", {}, h("h3", {}, "Predictions"),
      muted("New rows need the same columns, but no outcome. They are simulated under the same trials."),
      row(field("New rows", newRows), bringButton("Bring a file", "new-file", ([name]) => offerTables(name))), seriesField,
      row(field("Save as", outName), workButton("Predict", "predict", predict)), savedPredictions));
  on(["opened"], () => {
    const stem = session.study.replace(/\.\w+$/, "");
    runName.value = `${stem}.run`;
    outName.value = `${stem}-predictions.csv`;
    fill(savedRun);
    fill(savedPredictions);
    offerTables(session.lesson?.newRows ?? "");
  });
  on(["tab", "explored"], () => session.chosen.tab === "save" && offerTables());
}
