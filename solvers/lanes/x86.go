package lanes

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// x86Pointers are DI, AX and the rest but for SP, BP and R14, which Go needs. R12 is
// last, as using it costs a byte.
var x86Pointers = [...]pointer{7, 0, 1, 2, 3, 6, 8, 9, 10, 11, 13, 15, 12}

// x86 encodes AVX2 with VEX prefixes or, if wide, AVX-512 with EVEX (Intel's manual, volume 2).
type x86 struct {
	wide bool
	out  []byte
	// prefetchAt is the place of the next hint that fetches code ahead, if the program is that large.
	prefetchAt int
	// The operand in memory of the action being encoded.
	base   pointer
	offset int32
	spread bool
}

func newX86(wide bool, room int) *x86 {
	const mostUnaided = 200_000 // bytes, beyond which a solver's programs together outgrow the second cache
	x := &x86{wide: wide, out: make([]byte, 0, room)}
	if room <= mostUnaided {
		x.prefetchAt = math.MaxInt
	}
	return x
}

// prefetchCode reads ahead in each cache line, as processors do that better for data than for code.
func (x *x86) prefetchCode() {
	const line, ahead = 64, 4096
	if len(x.out) >= x.prefetchAt {
		x.prefetchAt += line
		x.out = binary.LittleEndian.AppendUint32(append(x.out, 0x0f, 0x18, 0x15), ahead) // PREFETCHT1 [RIP+ahead]
	}
}

// opcode is an instruction with the prefix 66, in the map 0F (1), 0F38 (2) or 0F3A (3).
type opcode struct{ table, code byte }

var x86Binary = [...]opcode{
	graph.OpAdd: {1, 0x58}, graph.OpSub: {1, 0x5c}, graph.OpMul: {1, 0x59}, graph.OpDiv: {1, 0x5e},
	graph.OpLesser: {1, 0x5d}, graph.OpGreater: {1, 0x5f},
	graph.OpBitAnd: {1, 0x54}, graph.OpBitOr: {1, 0x56}, graph.OpBitXor: {1, 0x57}, graph.OpBitAdd: {1, 0xd4},
}

// x86Predicates holds each comparison, and the same with its operands exchanged.
var x86Predicates = [...][2]byte{graph.OpLt: {0x11, 0x1e}, graph.OpLe: {0x12, 0x1d}, graph.OpEq: {0, 0}, graph.OpNe: {4, 4}}

var x86Roundings = [...]byte{graph.OpRoundEven: 8, graph.OpFloor: 9, graph.OpCeil: 10, graph.OpTrunc: 11}

// briefMask is k1. The allocator's masks are k2 and up.
const briefMask register = 1

func maskNumber(r register) register { return r - firstMask + 2 }

func (x *x86) vector(a *action, base pointer, offset int32) {
	x.prefetchCode()
	x.base, x.offset, x.spread = base, offset, a.spread
	first, second := a.from[0], a.from[1]
	switch a.op {
	case opPrefetch: // PREFETCHT1
		x.out = append(x.out, 0x40|byte(base)>>3, 0x0f, 0x18)
		x.address(2, base, offset, 1)
	case opStore:
		x.encode(opcode{1, 0x11}, first, 0, inMemory, 0)
	case opCopy:
		if a.spread {
			x.encode(vbroadcastsd, a.to, 0, first, 0)
		} else {
			x.encode(opcode{1, 0x10}, a.to, 0, first, 0)
		}
	case graph.OpSqrt:
		x.encode(opcode{1, 0x51}, a.to, 0, first, 0)
	case graph.OpFloor, graph.OpCeil, graph.OpTrunc, graph.OpRoundEven:
		x.encode(opcode{3, 0x09}, a.to, 0, first, 0, x86Roundings[a.op])
	case graph.OpShiftUp:
		x.encode(opcode{1, 0x73}, 6, a.to, first, 0, 52)
	case graph.OpShiftDown:
		x.encode(opcode{1, 0x73}, 2, a.to, first, 0, 52)
	case graph.OpLt, graph.OpLe, graph.OpEq, graph.OpNe:
		x.compare(a)
	case graph.OpSelect:
		x.blend(a)
	case graph.OpFMA:
		x.fused(a, 0x98)
	case opFMS:
		x.fused(a, 0x9a)
	case opFNMA:
		x.fused(a, 0x9c)
	default:
		if first == inMemory { // only where the operation commutes
			first, second = second, first
		}
		x.encode(x86Binary[a.op], a.to, first, second, 0)
	}
}

func (x *x86) compare(a *action) {
	first, second, predicate := a.from[0], a.from[1], x86Predicates[a.op][0]
	if first == inMemory {
		first, second, predicate = second, first, x86Predicates[a.op][1]
	}
	switch {
	case !x.wide:
		x.encode(opcode{1, 0xc2}, a.to, first, second, 0, predicate)
	case a.to >= firstMask:
		x.encode(opcode{1, 0xc2}, maskNumber(a.to), first, second, 0, predicate)
	default:
		x.encode(opcode{1, 0xc2}, briefMask, first, second, 0, predicate)
		x.encode(vpmovm2q, a.to, 0, briefMask, 0)
	}
}

var (
	vpmovm2q     = opcode{2, 0x38} // the one instruction here with the prefix F3
	vbroadcastsd = opcode{2, 0x19}
)

func (x *x86) blend(a *action) {
	condition, yes, no := a.from[0], a.from[1], a.from[2]
	switch {
	case !x.wide:
		x.encode(opcode{3, 0x4b}, a.to, no, yes, 0, byte(condition)<<4)
	case condition >= firstMask:
		x.encode(opcode{2, 0x65}, a.to, no, yes, maskNumber(condition))
	default: // vpternlogq, with a truth table for wherever the operands stand
		tied, second, third := arrangeThree(a)
		var columns [3]byte
		columns[tied], columns[second], columns[third] = 0xf0, 0xcc, 0xaa
		x.encode(opcode{3, 0x25}, a.to, a.from[second], a.from[third], 0, columns[0]&columns[1]|^columns[0]&columns[2])
	}
}

// arrangeThree orders the operands: the overwritten one, one in a register, and any in memory.
func arrangeThree(a *action) (tied, second, third int) {
	tied = slices.Index(a.from[:], a.to)
	second, third = (tied+1)%3, (tied+2)%3
	if a.from[second] == inMemory {
		return tied, third, second
	}
	return tied, second, third
}

// fused picks the form 132, 213 or 231 by where the addend stands.
func (x *x86) fused(a *action, form132 byte) {
	tied, second, third := arrangeThree(a)
	var forms [3]byte
	forms[second], forms[third], forms[tied] = form132, form132+0x10, form132+0x20
	x.encode(opcode{2, forms[2]}, a.to, a.from[second], a.from[third], 0)
}

// encode writes an instruction with the fields that the manual calls reg, vvvv, r/m and aaa.
func (x *x86) encode(op opcode, reg, vvvv, rm, mask register, immediate ...byte) {
	r, v, b := byte(reg), byte(vvvv), byte(rm)
	if rm == inMemory {
		b = byte(x.base)
	}
	prefix, unit := byte(1), int32(1)
	if op == vpmovm2q {
		prefix = 2
	}
	extensions := ^(r&8<<4 | b&16<<2 | b&8<<2) & 0xe0
	switch fused := op.table == 2 && op.code >= 0x98; {
	case x.wide:
		last := 0x40 | ^v&16>>1 | byte(mask)
		unit = 64
		if rm == inMemory && x.spread {
			unit = 8
			if op != vbroadcastsd {
				last |= 0x10
			}
		}
		x.out = append(x.out, 0x62, extensions|^r&16|op.table, 0x84|^v&15<<3|prefix, last)
	case op.table == 1 && b < 8:
		x.out = append(x.out, 0xc5, extensions&0x80|^v&15<<3|4|prefix)
	case fused:
		x.out = append(x.out, 0xc4, extensions|op.table, 0x80|^v&15<<3|4|prefix)
	default:
		x.out = append(x.out, 0xc4, extensions|op.table, ^v&15<<3|4|prefix)
	}
	x.out = append(x.out, op.code)
	if rm == inMemory {
		x.address(r, x.base, x.offset, unit)
	} else {
		x.out = append(x.out, 0xc0|r&7<<3|b&7)
	}
	x.out = append(x.out, immediate...)
}

// address writes an operand in memory. A short offset counts in units.
func (x *x86) address(reg byte, base pointer, offset, unit int32) {
	fields := []byte{reg&7<<3 | byte(base)&7}
	if base&7 == 4 {
		fields = append(fields, 0x24)
	}
	switch short := offset / unit; {
	case offset == 0 && base&7 != 5:
		x.out = append(x.out, fields...)
	case offset%unit == 0 && short == int32(int8(short)):
		fields[0] |= 0x40
		x.out = append(append(x.out, fields...), byte(short))
	default:
		fields[0] |= 0x80
		x.out = binary.LittleEndian.AppendUint32(append(x.out, fields...), uint32(offset))
	}
}

func (x *x86) integer(code byte, reg, base pointer, offset int32) {
	x.out = append(x.out, 0x48|byte(reg)&8>>1|byte(base)>>3, code)
	x.address(byte(reg), base, offset, 1)
}

func (x *x86) add(to, from pointer, n int32)          { x.integer(0x8d, to, from, n) }
func (x *x86) load(to, base pointer, offset int32)    { x.integer(0x8b, to, base, offset) }
func (x *x86) store(from, base pointer, offset int32) { x.integer(0x89, from, base, offset) }

var x86Combinations = [...]byte{graph.OpBitAdd: 0x03, graph.OpBitAnd: 0x23, graph.OpBitOr: 0x0b}

func (x *x86) combine(op graph.Op, to, other pointer) {
	x.out = append(x.out, 0x48|byte(to)&8>>1|byte(other)>>3, x86Combinations[op], 0xc0|byte(to)&7<<3|byte(other)&7)
}

// branch tests a register and jumps on a condition, and returns the end of the jump.
func (x *x86) branch(count pointer, condition byte) int {
	r := byte(count)
	x.out = append(x.out, 0x48|r&8>>1|r>>3, 0x85, 0xc0|r&7<<3|r&7, 0x0f, condition, 0, 0, 0, 0)
	return len(x.out)
}

func (x *x86) begin(count pointer) int { return x.branch(count, 0x8e) } // JLE

func (x *x86) repeat(count pointer, mark int) {
	end := x.branch(count, 0x8f) // JG
	binary.LittleEndian.PutUint32(x.out[end-4:], uint32(mark-end))
	binary.LittleEndian.PutUint32(x.out[mark-4:], uint32(end-mark))
}

func (x *x86) finish() []byte {
	x.out = append(x.out, 0xc5, 0xf8, 0x77, 0xc3) // VZEROUPPER, RET
	return x.out
}
