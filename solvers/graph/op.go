package graph

import "math"

// Op is what a node does with its operands.
type Op uint8

// Operations that a processor does in an instruction or two.
const (
	OpConst Op = iota
	OpVar
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpFMA // a*b + c, rounded once
	OpNeg
	OpAbs
	OpSqrt
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven
	OpLesser  // a if a < b, else b
	OpGreater // a if a > b, else b
	OpSelect  // b if a, else c

	OpLt
	OpLe
	OpEq
	OpNe
	OpTruth // a is neither 0 nor NaN
	OpAnd
	OpOr
	OpNot

	// These treat a value's 64 bits as an integer.
	OpBitAnd
	OpBitOr
	OpBitXor
	OpBitAdd
	OpShiftUp   // by 52, into the exponent
	OpShiftDown // by 52, out of the exponent
)

// Operations that [Graph.Expand] writes in terms of the ones above.
const (
	OpMin Op = iota + OpShiftDown + 1
	OpMax
	OpRem
	OpPow
	OpCbrt
	OpExp
	OpExpm1
	OpLog
	OpLog1p
	OpLog2
	OpLog10
	OpSin
	OpCos
	OpTan
	OpAsin
	OpAcos
	OpAtan
	OpAtan2
	OpSinh
	OpCosh
	OpTanh
	OpAsinh
	OpAcosh
	OpAtanh
	OpGamma

	opCount
)

var operations = [opCount]struct {
	name  string
	arity int
}{
	OpConst: {"const", 0}, OpVar: {"var", 0},
	OpAdd: {"add", 2}, OpSub: {"sub", 2}, OpMul: {"mul", 2}, OpDiv: {"div", 2}, OpFMA: {"fma", 3},
	OpNeg: {"neg", 1}, OpAbs: {"abs", 1}, OpSqrt: {"sqrt", 1},
	OpFloor: {"floor", 1}, OpCeil: {"ceil", 1}, OpTrunc: {"trunc", 1}, OpRoundEven: {"roundEven", 1},
	OpLesser: {"lesser", 2}, OpGreater: {"greater", 2}, OpSelect: {"select", 3},
	OpLt: {"lt", 2}, OpLe: {"le", 2}, OpEq: {"eq", 2}, OpNe: {"ne", 2},
	OpTruth: {"truth", 1}, OpAnd: {"and", 2}, OpOr: {"or", 2}, OpNot: {"not", 1},
	OpBitAnd: {"bitAnd", 2}, OpBitOr: {"bitOr", 2}, OpBitXor: {"bitXor", 2}, OpBitAdd: {"bitAdd", 2},
	OpShiftUp: {"shiftUp", 1}, OpShiftDown: {"shiftDown", 1},
	OpMin: {"min", 2}, OpMax: {"max", 2}, OpRem: {"rem", 2}, OpPow: {"pow", 2}, OpCbrt: {"cbrt", 1},
	OpExp: {"exp", 1}, OpExpm1: {"expm1", 1},
	OpLog: {"log", 1}, OpLog1p: {"log1p", 1}, OpLog2: {"log2", 1}, OpLog10: {"log10", 1},
	OpSin: {"sin", 1}, OpCos: {"cos", 1}, OpTan: {"tan", 1},
	OpAsin: {"asin", 1}, OpAcos: {"acos", 1}, OpAtan: {"atan", 1}, OpAtan2: {"atan2", 2},
	OpSinh: {"sinh", 1}, OpCosh: {"cosh", 1}, OpTanh: {"tanh", 1},
	OpAsinh: {"asinh", 1}, OpAcosh: {"acosh", 1}, OpAtanh: {"atanh", 1}, OpGamma: {"gamma", 1},
}

func (op Op) String() string { return operations[op].name }

// Arity returns the number of operands.
func (op Op) Arity() int { return operations[op].arity }

// Logical reports whether the result is always 1 or 0.
func (op Op) Logical() bool { return OpLt <= op && op <= OpNot }

// Eval applies op to numbers. Operands beyond its arity are ignored.
func (op Op) Eval(a, b, c float64) float64 {
	switch op {
	case OpAdd:
		return a + b
	case OpSub:
		return a - b
	case OpMul:
		return float64(a * b) // the conversion forbids fusing with a later sum
	case OpDiv:
		return a / b
	case OpFMA:
		return math.FMA(a, b, c)
	case OpNeg:
		return -a
	case OpAbs:
		return math.Abs(a)
	case OpSqrt:
		return math.Sqrt(a)
	case OpFloor:
		return math.Floor(a)
	case OpCeil:
		return math.Ceil(a)
	case OpTrunc:
		return math.Trunc(a)
	case OpRoundEven:
		return math.RoundToEven(a)
	case OpLesser:
		return lesser(a, b)
	case OpGreater:
		return greater(a, b)
	case OpSelect:
		return pick(truth(a), b, c)
	case OpLt:
		return pick(a < b, 1, 0)
	case OpLe:
		return pick(a <= b, 1, 0)
	case OpEq:
		return pick(a == b, 1, 0)
	case OpNe:
		return pick(a != b, 1, 0)
	case OpTruth:
		return pick(truth(a), 1, 0)
	case OpAnd:
		return pick(truth(a) && truth(b), 1, 0)
	case OpOr:
		return pick(truth(a) || truth(b), 1, 0)
	case OpNot:
		return pick(truth(a), 0, 1)
	case OpBitAnd:
		return bitAnd(a, b)
	case OpBitOr:
		return bitOr(a, b)
	case OpBitXor:
		return bitXor(a, b)
	case OpBitAdd:
		return bitAdd(a, b)
	case OpShiftUp:
		return shiftUp(a)
	case OpShiftDown:
		return shiftDown(a)
	case OpMin:
		return min(a, b)
	case OpMax:
		return max(a, b)
	}
	return evalElementary(op, a, b)
}

func pick(condition bool, a, b float64) float64 {
	if condition {
		return a
	}
	return b
}

func truth(a float64) bool         { return math.Abs(a) > 0 }
func lesser(a, b float64) float64  { return pick(a < b, a, b) }
func greater(a, b float64) float64 { return pick(a > b, a, b) }

func bitAnd(a, b float64) float64 {
	return math.Float64frombits(math.Float64bits(a) & math.Float64bits(b))
}
func bitOr(a, b float64) float64 {
	return math.Float64frombits(math.Float64bits(a) | math.Float64bits(b))
}
func bitXor(a, b float64) float64 {
	return math.Float64frombits(math.Float64bits(a) ^ math.Float64bits(b))
}
func bitAdd(a, b float64) float64 {
	return math.Float64frombits(math.Float64bits(a) + math.Float64bits(b))
}
func shiftUp(a float64) float64   { return math.Float64frombits(math.Float64bits(a) << 52) }
func shiftDown(a float64) float64 { return math.Float64frombits(math.Float64bits(a) >> 52) }
