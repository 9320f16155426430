package lower

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

const (
	shortestRoll = 16   // turns; fewer are unrolled,
	largestTurns = 1500 // unless that makes more nodes than this
	mostFailures = 3
	mostTries    = 40 // for one loop, which may be cut into many
	never        = math.MaxInt
)

// endless is the count of a loop whose test has not yet bounded it.
var endless = at(maxItems)

// loop is a loop of the lane program.
type loop struct {
	count                         affine
	counter                       graph.Node
	opened                        int
	testing                       bool // its test is being evaluated
	steps                         []step
	initial, carried, next, final []graph.Node

	endsEarly bool
	goOn      graph.Node // holds in the lanes that need another turn of a loop that ends early
	mostTurns int        // that the arrays have room for
}

// manner is how a slot gets from one turn to the next. A guess that proves wrong
// gives way to a later one.
type manner int

const (
	stepping manner = iota // a whole number that grows by a constant
	asNumber
	asBoolean
	asArray // by copying its items
	lost    // as a record if it has a form, and else not at all, which is fine unless it is read
)

type carry struct {
	slot       *slot
	manner     manner
	stride     int
	initial    value
	during     value // at the start of a turn
	index      int   // among the loop's carried nodes
	form       form
	isNoRecord bool
}

// roller turns the next turns of a cycle into a loop. It guesses how slots change,
// evaluates a turn on that guess, and starts again until the guess holds.
type roller struct {
	*machine
	cycle
	carries []carry
	cost    int
	loop    *loop
	isLast  bool // any further turn is left to goja
}

// Signals that end an attempt to roll.
type (
	guessAgain struct{}
	tooShort   struct{ turns int }
)

// roll reports whether it made a loop. If not, nothing has changed.
func (m *machine) roll(c cycle, p *progress) bool {
	r := &roller{machine: m, cycle: c, cost: p.cost}
	for _, seen := range p.last {
		// To carry an array or object restricts its use, so that waits until a rolled turn has changed it too.
		if !m.irregular || isPrimitive(seen.after) {
			r.learn(seen)
		}
	}
	frozen := len(m.frozen)
	var short tooShort
	var isShort bool
	refusal := failureOf(func() { short, isShort = catch[tooShort](r.run) })
	p.wait, p.tries = max(1, short.turns), p.tries+1
	if refusal != nil {
		m.unrolled, p.failures = refusal, p.failures+1
	}
	if p.failures == mostFailures || p.tries == mostTries {
		p.wait = never
	}
	if refusal != nil || isShort {
		m.forgetRecords(frozen)
		return false
	}
	p.isOver = r.isLast
	return true
}

func (r *roller) run() {
	if len(r.loops) == lanes.MaxDepth {
		r.refuse("loops nested over %d deep", lanes.MaxDepth)
	}
	for again := true; again; {
		_, again = catch[guessAgain](func() {
			r.retrying(func() { r.commit(r.within(&scope{condition: graph.One}, r.attempt)) })
		})
	}
}

// learn notes how a slot changed in a turn, and reports whether that was news.
func (r *roller) learn(seen change) bool {
	found := carry{slot: seen.slot, manner: lost}
	before, wasNumber := seen.before.(number)
	switch after := seen.after.(type) {
	case number:
		if wasNumber || seen.before == unset {
			found.manner = asNumber
		}
		from, wasWhole := r.lineOf(before)
		if to, isWhole := r.lineOf(after); wasNumber && wasWhole && isWhole && to.minus(from).isConstant() {
			found.manner, found.stride = stepping, to.minus(from).offset
		}
	case boolean:
		if seen.before.typeOf() == "boolean" || seen.before == unset {
			found.manner = asBoolean
		}
	case *array:
		found.manner = asArray
	case *either:
		if _, wasArray := seen.before.(*array); wasArray {
			found.manner = asArray
		}
	}
	i := slices.IndexFunc(r.carries, func(c carry) bool { return c.slot == seen.slot })
	if i < 0 {
		if found.manner >= asArray && seen.before == seen.after {
			return false
		}
		if found.manner == lost && isPrimitive(seen.after) && seen.before.typeOf() != seen.after.typeOf() {
			return r.learn(change{seen.slot, seen.after, seen.after}) // a first turn gave it its type
		}
		r.carries = append(r.carries, found)
		return true
	}
	return r.carries[i].reconcile(found)
}

func (c *carry) reconcile(found carry) (changed bool) {
	switch {
	case c.manner == lost, c.manner == found.manner && c.stride == found.stride, c.manner == asNumber && found.manner == stepping:
		return false
	case c.manner == stepping && found.manner <= asNumber:
		c.manner, c.stride = asNumber, 0
	default:
		c.manner = lost
	}
	return true
}

func (r *roller) attempt() {
	l := &loop{count: endless, counter: r.fresh(), mostTurns: maxItems}
	r.loop, r.isLast = l, false
	r.prepare()
	outerSteps := r.steps
	l.opened, r.loops, r.steps = r.tick(), append(slices.Clip(r.loops), l), nil
	for _, c := range r.carries {
		r.set(c.slot, c.during)
	}
	r.finishTurn(r.within(&scope{condition: graph.One}, func() { r.unlessLeaving(r.oneTurn) }))
	l.steps, r.loops = r.steps, r.loops[:len(r.loops)-1]
	r.steps = append(outerSteps, step{loop: l})
	r.conclude()
}

// prepare gives each carried slot its value for the start of any turn.
func (r *roller) prepare() {
	l := r.loop
	for i := range r.carries {
		c := &r.carries[i]
		c.initial, c.during = blended(r.narrow(c.slot.value)), unreadable
		start, fresh := graph.Zero, r.fresh()
		switch initial := c.initial.(type) {
		case number:
			if _, isWhole := r.lineOf(initial); c.manner == stepping && (!isWhole || initial.node == r.g.Neg(graph.Zero)) {
				c.manner, c.stride = asNumber, 0
			}
			start = initial.node
		case boolean:
			start = graph.Node(initial)
		}
		switch kind := c.initial.typeOf(); {
		case c.manner <= asNumber && (kind == "number" || c.initial == unset && c.manner == asNumber):
			c.during = number{node: fresh}
		case c.manner == asBoolean && (kind == "boolean" || c.initial == unset):
			c.during = boolean(r.g.Truth(fresh))
		case c.manner == asArray:
			c.during = r.carryArray(i)
		default:
			c.manner = lost
		}
		if c.manner == lost {
			r.carryRecord(c)
		}
		if c.manner > asBoolean {
			continue
		}
		c.index, l.initial, l.carried = len(l.initial), append(l.initial, start), append(l.carried, fresh)
	}
}

// oneTurn evaluates a turn that no earlier one has left, in which stepping slots follow the counter.
func (r *roller) oneTurn() {
	l, depth, unsettled := r.loop, len(r.loops)-1, len(r.unsettled)
	watch := &scope{condition: graph.One, watchOnly: true}
	for _, c := range r.carries {
		if c.manner == stepping {
			line, _ := r.lineOf(c.initial.(number))
			line.strides[depth] = c.stride
			r.set(c.slot, r.numberAt(line))
		}
	}
	var seen []change
	continues := false
	r.commit(r.within(watch, func() {
		l.testing = true
		r.turn(r.cycle, func() { l.testing = false; r.checkLength() }, func() { continues = true })
		r.settleRows(unsettled)
		r.unlessLeaving(func() { seen = r.observe(watch) })
	}))
	if !continues {
		panic(tooShort{1})
	}
	r.verify(seen, watch)
}

func (r *roller) checkLength() {
	if turns := greatest(r.loop.count, r.loops); turns < 2 || turns < shortestRoll && turns*r.cost < largestTurns {
		panic(tooShort{turns + 1})
	}
}

// verify checks the guess against the turns that go on to another.
func (r *roller) verify(seen []change, watch *scope) {
	wrong := false
	for _, c := range r.carries {
		if _, changed := watch.position[c.slot]; !changed && c.manner == stepping {
			seen = append(seen, change{c.slot, r.whole(0), r.whole(0)})
		}
	}
	for _, c := range seen {
		if c.before != c.after || c.before.typeOf() == "number" {
			wrong = r.learn(c) || wrong
		}
	}
	if wrong {
		panic(guessAgain{})
	}
}

// finishTurn checks the guess against every turn, even one that leaves, and closes the loop.
func (r *roller) finishTurn(changes []change) {
	l, wrong := r.loop, false
	r.commit(changes)
	for _, c := range changes {
		seen := change{c.slot, blended(r.narrow(c.before)), blended(c.after)}
		i := slices.IndexFunc(r.carries, func(known carry) bool { return known.slot == c.slot })
		switch {
		case i < 0 && !r.same(seen.before, seen.after):
			wrong = true
			r.learn(seen)
			if seen.before.typeOf() == "number" && r.carries[len(r.carries)-1].manner == stepping {
				r.carries[len(r.carries)-1].manner, r.carries[len(r.carries)-1].stride = asNumber, 0
			}
		case i >= 0 && r.carries[i].manner < asArray && seen.before.typeOf() != seen.after.typeOf():
			r.carries[i].manner, wrong = lost, true
		}
	}
	if wrong || !r.recordsFit() || !r.copyArrays() {
		panic(guessAgain{})
	}
	r.considerEndingEarly()
	if l.count == endless && !l.endsEarly {
		r.refuseEndless()
	}
	r.checkLength()
	for _, c := range r.carries {
		if c.manner <= asBoolean {
			l.next = append(l.next, r.toNumber(r.get(c.slot)).node)
		} else if c.form != nil {
			l.next = append(l.next, r.encode(c.form, c.slot.value)...)
		}
	}
	for range l.next {
		l.final = append(l.final, r.fresh())
	}
}

func (r *roller) refuseEndless() {
	r.at = r.start
	if !r.mayLeave() {
		panic(exhausted{r.refusal("a loop with no end in sight")})
	}
	r.refuse(doubtfulEnd)
}

// conclude gives each slot its value after the loop.
func (r *roller) conclude() {
	for _, c := range r.carries {
		switch c.manner {
		case stepping, asNumber:
			r.set(c.slot, number{node: r.loop.final[c.index]})
		case asBoolean:
			after := boolean(r.g.Truth(r.loop.final[c.index]))
			if c.initial == no && r.loop.next[c.index] == graph.Node(c.during.(boolean)) {
				after = no
			}
			r.set(c.slot, after)
		default:
			if c.form != nil {
				c.during = r.decode(c.form, r.loop.final[c.index:])
			}
			r.set(c.slot, c.during)
		}
	}
	leaving := r.leaving()
	if r.isLast {
		r.doubtWhere(r.g.Not(leaving))
		return
	}
	for _, c := range r.carries {
		if c.manner == stepping {
			line, _ := r.lineOf(c.initial.(number))
			exact := value(r.numberAt(line.plus(r.loop.count, c.stride)))
			if leaving != graph.Zero {
				exact = r.merge(leaving, c.slot.value, exact)
			}
			r.set(c.slot, exact)
		}
	}
}
