package lanes

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// schedule reorders each stretch of code that has no loop's edge in it: first to
// keep few values alive, and then, within that, to wait less for results.
func (c *code) schedule(t *target, parts int) {
	last, local := c.lastUses(), slices.Repeat([]int32{none}, len(c.values))
	for start := 0; start < len(c.order); start++ {
		end := start
		for end < len(c.order) && c.values[c.order[end]].op != opLoop && c.values[c.order[end]].op != opEnd {
			end++
		}
		stretch := c.order[start:end]
		if len(stretch) > 2 {
			d := c.dependences(stretch, local)
			for i, v := range stretch {
				d[i].outlives, local[v] = int(last[v]) >= end, none
			}
			// An order that about fits the registers is left alone, as it may share what it loads.
			// So is a short one, which loses more by waiting than by spilling.
			order := d.order(false)
			if len(stretch) > fewInstructions && d.pressure(order)*parts > t.registers*5/4 {
				order = d.order(true)
			}
			for i, task := range d.overlap(order, parts, (t.registers-12)*5/8) {
				stretch[i] = d[task].value
			}
		}
		start = end
	}
}

// progress tracks which tasks can be done next.
type progress struct {
	tasks
	waiting []int32 // by task: how many must still come first, or none once it is done
	unread  []int32
}

func (d tasks) start() progress {
	p := progress{d, make([]int32, len(d)), make([]int32, len(d))}
	for i := range d {
		p.waiting[i], p.unread[i] = int32(len(d[i].before)), d[i].readers
		if d[i].outlives {
			p.unread[i]++
		}
	}
	return p
}

func (p progress) finish(i int32) {
	t := &p.tasks[i]
	p.waiting[i] = none
	for _, at := range t.before[:t.inputs] {
		p.unread[at]--
		if t.op == opStore {
			p.unread[at] = 0 // it no longer needs a register
		}
	}
	for _, at := range t.after {
		p.waiting[at]--
	}
}

// growth returns how many more values would be alive after a task.
func (p progress) growth(i int32) int {
	t, growth := &p.tasks[i], 1
	if t.op == opStore || t.op == opPrefetch {
		growth = 0
	}
	for _, at := range t.before[:t.inputs] {
		if p.unread[at] == 1 || t.op == opStore && p.unread[at] > 1 {
			growth--
		}
	}
	return growth
}

// pressure returns the most values that are alive at once.
func (d tasks) pressure(order []int32) (most int) {
	p, alive := d.start(), 0
	for _, i := range order {
		alive += p.growth(i)
		most = max(most, alive)
		p.finish(i)
	}
	return most
}

// order keeps to the order of writing, but stores as early as it can. If frugal, it
// puts a task off until a result needs it, unless the task costs no register.
func (d tasks) order(frugal bool) []int32 {
	p, order := d.start(), make([]int32, 0, len(d))
	isStore := func(i int32) bool { return d[i].op == opStore }
	var do func(i int32)
	do = func(i int32) {
		p.finish(i)
		order = append(order, i)
		for _, next := range d[i].after {
			if isStore(next) && p.waiting[next] == 0 {
				do(next)
			}
		}
		for _, next := range slices.Backward(d[i].after) {
			if frugal && p.waiting[next] == 0 && p.growth(next) <= 0 {
				do(next)
			}
		}
	}
	var need func(i int32)
	need = func(i int32) {
		if p.waiting[i] > 0 {
			slices.Sort(d[i].before[:d[i].inputs])
			for _, at := range d[i].before {
				need(at)
			}
		}
		if p.waiting[i] == 0 {
			do(i)
		}
	}
	for i := range d {
		if t := &d[i]; !frugal || t.readers == 0 || t.outlives || slices.ContainsFunc(t.after, isStore) {
			need(int32(i))
		}
	}
	return order
}

const (
	lookAhead = 96 // tasks
	issueTime = 4  // tenths of a cycle
)

// latency returns the tenths of a cycle until a result is ready.
func latency(op graph.Op) int32 {
	switch op {
	case graph.OpDiv:
		return 130
	case graph.OpSqrt:
		return 200
	case graph.OpFMA, opFMS, opFNMA, graph.OpLt, graph.OpLe, graph.OpEq, graph.OpNe:
		return 40
	case graph.OpMul:
		return 30
	}
	return 20
}

// overlap fills waits with tasks from a little further on, as long as those hold few registers.
func (d tasks) overlap(order []int32, parts, spare int) []int32 {
	p, result := d.start(), make([]int32, 0, len(d))
	readyAt, grown := make([]int32, len(d)), make([]int8, len(d))
	now, lead := int32(0), 0
	for head := 0; head < len(order); {
		if first := order[head]; p.waiting[first] == none {
			head, lead = head+1, lead-int(grown[first])
			continue
		}
		best := order[head]
		for _, i := range order[head+1 : min(head+lookAhead, len(order))] {
			if readyAt[best] <= now {
				break
			}
			if p.waiting[i] == 0 && readyAt[i] < readyAt[best] && (lead+p.growth(i))*parts <= spare {
				best = i
			}
		}
		grown[best] = int8(p.growth(best))
		lead += int(grown[best])
		now = max(now, readyAt[best])
		for _, at := range d[best].after {
			readyAt[at] = max(readyAt[at], now+latency(d[best].op))
		}
		now += int32(issueTime * parts)
		p.finish(best)
		result = append(result, best)
	}
	return result
}
