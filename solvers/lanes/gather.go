package lanes

import (
	"math"
	"unsafe"

	"github.com/simkern/simkern/solvers/graph"
)

// A gather or scatter reaches another item in each lane. Not every processor has an instruction for that,
// and those that do gain little by it, so the lanes pass through the frame and are moved one by one.

// Span is some items of a bank, of which each lane picks one.
type Span struct{ Bank, Start, Items int }

// Gather returns the item that each lane's offset picks, as it stands at this point of the program.
// An offset is rounded down and brought within the span. NaN picks the first item.
func (b *Builder) Gather(from Span, offset graph.Node) graph.Node {
	s := b.picking(opGather, from, offset)
	s.node = b.fresh()
	b.add(s)
	return s.node
}

// Scatter writes the item that [Builder.Gather] would read.
func (b *Builder) Scatter(to Span, offset, value graph.Node) {
	s := b.picking(opScatter, to, offset)
	s.node = value
	b.written[to.Bank] = true
	delete(b.recent, to.Bank)
	b.add(s)
}

// picking goes through a cursor of its own, and so counts as reaching any item of the bank.
func (b *Builder) picking(op graph.Op, span Span, offset graph.Node) statement {
	last := max(span.Items-1, 0)
	b.item(span.Bank, At(span.Start))
	b.item(span.Bank, At(span.Start+last))
	within := b.g.Floor(b.g.Lesser(b.g.Greater(offset, graph.Zero), b.g.Const(float64(last))))
	return statement{
		op: op, at: address{cursor: b.intern(cursor{bank: span.Bank, parent: none, stride: 1})},
		picked: b.g.Add(within, b.g.Const(float64(span.Start))),
	}
}

// gather has the bank's first item as an operand, so that it keeps its place among the stores.
func (l *lowering) gather(s statement) {
	offsets := l.byteOffsets(s)
	bank := l.add(instruction{op: opMemory, depth: l.depth(), at: s.at})
	l.bound[l.images[s.node]] = l.run(instruction{op: opGather, depth: l.depth(), args: [3]value{offsets, bank}})
}

func (l *lowering) scatter(s statement) {
	args := [3]value{l.compute([]graph.Node{s.node})[0], l.byteOffsets(s)}
	l.run(instruction{op: opStore, scatters: true, depth: l.depth(), args: args, at: s.at})
}

// byteOffsets gives integers of 64 bits. A whole number plus 2⁵² has itself in its low bits.
func (l *lowering) byteOffsets(s statement) value {
	items := l.compute([]graph.Node{s.picked})[0]
	bytes := l.apply(graph.OpMul, items, l.constant(float64(8*l.itemLength(l.cursors[s.at.cursor].bank))))
	shift := l.constant(1 << 52)
	return l.apply(graph.OpBitXor, l.apply(graph.OpAdd, bytes, shift), shift)
}

func (a *allocator) gather(v value, in *instruction) {
	a.save(a.load(in.args[0], 0), a.trays().offsets)
	a.usedAll(in.operands())
	at, spread := a.home(in.args[1])
	a.act(action{op: opGather, at: at, spread: spread})
	to := a.take(a.wish[v], 0)
	a.act(action{op: opCopy, to: to, from: [3]register{inMemory}, at: place{a.frame(), a.trays().values}})
	a.hold(v, to)
}

func (a *allocator) scatter(in *instruction) {
	a.save(a.load(in.args[0], 0), a.trays().values)
	a.save(a.load(in.args[1], 0), a.trays().offsets)
	a.usedAll(in.operands())
	a.act(action{op: opScatter, at: a.item(in)})
}

// trays are where in the frame the general registers can reach the lanes of a vector.
type trays struct{ offsets, values, goingOn int32 }

// trays makes room for them when they are first needed.
func (r *routine) trays() trays {
	if r.madeTrays == (trays{}) {
		start, vector := int32(r.size), int32(8*r.width)
		r.madeTrays = trays{start, start + vector, start + 2*vector}
		r.size += (2 + maxParts) * int(vector)
	}
	return r.madeTrays
}

// moveLanes writes a gather or a scatter.
func (s *assembly) moveLanes(a *action) {
	for lane := range int32(s.width) {
		s.load(s.spare, s.base, s.trays().offsets+8*lane)
		s.combine(graph.OpBitAdd, s.spare, s.get(a.at.cursor))
		inBank, inTray := a.at.offset, s.trays().values+8*lane
		if !a.spread {
			inBank += 8 * lane
		}
		if a.op == opGather {
			s.load(s.spare, s.spare, inBank)
			s.store(s.spare, s.base, inTray)
		} else {
			s.load(s.brief, s.base, inTray)
			s.store(s.brief, s.spare, inBank)
		}
	}
}

// moveLanes interprets a gather or a scatter. A uniform bank has the same number for all lanes.
func (it *interpreter) moveLanes(s *step, values, offsets, bank unsafe.Pointer) {
	laneBytes := 8
	if it.uniform(it.cursors[s.args[1].cursor].bank) {
		laneBytes = 0
	}
	for lane, offset := range unsafe.Slice((*float64)(offsets), it.Lanes) {
		inBank := (*float64)(unsafe.Add(bank, int(math.Float64bits(offset))+lane*laneBytes))
		own := (*float64)(unsafe.Add(values, 8*lane))
		if s.op == opGather {
			*own = *inBank
		} else {
			*inBank = *own
		}
	}
}
