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
			for i, task := range d.overlap(d.frugalOrder(), parts, t.registers/4-2) {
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
		if p.waiting[i], p.unread[i] = int32(len(d[i].before)), d[i].readers; d[i].outlives {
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
		if p.unread[at] == 1 {
			growth--
		}
	}
	return growth
}

// frugalOrder does a task only when a result needs it, unless it costs no register.
func (d tasks) frugalOrder() []int32 {
	p, order := d.start(), make([]int32, 0, len(d))
	var free []int32
	do := func(first int32) {
		for free = append(free, first); len(free) > 0; {
			i := free[len(free)-1]
			if free = free[:len(free)-1]; p.waiting[i] != 0 || i != first && p.growth(i) > 0 {
				continue
			}
			p.finish(i)
			order = append(order, i)
			for _, at := range d[i].after {
				if d[at].op != opStore {
					free = append(free, at)
				}
			}
			for _, at := range d[i].after {
				if d[at].op == opStore {
					free = append(free, at)
				}
			}
		}
	}
	var path []int32
	for root := range d {
		t := &d[root]
		stored := slices.ContainsFunc(t.after, func(at int32) bool { return d[at].op == opStore })
		if t.readers > 0 && !t.outlives && !stored {
			continue
		}
		for path = append(path, int32(root)); len(path) > 0; {
			i := path[len(path)-1]
			if p.waiting[i] <= 0 {
				do(i)
				path = path[:len(path)-1]
				continue
			}
			from := len(path)
			for _, at := range d[i].before {
				if p.waiting[at] != none {
					path = append(path, at)
				}
			}
			slices.Sort(path[from:])
			slices.Reverse(path[from:]) // the oldest is done first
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
