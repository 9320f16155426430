package jump

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
)

const (
	// MaxFlips is the most that one run may make.
	MaxFlips = 10_000_000
	// fastest stands for any higher rate, so that sums stay finite.
	fastest = 1e300
	// closeRates is the widest ratio of rates at which passing turns is quicker than summing.
	closeRates = 4
	// manyGenes is the fewest for which a tree of sums is quicker than summing.
	manyGenes = 256
	// FlipsAtOnce is the most that one call of Advance returns.
	FlipsAtOnce = 1024
)

// Flip is one change. Step is 1 if the gene turned on, and -1 if it turned off.
type Flip struct {
	Time       float64
	Gene, Step int32
}

// Error is a run's failure, and the gene at fault.
type Error struct{ Gene, Cause string }

func (e *Error) Error() string { return e.Gene + ": " + e.Cause }

func checkRate(gene string, rate float64) error {
	if rate >= 0 && rate <= math.MaxFloat64 {
		return nil
	}
	return &Error{gene, fmt.Sprintf("its rate is %g, but a rate must be finite and not negative", rate)}
}

// slot is the state of a cell.
type slot struct {
	cursor uint32 // its entry, in the present state
	listed uint32 // 1 for a gene that is among the candidates
}

// Walker makes one run after another, on one goroutine.
type Walker struct {
	*Process
	// Tick, if not 0, is the length of every wait. It must be set before the first run.
	Tick float64

	formulas   *graph.Evaluator
	parameters []float64
	rate       []float64
	moves      []uint8 // 1 for each rate that is not 0
	// Where the rates are close, every candidate gets turns at the highest, which is 1 over
	// meanWait, and passes if 64 random bits are above its rate's bar. Otherwise meanWait is 0.
	meanWait float64
	bars     []uint64

	on    []uint8
	slots []slot
	// The first count candidates include every gene that can flip. One that no longer can is
	// dropped only when it is chosen, and that turn passes with no flip, which changes no probability.
	candidates []uint32
	count      uint32
	// sums adds up the candidates' rates, if those differ.
	sums []float64
	// With many genes whose rates differ, a tree holds every gene's rate instead. All rates then
	// count as moving, so that the candidates are the genes whose rate may have changed.
	tree     random.SumTree
	usesTree bool
	// stale has a bit for each condition whose cursor has moved.
	stale []uint64

	draws random.Quick
	// now is the time of the last turn, and next that of the coming one.
	now, next float64
	flipped   int
	failure   error
	flips     []Flip
}

// NewWalker returns a walker, which needs [Walker.Start].
func (p *Process) NewWalker() *Walker {
	genes := len(p.genes)
	return &Walker{
		Process: p, formulas: p.rates.Clone(), moves: make([]uint8, p.rateCount), bars: make([]uint64, p.rateCount),
		on: make([]uint8, len(p.cells)), slots: make([]slot, len(p.cells)), candidates: make([]uint32, genes+1), sums: make([]float64, genes),
		stale: make([]uint64, (len(p.cells)-genes+63)/64), flips: make([]Flip, FlipsAtOnce), tree: random.NewSumTree(genes),
	}
}

// State gives each gene's 0 or 1. It may be changed just before Start.
func (w *Walker) State() []uint8 { return w.on[:len(w.genes)] }

// Time is that of the last turn.
func (w *Walker) Time() float64 { return w.now }

// Start begins a run at time 0, in the present state. The held genes never flip.
func (w *Walker) Start(parameters []float64, held []int, key random.Key) {
	if w.rate == nil || !slices.Equal(parameters, w.parameters) {
		w.setRates(parameters)
	}
	slots, on, genes := w.slots, w.on, len(w.genes)
	for i, starts := range w.starts {
		slots[i].cursor = starts[on[i]&1]
	}
	for _, gene := range held {
		slots[gene].cursor = 0
	}
	for _, wire := range w.fromGenes {
		slots[wire.reader].cursor |= wire.bit * uint32(on[wire.from])
	}
	for condition := genes; condition < len(slots); condition++ {
		on[condition] = uint8(w.entries[slots[condition].cursor])
		for _, wires := range [][]wire{w.toGenes[condition], w.toConditions[condition]} {
			for _, wire := range wires {
				slots[wire.reader].cursor |= wire.bit * uint32(on[condition])
			}
		}
	}
	candidates, entries, moves, count := w.candidates, w.entries, w.moves, uint32(0)
	for gene := range slots[:genes] {
		listed := uint32(moves[entries[slots[gene].cursor]])
		candidates[count], slots[gene].listed = uint32(gene), listed
		count += listed
	}
	w.count, w.draws, w.now, w.flipped, w.failure = count, key.Quick(), 0, 0, nil
	w.next = w.nextTime()
}

func (w *Walker) setRates(parameters []float64) {
	w.parameters = append(w.parameters[:0], parameters...)
	w.rate = slices.Grow(w.rate[:0], w.rateCount)[:w.rateCount]
	w.formulas.Eval(w.rate, nil, parameters)
	lowest, highest := fastest, 0.0
	for i, rate := range w.rate {
		w.moves[i] = 0
		if rate != 0 {
			w.moves[i], lowest, highest = 1, min(lowest, rate), max(highest, rate)
		}
	}
	w.meanWait = 0
	if lowest > 1/fastest && highest > 0 && highest < fastest && highest <= closeRates*lowest && w.Tick == 0 {
		w.meanWait = 1 / highest
		for i, rate := range w.rate {
			w.bars[i] = math.MaxUint64
			if rate != 0 && rate != highest {
				w.bars[i] = uint64(int64(rate/highest*0x1p62)) << 2
			}
		}
	}
	w.usesTree = w.meanWait == 0 && len(w.genes) >= manyGenes
	if w.usesTree {
		for i := range w.moves {
			w.moves[i] = 1
		}
	}
}

// Advance makes some of the flips up to a time, and returns them until its next call. If they are
// fewer than FlipsAtOnce, that time is reached. Where a run is stopped makes no difference to its course.
func (w *Walker) Advance(until float64) ([]Flip, error) {
	made := 0
	for made < len(w.flips) && w.next <= until {
		var place, luck uint64
		if w.meanWait != 0 {
			place, luck = bits.Mul64(w.draws.Bits(), uint64(w.count))
		} else {
			place = w.chooseByRate()
		}
		gene := w.candidates[place]
		chosen := &w.slots[gene]
		entry := w.entries[chosen.cursor]
		w.now = w.next
		if luck <= w.bars[entry] {
			w.count--
			w.candidates[place], chosen.listed = w.candidates[w.count], 0
			if w.moves[entry] != 0 {
				on := w.on[gene] ^ 1
				w.on[gene], w.flips[made] = on, Flip{w.now, int32(gene), 2*int32(on) - 1}
				made++
				w.flipped++
				w.tellReaders(gene)
				if len(w.stale) > 0 {
					w.updateConditions(gene)
				}
			}
		}
		if w.meanWait != 0 { // with no candidate, this is infinite
			w.next += float64(w.draws.Exponential()*w.meanWait) / float64(w.count)
		} else {
			w.next = w.nextTime()
		}
	}
	if w.flipped > MaxFlips && made > 0 {
		return nil, &Error{w.genes[w.flips[made-1].Gene], "it is still flipping after the limit of 10,000,000 flips in a run; shorten the time or lower the rates"}
	}
	return w.flips[:made], w.failure
}

// tellReaders moves the cursors of the genes that read a cell, and lists those that can then flip.
func (w *Walker) tellReaders(from uint32) {
	slots, candidates, entries, moves, count := w.slots, w.candidates, w.entries, w.moves, w.count
	for _, wire := range w.toGenes[from] {
		reader := &slots[wire.reader]
		reader.cursor ^= wire.bit
		joins := uint32(moves[entries[reader.cursor]]) &^ reader.listed // a branch here would be mispredicted
		candidates[count] = wire.reader
		count += joins
		reader.listed |= joins
	}
	w.count = count
}

func (w *Walker) tellConditions(from uint32) {
	for _, wire := range w.toConditions[from] {
		w.slots[wire.reader].cursor ^= wire.bit
		condition := int(wire.reader) - len(w.genes)
		w.stale[condition/64] |= 1 << (condition % 64)
	}
}

// updateConditions takes them in order, so that each is looked at once.
func (w *Walker) updateConditions(flipped uint32) {
	w.tellConditions(flipped)
	for word := range w.stale {
		for w.stale[word] != 0 {
			condition := len(w.genes) + 64*word + bits.TrailingZeros64(w.stale[word])
			w.stale[word] &= w.stale[word] - 1
			if value := uint8(w.entries[w.slots[condition].cursor]); value != w.on[condition] {
				w.on[condition] = value
				w.tellReaders(uint32(condition))
				w.tellConditions(uint32(condition))
			}
		}
	}
}

func (w *Walker) nextTime() float64 {
	if w.meanWait != 0 {
		return w.now + float64(w.draws.Exponential()*w.meanWait)/float64(w.count)
	}
	total := w.sumRates()
	switch {
	case total == 0:
		return math.Inf(1)
	case w.Tick != 0:
		return float64(float64(w.flipped+1) * w.Tick)
	}
	return w.now + w.draws.Exponential()/total
}

// sumRates also drops the candidates that cannot flip. Summing afresh keeps ordinary rates
// exact after a huge one has gone.
func (w *Walker) sumRates() (total float64) {
	kept := uint32(0)
	for _, gene := range w.candidates[:w.count] {
		entry := w.entries[w.slots[gene].cursor]
		rate, moves := w.rate[entry], uint32(w.moves[entry])
		if !(rate >= 0 && rate < fastest) {
			if w.failure = checkRate(w.genes[gene], rate); w.failure != nil {
				return 0
			}
			rate = fastest
		}
		if w.usesTree {
			w.tree.Set(int(gene), rate)
			w.slots[gene].listed = 0
			continue
		}
		total += rate
		w.candidates[kept], w.sums[kept], w.slots[gene].listed = gene, total, moves
		kept += moves
	}
	w.count = kept
	if w.usesTree {
		return w.tree.Total()
	}
	return total
}

func (w *Walker) chooseByRate() (place uint64) {
	if w.usesTree {
		w.candidates[0], w.count = uint32(w.tree.Choose(w.draws.Uniform()*w.tree.Total())), 1
		return 0
	}
	sums := w.sums[:w.count]
	target := math.Float64bits(w.draws.Uniform() * sums[len(sums)-1])
	for _, sum := range sums[:len(sums)-1] {
		place += (math.Float64bits(sum) - target) >> 63 // positive numbers compare as their bits do
	}
	return place
}
