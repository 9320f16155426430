package boolnet

// instruction computes one gate. Negations cost nothing: a gate whose operands are
// both negated is stored as their OR, and remembered to be upside down.
type instruction struct {
	op   operation
	a, b uint32
}

type operation uint8

const (
	and operation = iota
	andNot
	or
)

// machine updates a block of states. It serves one goroutine.
type machine struct {
	code    []instruction
	outputs []Expr   // each gene's next value, as a slot
	slots   []vector // one for each node
	state   block    // the genes' slots
	next    block
}

func newMachine(n *Network) *machine {
	m := &machine{slots: make([]vector, n.nodeCount()), next: make(block, len(n.genes))}
	m.state = m.slots[1:n.firstGate()]
	stored := make([]Expr, len(m.slots))
	for node := range stored {
		stored[node] = nodeExpr(node)
	}
	for i, g := range n.gates {
		a, b, op := g.a.through(stored), g.b.through(stored), and
		switch {
		case a.negated() && b.negated():
			op = or
			stored[n.firstGate()+i] ^= 1
		case a.negated():
			a, b, op = b, a, andNot
		case b.negated():
			op = andNot
		}
		m.code = append(m.code, instruction{op, uint32(a.node()), uint32(b.node())})
	}
	for _, rule := range n.rules {
		m.outputs = append(m.outputs, rule.through(stored))
	}
	return m
}

// step updates all genes at once.
func (m *machine) step() {
	m.evaluate()
	copy(m.state, m.next)
}

// evaluate applies the rules to m.state, and leaves the result in m.next. The loops
// over words are written out because the compiler does not unroll them.
func (m *machine) evaluate() {
	slots := m.slots
	results := slots[len(slots)-len(m.code):]
	for i, in := range m.code {
		r, a, b := &results[i], &slots[in.a], &slots[in.b]
		switch in.op {
		case and:
			r[0], r[1], r[2], r[3] = a[0]&b[0], a[1]&b[1], a[2]&b[2], a[3]&b[3]
			r[4], r[5], r[6], r[7] = a[4]&b[4], a[5]&b[5], a[6]&b[6], a[7]&b[7]
		case andNot:
			r[0], r[1], r[2], r[3] = a[0]&^b[0], a[1]&^b[1], a[2]&^b[2], a[3]&^b[3]
			r[4], r[5], r[6], r[7] = a[4]&^b[4], a[5]&^b[5], a[6]&^b[6], a[7]&^b[7]
		case or:
			r[0], r[1], r[2], r[3] = a[0]|b[0], a[1]|b[1], a[2]|b[2], a[3]|b[3]
			r[4], r[5], r[6], r[7] = a[4]|b[4], a[5]|b[5], a[6]|b[6], a[7]|b[7]
		}
	}
	for gene, output := range m.outputs {
		r, a, flip := &m.next[gene], &slots[output.node()], -uint64(output&1)
		r[0], r[1], r[2], r[3] = a[0]^flip, a[1]^flip, a[2]^flip, a[3]^flip
		r[4], r[5], r[6], r[7] = a[4]^flip, a[5]^flip, a[6]^flip, a[7]^flip
	}
}

// hold gives the fixed genes their values in every lane.
func (m *machine) hold(n *Network) {
	for gene := range m.state {
		if value, fixed := n.Fixed(gene); fixed {
			m.state[gene] = fill(value)
		}
	}
}

// counter loads the blocks that together hold every setting of some genes.
type counter struct {
	genes   []int // the first is the lowest bit of a setting's number
	pattern [laneBits]vector
}

func newCounter(genes []int) *counter {
	c := &counter{genes: genes}
	for bit := range min(laneBits, len(genes)) {
		c.pattern[bit] = counting(bit)
	}
	return c
}

func (c *counter) blocks() int { return 1 << max(0, len(c.genes)-laneBits) }

// settings is the number of lanes in use in each block.
func (c *counter) settings() int { return 1 << min(laneBits, len(c.genes)) }

func (c *counter) load(b block, number int) {
	for bit, gene := range c.genes {
		if bit < laneBits {
			b[gene] = c.pattern[bit]
		} else {
			b[gene] = fill(number>>(bit-laneBits)&1 == 1)
		}
	}
}
