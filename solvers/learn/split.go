package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/random"
)

// Splitter holds rows out. It keeps a group's rows together, and gives each part its share of each class.
// Cross-validation, the forests and the paper's experiment all use it.
type Splitter struct {
	groups, strata []int // by row; either may be nil
}

// NewSplitter takes a number for each row's group, or nil.
func NewSplitter(task Task, groups []int) Splitter { return Splitter{groups, task.strata()} }

// pick returns the splitter of positions in rows.
func (s Splitter) pick(rows []int) (picked Splitter) {
	if s.groups != nil {
		picked.groups = arrays.Pick(s.groups, rows)
	}
	if s.strata != nil {
		picked.strata = arrays.Pick(s.strata, rows)
	}
	return picked
}

// Groups gathers some rows into their groups, in the order of their first rows.
func (s Splitter) Groups(rows []int) [][]int {
	if s.groups == nil {
		return slices.Collect(slices.Chunk(slices.Clone(rows), 1))
	}
	var groups [][]int
	places := map[int]int{}
	for _, row := range rows {
		place, known := places[s.groups[row]]
		if !known {
			place, places[s.groups[row]] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], row)
	}
	return groups
}

func (s Splitter) stratum(row int) int {
	if s.strata == nil {
		return 0
	}
	return s.strata[row]
}

// Fold is rows to fit on, and rows to score.
type Fold struct{ Train, Test []int }

// Folds deals the groups, class by class and otherwise in the order given, each to the fold
// that has fewest rows. There are fewer folds than count if there are fewer groups.
func (s Splitter) Folds(rows []int, count int) []Fold {
	groups := s.Groups(rows)
	if len(groups) == 1 { // which could only be held out from nothing
		groups = Splitter{}.Groups(rows)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(s.stratum(a[0]), s.stratum(b[0])) })
	folds, sizes := make([]Fold, min(count, len(groups))), make([]int, min(count, len(groups)))
	for _, group := range groups {
		held := slices.Index(sizes, slices.Min(sizes))
		sizes[held] += len(group)
		for f := range folds {
			if f == held {
				folds[f].Test = append(folds[f].Test, group...)
			} else {
				folds[f].Train = append(folds[f].Train, group...)
			}
		}
	}
	return folds
}

// Take draws a share of the rows, halves rounding up. Each class but the last gives its own share,
// and the last fills the total; with many classes, what one is rounded by passes to the next.
// Groups are drawn whole, until there are enough rows.
func (s Splitter) Take(rows []int, share float64, key random.Key) (drawn, rest []int) {
	part := func(count int) int { return int(math.Round(share * float64(count))) }
	groups := s.Groups(rows)
	strata, spared := [][][]int{groups}, 0
	if len(groups) == len(rows) {
		strata = s.stratify(groups)
	} else if share < 1 { // a few large groups must leave some to tune on and some to test on
		spared = min(2, len(groups)-1)
	}
	const fewClasses = 10
	stream, many, passed := key.Stream(), len(strata) > min(fewClasses, part(len(rows))), 0
	offset := key.Name("rounding").Quick()
	start := offset.Uniform() // so that every class has its chance
	for number, stratum := range strata {
		passed += len(stratum)
		wanted := len(drawn) + part(len(stratum))
		if many {
			wanted = min(int(float64(share*float64(passed))+start), part(len(rows)))
		}
		if number == len(strata)-1 {
			wanted = part(len(rows))
		}
		taken := 0
		for ; len(drawn) < wanted && taken < len(stratum)-spared; taken++ {
			other := taken + int(stream.Uniform()*float64(len(stratum)-taken))
			stratum[taken], stratum[other] = stratum[other], stratum[taken]
			drawn = append(drawn, stratum[taken]...)
		}
		rest = append(rest, slices.Concat(stratum[taken:]...)...)
	}
	slices.Sort(rest)
	return drawn, rest
}

func (s Splitter) stratify(groups [][]int) (strata [][][]int) {
	for _, group := range groups {
		stratum := s.stratum(group[0])
		for len(strata) <= stratum {
			strata = append(strata, nil)
		}
		strata[stratum] = append(strata[stratum], group)
	}
	return slices.DeleteFunc(strata, func(stratum [][]int) bool { return stratum == nil })
}
