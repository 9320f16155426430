package lanes

// MaxDepth is how deeply loops may nest.
const MaxDepth = 8

// Index is a whole number that is the same in every lane: a constant plus multiples
// of the counters of the loops around it. Indexes can be compared with ==.
type Index struct {
	offset  int
	strides [MaxDepth]int // by loop, outermost first
}

// At returns the constant index n.
func At(n int) Index { return Index{offset: n} }

// Add returns i + n.
func (i Index) Add(n int) Index { return i.Plus(At(n)) }

// Plus returns i + j.
func (i Index) Plus(j Index) Index {
	i.offset += j.offset
	for depth, stride := range j.strides {
		i.strides[depth] += stride
	}
	return i
}

// Times returns i * n.
func (i Index) Times(n int) Index {
	i.offset *= n
	for depth := range i.strides {
		i.strides[depth] *= n
	}
	return i
}

// Constant returns the value of i if it depends on no counter.
func (i Index) Constant() (int, bool) { return i.offset, i == At(i.offset) }
