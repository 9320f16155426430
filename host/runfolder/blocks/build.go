package blocks

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/fingerprint"
	"github.com/simkern/simkern/solvers/kernel"
)

// bandBuilder sums the kernel a band of rows at a time. Each band starts from whatever
// is already on disk: a stopped run's, a run with fewer rows or trials, or other shards'.
type bandBuilder struct {
	*study.Surveyed
	folder string
	known  []*Band
	// buffer serves each band in turn, and so is made for the largest.
	buffer  []int64
	largest kernel.Region
}

// BuildBands returns the names of the kernel's bands in folder. It may start from those in others too.
func BuildBands(ctx context.Context, trials *study.Surveyed, observer study.Observer, folder string, others ...string) (names []string, err error) {
	b, samples := &bandBuilder{Surveyed: trials, folder: folder}, len(trials.Survey.Keys)
	for _, source := range append([]string{folder}, others...) {
		bands, err := ListBands(source)
		if err != nil {
			return nil, err
		}
		b.known = append(b.known, bands...)
	}
	slices.SortStableFunc(b.known, func(x, y *Band) int { return cmp.Compare(work(y), work(x)) })
	advance, finish := observer.Begin("kernel", kernel.Triangle(samples).Len()*len(trials.Survey.Trials))
	defer finish()
	regions := Regions(samples)
	b.largest = slices.MaxFunc(regions, func(x, y kernel.Region) int { return cmp.Compare(x.Len(), y.Len()) })
	for _, region := range regions {
		band, err := b.build(ctx, region, advance)
		if err != nil {
			return nil, err
		}
		names = append(names, filepath.Base(band.Path))
	}
	return names, nil
}

func work(band *Band) int { return band.Region().Len() * len(band.Trials) }

// runs is a fingerprint of the runs that a band sums.
func (b *bandBuilder) runs(end int, trials []int) string {
	words := []string{string(Bytes(b.Survey.Keys[:end]))}
	if b.Survey.Examples != nil {
		words = append(words, b.Survey.Examples.Fingerprint())
	}
	for _, failure := range b.Survey.Failures {
		if _, used := slices.BinarySearch(trials, failure.Trial); used && failure.Row < end {
			words = append(words, strconv.Itoa(failure.Row)+" "+strconv.Itoa(failure.Trial))
		}
	}
	return fingerprint.Of(words...)
}

// reusable picks stored bands for the start of a region that have no trial in common.
// It returns them with the trials that none of them has.
func (b *bandBuilder) reusable(region kernel.Region) (bands []*Band, rest []int) {
	rest = slices.Clone(b.Survey.Trials)
	for _, band := range b.known {
		if band.First != region.First || band.End > region.End {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(rest), func(trial int) bool {
			_, has := slices.BinarySearch(band.Trials, trial)
			return has
		})
		if len(left)+len(band.Trials) == len(rest) && band.Runs == b.runs(band.End, band.Trials) {
			bands, rest = append(bands, band), left
		}
	}
	return bands, rest
}

func (b *bandBuilder) build(ctx context.Context, region kernel.Region, advance func(int)) (*Band, error) {
	bands, rest := b.reusable(region)
	if len(bands) == 1 && len(rest) == 0 && bands[0].End == region.End && filepath.Dir(bands[0].Path) == b.folder {
		advance(work(bands[0]))
		return bands[0], nil
	}
	if b.buffer == nil {
		b.buffer = kernel.NewSums(b.largest, b.Count).Values
	} else {
		clear(b.buffer)
	}
	sums := &kernel.Sums{Region: region, Values: b.buffer[:region.Len()], Trials: b.Count, Advance: advance}
	var done []int
	for _, band := range bands {
		if err := b.extend(ctx, sums, band); err != nil {
			return nil, err
		}
		done = append(done, band.Trials...)
		advance(work(band))
	}
	var checkpoint *Band
	saved := time.Now()
	for group := range slices.Chunk(rest, b.GroupSize()) {
		if time.Since(saved) > 10*time.Second {
			var err error
			if checkpoint, err = b.save(sums, done, checkpoint); err != nil {
				return nil, err
			}
			saved = time.Now()
		}
		if err := b.Add(ctx, sums, group); err != nil {
			return nil, err
		}
		done = append(done, group...)
	}
	return b.save(sums, done, checkpoint)
}

// extend adds a stored band to the sums, and its trials for the rows that it lacks.
func (b *bandBuilder) extend(ctx context.Context, sums *kernel.Sums, band *Band) error {
	if err := band.AddTo(sums); err != nil || band.End == sums.End {
		return err
	}
	added := &kernel.Sums{
		Region: kernel.Region{First: band.End, End: sums.End, Columns: sums.End},
		Values: sums.Values[band.Region().Len():], Trials: sums.Trials, Advance: sums.Advance,
	}
	return b.Add(ctx, added, band.Trials)
}

func (b *bandBuilder) save(sums *kernel.Sums, trials []int, replaced *Band) (*Band, error) {
	trials = slices.Sorted(slices.Values(trials))
	band, err := WriteBand(b.folder, sums, trials, b.runs(sums.End, trials))
	if err == nil && replaced != nil {
		err = os.Remove(replaced.Path)
	}
	return band, err
}
