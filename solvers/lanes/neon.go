package lanes

import (
	"encoding/binary"

	"github.com/simkern/simkern/solvers/graph"
)

// neonPointers stop short of R16 and R17, which the encoder uses, and leave out R18
// and R26 upward, which belong to the system and to Go.
var neonPointers = [...]pointer{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25}

const neonAddress pointer = 16

// neonMask is the vector register that the allocator never gets.
const neonMask register = 31

// neon encodes the Advanced SIMD instructions of arm64 (Arm's reference manual, C4).
type neon struct{ out []byte }

// neonOpcodes are for two lanes of 64 bits. Only loads and stores touch memory.
var neonOpcodes = [...]uint32{
	graph.OpAdd: 0x4e60d400, graph.OpSub: 0x4ee0d400, graph.OpMul: 0x6e60dc00, graph.OpDiv: 0x6e60fc00, graph.OpFMA: 0x4e60cc00,
	graph.OpNeg: 0x6ee0f800, graph.OpSqrt: 0x6ee1f800,
	graph.OpFloor: 0x4e619800, graph.OpCeil: 0x4ee18800, graph.OpTrunc: 0x4ee19800, graph.OpRoundEven: 0x4e618800,
	graph.OpLt: 0x6ee0e400, graph.OpLe: 0x6e60e400, graph.OpEq: 0x4e60e400, graph.OpNot: 0x6e205800,
	graph.OpBitAnd: 0x4e201c00, graph.OpBitOr: 0x4ea01c00, graph.OpBitXor: 0x6e201c00, graph.OpBitAdd: 0x4ee08400,
	graph.OpShiftUp: 0x4f005400 | (64+52)<<16, graph.OpShiftDown: 0x6f000400 | (128-52)<<16,
}

const (
	neonFMLS = 0x4ee0cc00
	neonBSL  = 0x6e601c00 // to = to ? n : m
	neonBIT  = 0x6ea01c00 // to = m ? n : to
	neonBIF  = 0x6ee01c00 // to = m ? to : n
	neonDUP  = 0x4e080400
)

func (x *neon) word(w uint32) { x.out = binary.LittleEndian.AppendUint32(x.out, w) }

func (x *neon) three(code uint32, to, n, m register) {
	x.word(code | uint32(m)<<16 | uint32(n)<<5 | uint32(to))
}

func (x *neon) vector(a *action, base pointer, offset int32) {
	first, second := a.from[0], a.from[1]
	switch a.op {
	case opPrefetch: // PRFM PLDL2KEEP
		x.access(0xf9800000, 8, 2, base, offset)
	case opStore:
		x.access(0x3d800000, 16, uint32(first), base, offset)
	case opCopy:
		if first != inMemory {
			x.three(neonOpcodes[graph.OpBitOr], a.to, first, first)
		} else if a.spread {
			x.access(0xfd400000, 8, uint32(a.to), base, offset)
			x.three(neonDUP, a.to, a.to, 0)
		} else {
			x.access(0x3dc00000, 16, uint32(a.to), base, offset)
		}
	case graph.OpLt, graph.OpLe: // there is only "greater"
		x.three(neonOpcodes[a.op], a.to, second, first)
	case graph.OpNe:
		x.three(neonOpcodes[graph.OpEq], a.to, first, second)
		x.three(neonOpcodes[graph.OpNot], a.to, a.to, 0)
	case graph.OpLesser: // FMIN treats NaN and zeros otherwise
		x.three(neonOpcodes[graph.OpLt], neonMask, second, first)
		x.blend(a.to, neonMask, first, second)
	case graph.OpGreater:
		x.three(neonOpcodes[graph.OpLt], neonMask, first, second)
		x.blend(a.to, neonMask, first, second)
	case graph.OpSelect:
		x.blend(a.to, first, second, a.from[2])
	case opFNMA:
		x.three(neonFMLS, a.to, first, second)
	case opFMS: // the addend may be a factor as well
		x.three(neonOpcodes[graph.OpNeg], neonMask, a.to, 0)
		x.three(neonOpcodes[graph.OpFMA], neonMask, first, second)
		x.three(neonOpcodes[graph.OpBitOr], a.to, neonMask, neonMask)
	default: // the second operand of a function of one is 0
		x.three(neonOpcodes[a.op], a.to, first, second)
	}
}

func (x *neon) blend(to, condition, yes, no register) {
	switch to {
	case no:
		x.three(neonBIT, to, yes, condition)
	case yes:
		x.three(neonBIF, to, no, condition)
	default:
		if to != condition {
			x.three(neonOpcodes[graph.OpBitOr], to, condition, condition)
		}
		x.three(neonBSL, to, yes, no)
	}
}

// access loads or stores size bytes. Its offset has twelve bits, in units of that size.
func (x *neon) access(code uint32, size int32, reg uint32, base pointer, offset int32) {
	if near := offset % (size << 12); near != offset {
		x.add(neonAddress, base, offset-near)
		base, offset = neonAddress, near
	}
	x.word(code | uint32(offset/size)<<10 | uint32(base)<<5 | reg)
}

func (x *neon) add(to, from pointer, n int32) {
	registers := uint32(from)<<5 | uint32(to)
	switch {
	case n >= 0 && n < 1<<12:
		x.word(0x91000000 | uint32(n)<<10 | registers) // ADD
	case n < 0 && n > -1<<12:
		x.word(0xd1000000 | uint32(-n)<<10 | registers) // SUB
	case n >= 0 && n < 1<<24 && n%(1<<12) == 0:
		x.word(0x91400000 | uint32(n)>>12<<10 | registers) // ADD, shifted
	default:
		x.word(0x52800000 | uint32(n)&0xffff<<5 | 17) // MOVZ W17
		x.word(0x72a00000 | uint32(n)>>16<<5 | 17)    // MOVK W17
		x.word(0x8b20c000 | 17<<16 | registers)       // ADD, with W17 sign-extended
	}
}

var neonCombinations = [...]uint32{graph.OpBitAdd: 0x8b000000, graph.OpBitAnd: 0x8a000000, graph.OpBitOr: 0xaa000000}

func (x *neon) combine(op graph.Op, to, other pointer) {
	x.word(neonCombinations[op] | uint32(other)<<16 | uint32(to)<<5 | uint32(to))
}

func (x *neon) load(to, base pointer, offset int32) {
	x.access(0xf9400000, 8, uint32(to), base, offset)
}

func (x *neon) store(from, base pointer, offset int32) {
	x.access(0xf9000000, 8, uint32(from), base, offset)
}

// branch hops over a long jump on the opposite condition, as a conditional one reaches only 1 MB.
func (x *neon) branch(count pointer, opposite uint32) int {
	x.word(0xf100001f | uint32(count)<<5) // CMP with 0
	x.word(0x54000000 | 2<<5 | opposite)
	x.word(0)
	return len(x.out)
}

func (x *neon) begin(count pointer) int { return x.branch(count, 0xc) } // GT

func (x *neon) repeat(count pointer, mark int) {
	end := x.branch(count, 0xd) // LE
	jump := func(at, to int) {
		binary.LittleEndian.PutUint32(x.out[at:], 0x14000000|uint32((to-at)/4)&(1<<26-1))
	}
	jump(end-4, mark)
	jump(mark-4, end)
}

func (x *neon) finish() []byte {
	x.word(0xd65f03c0) // RET
	return x.out
}
