package lanes

import "github.com/simkern/simkern/solvers/graph"

// likelyTurns is what is expected of a loop that may end early.
const likelyTurns = 32

// GoOnWhile lets the innermost open loop end after a turn in which the condition holds in no lane. How many
// more turns a lane then takes depends on the back end, so those must change nothing that matters.
// [Program.Cost] does not bound such a loop.
func (b *Builder) GoOnWhile(condition graph.Node) {
	present := b.open[len(b.open)-1]
	present.endsEarly, present.goOn = true, b.g.Truth(condition)
}

// poll ends a turn with a store to no bank, which hands the condition to the loop.
func (l *lowering) poll(bl *block) {
	mask := l.apply(graph.OpLt, l.constant(0), l.compute([]graph.Node{bl.goOn})[0])
	l.run(instruction{op: opStore, depth: l.depth(), args: [3]value{mask}, at: bl.limit})
}

func (c *code) polls(in *instruction) bool { return c.cursors[in.at.cursor].bank == counting }

func (a *allocator) poll(in *instruction) {
	a.polledLanes = max(a.polledLanes, (int(in.part)+1)*a.width)
	a.save(a.load(in.args[0], 0), a.trays().goingOn+int32(8*a.width*int(in.part)))
	a.used(in.args[0])
}

// unlessAllDone returns a register that holds the turns that are left, or 0 if no lane goes on.
func (s *assembly) unlessAllDone(counter int32) pointer {
	s.load(s.spare, s.base, s.trays().goingOn)
	for lane := 1; lane < s.polledLanes; lane++ {
		s.load(s.brief, s.base, s.trays().goingOn+int32(8*lane))
		s.combine(graph.OpBitOr, s.spare, s.brief)
	}
	s.combine(graph.OpBitAnd, s.spare, s.set(counter, counter, -1))
	return s.spare
}
