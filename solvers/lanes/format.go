package lanes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/graph"
)

// String lists what a Run does in each lane, after terms have been fused, moved out of loops or
// dropped, and before registers are chosen. Item 4 of bank 1 is "b1[4]", and the loops count in
// i, j and so on. For machine code, functions such as exp are written out.
func (p *Program) String() string {
	c := p.listing
	var text strings.Builder
	line := func(depth uint8, format string, args ...any) {
		fmt.Fprintf(&text, strings.Repeat("  ", int(depth))+format+"\n", args...)
	}
	for _, v := range c.order {
		switch in := &c.values[v]; in.op {
		case opLoop:
			for _, k := range c.loops[in.id].carries {
				line(in.depth, "v%d = %s", k.current, c.names(k.initial))
			}
			line(in.depth, "for %c < %s {", 'i'+in.depth, c.index(c.loops[in.id].limit))
		case opEnd:
			for _, k := range c.loops[in.id].carries {
				line(in.depth+1, "v%d = %s", k.current, c.names(k.next))
			}
			line(in.depth, "}")
			for _, k := range c.loops[in.id].carries {
				line(in.depth, "v%d = v%d", k.final, k.current)
			}
		case opStore:
			switch {
			case in.scatters:
				line(in.depth, "scatter(%s, %s)", c.names(in.operands()...), c.itemName(in.at))
			case c.polls(in):
				line(in.depth, "goOnWhile(%s)", c.names(in.args[0]))
			default:
				line(in.depth, "%s = %s", c.itemName(in.at), c.names(in.args[0]))
			}
		case opGather:
			line(in.depth, "v%d = gather(%s)", v, c.names(in.operands()...))
		case opPrefetch:
			line(in.depth, "prefetch(%s)", c.itemName(in.at))
		case opCopy:
			line(in.depth, "v%d = %s", v, c.names(in.args[0]))
		case opFNMA:
			line(in.depth, "v%d = fnma(%s)", v, c.names(in.operands()...))
		case opFMS:
			line(in.depth, "v%d = fms(%s)", v, c.names(in.operands()...))
		default:
			line(in.depth, "v%d = %s(%s)", v, in.op, c.names(in.operands()...))
		}
	}
	return text.String()
}

// snapshot keeps code as it is before a back end rewrites it.
func (c *code) snapshot() *code {
	kept := *c
	kept.values, kept.order, kept.loops = slices.Clone(c.values), slices.Clone(c.order), slices.Clone(c.loops)
	return &kept
}

func (c *code) names(values ...value) string {
	names := make([]string, len(values))
	for i, v := range values {
		switch in := &c.values[v]; in.op {
		case graph.OpConst:
			names[i] = fmt.Sprint(c.constants[in.id])
		case opMemory:
			names[i] = c.itemName(in.at)
		default:
			names[i] = fmt.Sprint("v", v)
		}
	}
	return strings.Join(names, ", ")
}

func (c *code) itemName(at address) string {
	return fmt.Sprintf("b%d[%s]", c.cursors[at.cursor].bank, c.index(at))
}

// index writes an address as a sum, such as "3*i + j + 1".
func (c *code) index(at address) string {
	var terms []string
	for id := at.cursor; c.cursors[id].parent != none; id = c.cursors[id].parent {
		terms = append(terms, strings.TrimPrefix(fmt.Sprintf("%d*%c", c.cursors[id].stride, c.counter(id)), "1*"))
	}
	slices.Reverse(terms)
	if at.offset != 0 || terms == nil {
		terms = append(terms, fmt.Sprint(at.offset))
	}
	return strings.Join(terms, " + ")
}

// counter names the loop with which a cursor moves.
func (c *code) counter(cursor int32) byte {
	moving := slices.IndexFunc(c.loops, func(l loop) bool { return slices.Contains(l.cursors, cursor) })
	opening := slices.IndexFunc(c.values, func(in instruction) bool { return in.op == opLoop && int(in.id) == moving })
	return 'i' + c.values[opening].depth
}
