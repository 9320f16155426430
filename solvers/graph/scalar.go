package graph

import "math"

// Rem is OpRem on numbers.
func Rem(a, b float64) float64 { return math.Mod(a, b) }

// Pow is OpPow on numbers.
func Pow(a, b float64) float64 { return math.Pow(a, b) }

// Cbrt is OpCbrt on numbers.
func Cbrt(a float64) float64 { return math.Cbrt(a) }

// Exp is OpExp on numbers.
func Exp(a float64) float64 { return math.Exp(a) }

// Expm1 is OpExpm1 on numbers.
func Expm1(a float64) float64 { return math.Expm1(a) }

// Log is OpLog on numbers.
func Log(a float64) float64 { return math.Log(a) }

// Log1p is OpLog1p on numbers.
func Log1p(a float64) float64 { return math.Log1p(a) }

// Log2 is OpLog2 on numbers.
func Log2(a float64) float64 { return math.Log2(a) }

// Log10 is OpLog10 on numbers.
func Log10(a float64) float64 { return math.Log10(a) }

// Sin is OpSin on numbers.
func Sin(a float64) float64 { return math.Sin(a) }

// Cos is OpCos on numbers.
func Cos(a float64) float64 { return math.Cos(a) }

// Tan is OpTan on numbers.
func Tan(a float64) float64 { return math.Tan(a) }

// Asin is OpAsin on numbers.
func Asin(a float64) float64 { return math.Asin(a) }

// Acos is OpAcos on numbers.
func Acos(a float64) float64 { return math.Acos(a) }

// Atan is OpAtan on numbers.
func Atan(a float64) float64 { return math.Atan(a) }

// Atan2 is OpAtan2 on numbers.
func Atan2(a, b float64) float64 { return math.Atan2(a, b) }

// Sinh is OpSinh on numbers.
func Sinh(a float64) float64 { return math.Sinh(a) }

// Cosh is OpCosh on numbers.
func Cosh(a float64) float64 { return math.Cosh(a) }

// Tanh is OpTanh on numbers.
func Tanh(a float64) float64 { return math.Tanh(a) }

// Asinh is OpAsinh on numbers.
func Asinh(a float64) float64 { return math.Asinh(a) }

// Acosh is OpAcosh on numbers.
func Acosh(a float64) float64 { return math.Acosh(a) }

// Atanh is OpAtanh on numbers.
func Atanh(a float64) float64 { return math.Atanh(a) }

// Gamma is OpGamma on numbers.
func Gamma(a float64) float64 { return math.Gamma(a) }

func evalElementary(op Op, a, b float64) float64 {
	switch op {
	case OpRem:
		return Rem(a, b)
	case OpPow:
		return Pow(a, b)
	case OpCbrt:
		return Cbrt(a)
	case OpExp:
		return Exp(a)
	case OpExpm1:
		return Expm1(a)
	case OpLog:
		return Log(a)
	case OpLog1p:
		return Log1p(a)
	case OpLog2:
		return Log2(a)
	case OpLog10:
		return Log10(a)
	case OpSin:
		return Sin(a)
	case OpCos:
		return Cos(a)
	case OpTan:
		return Tan(a)
	case OpAsin:
		return Asin(a)
	case OpAcos:
		return Acos(a)
	case OpAtan:
		return Atan(a)
	case OpAtan2:
		return Atan2(a, b)
	case OpSinh:
		return Sinh(a)
	case OpCosh:
		return Cosh(a)
	case OpTanh:
		return Tanh(a)
	case OpAsinh:
		return Asinh(a)
	case OpAcosh:
		return Acosh(a)
	case OpAtanh:
		return Atanh(a)
	case OpGamma:
		return Gamma(a)
	}
	return math.NaN()
}
