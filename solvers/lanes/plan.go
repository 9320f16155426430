package lanes

import "github.com/simkern/simkern/solvers/graph"

// planner gives values their slots, using each again once its value is dead.
type planner struct {
	*interpreter
	places []place
	free   []place
	opened []int
}

func newInterpreter(c *code) *interpreter {
	p := planner{interpreter: &interpreter{code: c, slots: len(c.constants)}, places: make([]place, len(c.values))}
	dying := make([][]value, len(c.order))
	for v, position := range c.lastUses() {
		if position != none && !c.values[v].isLeaf() && c.values[v].op != opCarried {
			dying[position] = append(dying[position], value(v))
		}
	}
	for position, v := range c.order {
		p.plan(v)
		for _, dead := range dying[position] {
			p.free = append(p.free, p.places[dead])
		}
	}
	c.values, c.order = nil, nil
	return p.interpreter
}

func (p *planner) plan(v value) {
	switch in := &p.values[v]; in.op {
	case opLoop:
		for _, k := range p.loops[in.id].carries {
			// A slot that is never shared survives the turns of outer loops too.
			p.places[k.current] = p.slot(p.slots)
			p.places[k.final] = p.places[k.current]
			p.slots++
			p.step(opCopy, p.places[k.current], k.initial)
		}
		p.opened = append(p.opened, len(p.steps))
		p.steps = append(p.steps, step{op: opLoop, loop: in.id})
	case opEnd:
		for _, k := range p.loops[in.id].carries {
			p.step(opCopy, p.places[k.current], k.next)
		}
		start := p.opened[len(p.opened)-1]
		p.opened, p.steps[start].jump = p.opened[:len(p.opened)-1], len(p.steps)
		p.steps = append(p.steps, step{op: opEnd, loop: in.id, jump: start})
	case opStore:
		p.store(in)
	case opGather:
		p.places[v] = p.take()
		p.moveLanes(opGather, p.places[v], in.args[0], p.values[in.args[1]].at)
	default:
		p.places[v] = p.take()
		p.step(in.op, p.places[v], in.operands()...)
	}
}

func (p *planner) store(in *instruction) {
	switch {
	case in.scatters:
		values := p.take()
		p.step(opCopy, values, in.args[0])
		p.moveLanes(opScatter, values, in.args[1], in.at)
		p.free = append(p.free, values)
	case p.polls(in):
		p.step(opPoll, place{}, in.args[0])
		p.steps[len(p.steps)-1].loop = p.steps[p.opened[len(p.opened)-1]].loop
	default:
		p.step(opCopy, p.item(in.at), in.args[0])
	}
}

func (p *planner) moveLanes(op graph.Op, values place, offsets value, bank address) {
	p.steps = append(p.steps, step{op: op, to: values, args: [3]place{p.places[offsets], p.item(bank)}})
}

func (p *planner) step(op graph.Op, to place, args ...value) {
	s := step{op: op, to: to, args: [3]place{to, to, to}}
	var borrowed []place
	for k, v := range args {
		switch in := &p.values[v]; {
		case in.op == graph.OpConst:
			s.args[k] = p.slot(int(in.id))
		case in.op != opMemory:
			s.args[k] = p.places[v]
		case p.uniform(p.cursors[in.at.cursor].bank):
			s.args[k] = p.take()
			borrowed = append(borrowed, s.args[k])
			p.steps = append(p.steps, step{op: opSpread, to: s.args[k], args: [3]place{p.item(in.at)}})
		default:
			s.args[k] = p.item(in.at)
		}
	}
	p.steps, p.free = append(p.steps, s), append(p.free, borrowed...)
}

func (p *planner) item(at address) place {
	return place{at.cursor, at.offset * int32(p.code.step(at.cursor))}
}

func (p *planner) slot(n int) place { return place{int32(len(p.cursors)), int32(n * 8 * p.Lanes)} }

func (p *planner) take() place {
	if len(p.free) == 0 {
		p.slots++
		return p.slot(p.slots - 1)
	}
	last := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return last
}
