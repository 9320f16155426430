// Package learn is the auto learner. It predicts outcomes from the features, the kernel and
// the responses of a simulation, with nothing to tune, and says whether the simulation helped.
//
// A [Space], which sees no outcome, turns each row into columns of numbers. A [Task] turns
// outcomes into targets, and names the [Member] learners that are fitted to them and blended.
// [Learn] scores that blend on the rows that a [Splitter] holds out, tests the simulation against
// a model with no wiring, and returns a [Model] for new rows with an [Assessment] of it.
//
// # Columns
//
// They are made from every row of the run, in four blocks:
//
//   - features: each number, and a yes or no for each level of a category;
//   - kernel: its 16 principal axes, from 200 landmark rows;
//   - means: each entity at each time, averaged over the trials. A class becomes a yes or no, and so does
//     failing;
//   - trials: the same in single trials, as many as fit in 400 columns.
//
// A response is taken as a logarithm if that lessens its skew. The end of a curve counts as much as the whole
// curve. With more than 128 columns of features, half of the attention goes to those that move the simulation.
//
// # Members
//
//   - A Gaussian process, with a line on each column and a smooth term. Its settings are sampled and averaged,
//     which suits few rows. Above 320 rows it takes a low-rank form, so that its cost grows in step with the
//     rows.
//   - A forest of extra trees, whose small branches are shrunk if the outcomes are noisy.
//   - A second forest, which favours columns that fit.
//   - The model's own answer with a correction, if the model predicts the outcome, or gives numbers of its size
//     or classes with its labels. For a quantity, it moves the answer as other draws would.
//
// The blend starts from each task's prior weights, which were chosen on the benchmark's tables; halving or
// doubling one changes the error by a percent or two. From three groups up, members are judged on whole groups.
// The blend starts from the features alone if the responses do not follow from the columns that the model reads.
// It leans towards them if the model's predictions are wild: far from the outcomes, and differing between trials
// much more than between rows.
//
// An outcome is set aside if it lies outside the middle 80% by 1.5 times that range's width, or up to 4.6 times
// if rows are few. With too few outcomes to score, a class's probability is its share of the trials, with 30% of
// the whole spread evenly; outcomes that agree with the model lessen that part.
//
// # The control
//
// It copies each column that the model reads, up to 100, and cuts it at 20 thresholds. A process on the features
// and the control takes what it can from the outcomes of at most 400 rows. The p-value says how well the rest
// follows the simulation, against 999 fakes in which each group's sign is reversed at random.
package learn
