// Package runfolder keeps a run on disk: the files for people (samples.csv, outcomes.csv,
// the report), the manifest run.json, and a store with all that is needed to resume the
// run, extend it or predict from it.
//
// Replacing the manifest is the one step that changes a folder's state. All that it names
// is written first, under new names, and what it no longer names is removed afterwards.
//
// # Format
//
// This is format 2. Format 1 opens as it is, and becomes format 2 when a command writes to the folder. A newer
// format is refused. The manifest has a fingerprint of the study, the tolerances, and the revisions of the
// engine, the solver and a built-in model. In store/ are:
//
//   - samples-*, labels-*, script-*, survey-*, draws-* and witness-*: the table, outcomes, scripts, a summary of
//     the trials, their draws, and the runs that shards share, as gobs named by their SHA-256;
//   - sim0-*/*.responses and sim1-*/*.responses: blocks of runs, each found by its trial and a 64-bit key of its
//     row's features;
//   - kernel-*/*.sums: a band of rows of the lower triangle, with each pair's sum over trials as an int64 in
//     units of 2⁻⁴⁰.
//
// Responses and sums start with "simkern1", a length, and a JSON header with CRC-32C checksums: see package
// blocks.
package runfolder
