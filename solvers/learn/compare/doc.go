// Package compare runs the learning-curve experiment of Deist et al. (2019),
// their Algorithm 1: learners that see the features against learners that see the
// kernel, on the same splits, at several sizes of training set.
//
// # Splits and features
//
// Each training set is a fresh draw from the pool. A share is left out if it gives fewer than two rows, or the
// same size as another. Whole groups are drawn until there are enough rows, and each training set is then cut to
// the same size.
//
// Numbers are scaled to run from 0 to 1. SVMs and nearest neighbour get one 0/1 column for each level of a
// category. A missing number gets its column's mean, and a missing category is a level of its own.
//
// # Grids
//
//   - C is each power of ten from 1e-12 to 1e12, and γ from 1e-15 to 10.
//   - ε, for regression, is 1e-5, 1e-4, 1e-3, 0.01, 0.1, 0.25, 0.5, 0.75 or 1, in the outcome's units.
//   - The features tried at each split of a tree are 1, (1+√p)/2, √p, (√p+p)/2 or p, of p.
//   - The most splits in a tree are 5, 10, 20, 30, 40, 50, 75 or 100% of the training rows.
//
// The point that does best on the validation rows is scored on the test rows, with no refit. The first of equals
// wins. With equal labels, SVMs are tuned by five folds of the training rows and then refitted, and forests out
// of bag.
//
// # Learners
//
// SVMs have a tolerance of 0.001. Where sequential minimal optimisation is slow, an active-set method takes
// over, so fits at a large C reach their optimum. Fits that stop at the limit on iterations are counted as
// capped.
//
// A forest's leaf has at least one row for classes, and five for regression. Categories are split by subsets of
// levels, and a level that a split has not seen gets that node's prediction. The forest on the kernel takes the
// similarities to the training rows as its features.
package compare
