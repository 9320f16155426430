// Code generated from the recipes of expand.go by go generate. DO NOT EDIT.

package graph

import "math"

// Rem returns the exact remainder of a/b, with the sign of a.
func Rem(a, b float64) float64 {
	v1 := math.Abs(a)
	v2 := v1 < 2.2250738585072014e-308
	v3 := bitAdd(0, pick(v2, float64(1.8014398509481984e+16*v1), v1))
	v4 := math.Abs(b)
	v5 := v4 < 2.2250738585072014e-308
	v6 := bitAdd(0, pick(v5, float64(1.8014398509481984e+16*v4), v4))
	v7 := bitOr(4.503599627370496e+15, shiftDown(v6)) - pick(v5, 4.503599627371573e+15, 4.503599627371519e+15)
	v8 := float64(4.503599627370496e+15 * bitAdd(1, bitAnd(math.Float64frombits(0xfffffffffffff), v6)))
	v9 := (bitOr(4.503599627370496e+15, shiftDown(v3)) - pick(v2, 4.503599627371573e+15, 4.503599627371519e+15)) - v7
	v10 := math.Floor(float64(0.03125 * v9))
	v11 := shiftUp((6.755399441056767e+15 + v10))
	v12 := math.FMA(v8, (-math.RoundToEven(float64(v11 / v8))), v11)
	v13 := math.Floor(float64(0.0625 * v9))
	v14 := math.FMA(v12, math.FMA(-2, v10, v13), v12)
	v15 := float64(v12 * v14)
	v16 := math.FMA(v12, v14, (-v15)) + math.FMA(v8, (-math.RoundToEven(float64(v15/v8))), v15)
	v17 := math.FMA(v8, (-math.RoundToEven(float64(v16 / v8))), v16)
	v18 := math.Floor(float64(0.125 * v9))
	v19 := math.FMA(v17, math.FMA(-2, v13, v18), v17)
	v20 := float64(v17 * v19)
	v21 := math.FMA(v17, v19, (-v20)) + math.FMA(v8, (-math.RoundToEven(float64(v20/v8))), v20)
	v22 := math.FMA(v8, (-math.RoundToEven(float64(v21 / v8))), v21)
	v23 := math.Floor(float64(0.25 * v9))
	v24 := math.FMA(v22, math.FMA(-2, v18, v23), v22)
	v25 := float64(v22 * v24)
	v26 := math.FMA(v22, v24, (-v25)) + math.FMA(v8, (-math.RoundToEven(float64(v25/v8))), v25)
	v27 := math.FMA(v8, (-math.RoundToEven(float64(v26 / v8))), v26)
	v28 := math.Floor(float64(0.5 * v9))
	v29 := math.FMA(v27, math.FMA(-2, v23, v28), v27)
	v30 := float64(v27 * v29)
	v31 := math.FMA(v27, v29, (-v30)) + math.FMA(v8, (-math.RoundToEven(float64(v30/v8))), v30)
	v32 := math.FMA(v8, (-math.RoundToEven(float64(v31 / v8))), v31)
	v33 := math.FMA(v32, math.FMA(-2, v28, math.Floor(v9)), v32)
	v34 := float64(v32 * v33)
	v35 := math.FMA(v32, v33, (-v34)) + math.FMA(v8, (-math.RoundToEven(float64(v34/v8))), v34)
	v36 := math.FMA(v8, (-math.RoundToEven(float64(v35 / v8))), v35)
	v37 := float64(4.503599627370496e+15 * bitAdd(1, bitAnd(math.Float64frombits(0xfffffffffffff), v3)))
	v38 := math.FMA(v8, (-math.RoundToEven(float64(v37 / v8))), v37)
	v39 := float64(v36 * v38)
	v40 := math.FMA(v36, v38, (-v39)) + math.FMA(v8, (-math.RoundToEven(float64(v39/v8))), v39)
	v41 := math.FMA(v8, (-math.RoundToEven(float64(v40 / v8))), v40)
	v42 := 6.755399441056767e+15 + v7
	v43 := math.FMA(0.5, (-6.755399441056767e+15 + v42), 6.755399441056767e+15)
	v44 := float64(float64(float64(2.220446049250313e-16*pick((v41 < 0), (v8+v41), math.Abs(v41)))*shiftUp(v43)) * shiftUp((v42 - (-6.755399441056767e+15 + v43))))
	return pick(((v1 < math.Float64frombits(0x7ff0000000000000)) && truth(b)), pick((v1 < v4), a, bitOr(v44, bitAnd(math.Float64frombits(0x8000000000000000), a))), math.Float64frombits(0x7ff8000000000001))
}

// Pow returns a to the power b, as JavaScript defines it.
func Pow(a, b float64) float64 {
	v1 := math.Abs(a)
	v2 := v1 < 2.2250738585072014e-308
	v3 := bitAdd(math.Float64frombits(0x95f619980c433), pick(v2, float64(1.8014398509481984e+16*v1), v1))
	v4 := bitAdd(0.7071067811865476, bitAnd(math.Float64frombits(0xfffffffffffff), v3))
	v5 := bitOr(4.503599627370496e+15, shiftDown(v3)) - pick(v2, 4.503599627371573e+15, 4.503599627371519e+15)
	v6 := -1 + v4
	v7 := float64(1 / (1 + v4))
	v8 := float64(v6 * v7)
	v9 := float64(v8 * v8)
	v10 := float64(v8 * v9)
	v11 := float64(0.6666666666666666 * v10)
	v12 := math.FMA(0.6666666666666666, math.FMA(v8, math.FMA(v8, v8, (-v9)), math.FMA(v8, v9, (-v10))), math.FMA(0.6666666666666666, v10, (-v11)))
	v13 := math.FMA(float64(v7*math.FMA(v6, (-v8), math.FMA(-2, v8, v6))), math.FMA(v9, math.FMA(2, v9, 2), 2), math.FMA(1.9082149292705877e-10, v5, v12))
	v14 := float64(v9 * v9)
	v15 := math.FMA(v14, math.FMA(v14, math.FMA(0.11723170160799075, v14, 0.13334804663624336), 0.181818183353876), 0.28571428571429364)
	v16 := math.FMA(v14, math.FMA(v14, math.FMA(0.11706237148816372, v14, 0.15384594963074136), 0.22222222221655907), 0.4)
	v17 := float64(0.6931471803691238 * v5)
	v18 := v8 + v8
	v19 := v17 + v18
	v20 := v11 + v19
	v21 := math.FMA(v10, math.FMA(v9, math.FMA(v9, v15, v16), 3.700743415417188e-17), v13) + ((v18 + (v17 - v19)) + (v11 + (v19 - v20)))
	v22 := v20 + v21
	v23 := v1 < math.Float64frombits(0x7ff0000000000000)
	v24 := pick((0 < v1), pick(v23, v22, v1), pick((0 == v1), math.Float64frombits(0xfff0000000000000), math.Float64frombits(0x7ff8000000000001)))
	v25 := float64(b * v24)
	v26 := lesser(710, greater(-746, v25))
	v27 := math.FMA(1.4426950408889634, v26, 6.755399441056767e+15)
	v28 := -6.755399441056767e+15 + v27
	v29 := math.FMA(-0.6931471803691238, v28, v26)
	v30 := math.FMA(-1.9082149292705877e-10, v28, pick((math.Abs(v25) < 746), math.FMA(b, (v21+(v20-v22)), math.FMA(b, v24, (-v25))), 0))
	v31 := v29 + v30
	v32 := 1 + v31
	v33 := float64(v31 * v31)
	v34 := math.FMA(v33, math.FMA(v33, math.FMA(2.0914685161418067e-09, v33, 2.7557273647451087e-07), 2.480158732554432e-05), 0.001388888888888375)
	v35 := math.FMA(v33, math.FMA(v33, math.FMA(2.5105214474751413e-08, v33, 2.7557255406285044e-06), 0.00019841269874815834), 0.008333333333326136)
	v36 := math.FMA(v31, math.FMA(v33, v35, 0.1666666666666667), math.FMA(v33, math.FMA(v33, v34, 0.04166666666666667), 0.5))
	v37 := math.FMA(0.5, v28, 6.755399441056767e+15)
	v38 := float64((v32 + math.FMA(v33, v36, math.FMA((v30+(v29-v31)), v32, (v31+(1-v32))))) * shiftUp(v37))
	v39 := float64(0.5 * b)
	v40 := pick((0.5 == (v39 - math.Floor(v39))), bitOr(1, bitAnd(math.Float64frombits(0x8000000000000000), a)), 1)
	v41 := float64(float64(v38*shiftUp((v27-(-6.755399441056767e+15+v37)))) * pick(((v23 && (a < 0)) && (b != math.Floor(b))), math.Float64frombits(0x7ff8000000000001), v40))
	return pick((0 == b), 1, v41)
}

// Cbrt returns the cube root of a.
func Cbrt(a float64) float64 {
	v1 := math.Abs(a)
	v2 := Exp(float64(0.3333333333333333 * Log(v1)))
	v3 := bitOr(math.FMA(0.3333333333333333, (float64(v1/float64(v2*v2))-v2), v2), bitAnd(math.Float64frombits(0x8000000000000000), a))
	return pick(((v1 < math.Float64frombits(0x7ff0000000000000)) && truth(a)), v3, a)
}

// Exp returns e to the power a.
func Exp(a float64) float64 {
	v1 := lesser(710, greater(-746, a))
	v2 := math.FMA(1.4426950408889634, v1, 6.755399441056767e+15)
	v3 := -6.755399441056767e+15 + v2
	v4 := math.FMA(-1.9082149292705877e-10, v3, math.FMA(-0.6931471803691238, v3, v1))
	v5 := float64(v4 * v4)
	v6 := math.FMA(v5, math.FMA(v5, math.FMA(2.0914685161418067e-09, v5, 2.7557273647451087e-07), 2.480158732554432e-05), 0.001388888888888375)
	v7 := math.FMA(v5, math.FMA(v5, math.FMA(2.5105214474751413e-08, v5, 2.7557255406285044e-06), 0.00019841269874815834), 0.008333333333326136)
	v8 := math.FMA(v4, math.FMA(v5, v7, 0.1666666666666667), math.FMA(v5, math.FMA(v5, v6, 0.04166666666666667), 0.5))
	v9 := math.FMA(0.5, v3, 6.755399441056767e+15)
	return float64(float64((1+math.FMA(v5, v8, v4))*shiftUp(v9)) * shiftUp((v2 - (-6.755399441056767e+15 + v9))))
}

// Expm1 returns Exp(a) - 1, accurately near 0.
func Expm1(a float64) float64 {
	v1 := lesser(710, greater(-40, a))
	v2 := math.FMA(1.4426950408889634, v1, 6.755399441056767e+15)
	v3 := -6.755399441056767e+15 + v2
	v4 := math.FMA(-1.9082149292705877e-10, v3, math.FMA(-0.6931471803691238, v3, v1))
	v5 := float64(v4 * v4)
	v6 := math.FMA(v5, math.FMA(v5, math.FMA(2.0914685161418067e-09, v5, 2.7557273647451087e-07), 2.480158732554432e-05), 0.001388888888888375)
	v7 := math.FMA(v5, math.FMA(v5, math.FMA(2.5105214474751413e-08, v5, 2.7557255406285044e-06), 0.00019841269874815834), 0.008333333333326136)
	v8 := math.FMA(v4, math.FMA(v5, v7, 0.1666666666666667), math.FMA(v5, math.FMA(v5, v6, 0.04166666666666667), 0.5))
	v9 := shiftUp((-1 + v2))
	return pick((math.Abs(a) < 5.551115123125783e-17), a, float64(2*math.FMA(math.FMA(v5, v8, v4), v9, (-0.5+v9))))
}

// Log returns the natural logarithm of a.
func Log(a float64) float64 {
	v1 := a < 2.2250738585072014e-308
	v2 := bitAdd(math.Float64frombits(0x95f619980c433), pick(v1, float64(1.8014398509481984e+16*a), a))
	v3 := bitAdd(0.7071067811865476, bitAnd(math.Float64frombits(0xfffffffffffff), v2))
	v4 := bitOr(4.503599627370496e+15, shiftDown(v2)) - pick(v1, 4.503599627371573e+15, 4.503599627371519e+15)
	v5 := -1 + v3
	v6 := float64(v5 / (1 + v3))
	v7 := float64(v6 * v6)
	v8 := float64(v7 * v7)
	v9 := math.FMA(v8, math.FMA(v8, math.FMA(0.14616576421644387, v8, 0.18182889433757515), 0.28571428626001427), 0.666666666666667)
	v10 := math.FMA(v7, math.FMA(v8, math.FMA(0.15331711346672997, v8, 0.22222211130560726), 0.3999999999989945), v9)
	v11 := math.FMA(0.6931471803691238, v4, (v5 + math.FMA(v6, math.FMA(v7, v10, (-v5)), float64(1.9082149292705877e-10*v4))))
	return pick((0 < a), pick((a < math.Float64frombits(0x7ff0000000000000)), v11, a), pick((0 == a), math.Float64frombits(0xfff0000000000000), math.Float64frombits(0x7ff8000000000001)))
}

// Log1p returns Log(1 + a), accurately near 0.
func Log1p(a float64) float64 {
	v1 := 1 + a
	v2 := float64((a - (-1 + v1)) / v1)
	return pick((1 == v1), a, (Log(v1) + pick((math.Abs(v2) < math.Float64frombits(0x7ff0000000000000)), v2, 0)))
}

// Log2 returns the binary logarithm of a.
func Log2(a float64) float64 {
	v1 := a < 2.2250738585072014e-308
	v2 := bitAdd(math.Float64frombits(0x95f619980c433), pick(v1, float64(1.8014398509481984e+16*a), a))
	v3 := bitAdd(0.7071067811865476, bitAnd(math.Float64frombits(0xfffffffffffff), v2))
	v4 := bitOr(4.503599627370496e+15, shiftDown(v2)) - pick(v1, 4.503599627371573e+15, 4.503599627371519e+15)
	v5 := -1 + v3
	v6 := float64(1 / (1 + v3))
	v7 := float64(v5 * v6)
	v8 := float64(v7 * v7)
	v9 := float64(v7 * v8)
	v10 := float64(0.6666666666666666 * v9)
	v11 := math.FMA(0.6666666666666666, math.FMA(v7, math.FMA(v7, v7, (-v8)), math.FMA(v7, v8, (-v9))), math.FMA(0.6666666666666666, v9, (-v10)))
	v12 := math.FMA(float64(v6*math.FMA(v5, (-v7), math.FMA(-2, v7, v5))), math.FMA(v8, math.FMA(2, v8, 2), 2), math.FMA(1.9082149292705877e-10, v4, v11))
	v13 := float64(v8 * v8)
	v14 := math.FMA(v13, math.FMA(v13, math.FMA(0.11723170160799075, v13, 0.13334804663624336), 0.181818183353876), 0.28571428571429364)
	v15 := math.FMA(v13, math.FMA(v13, math.FMA(0.11706237148816372, v13, 0.15384594963074136), 0.22222222221655907), 0.4)
	v16 := float64(0.6931471803691238 * v4)
	v17 := v7 + v7
	v18 := v16 + v17
	v19 := v10 + v18
	v20 := math.FMA(v9, math.FMA(v8, math.FMA(v8, v14, v15), 3.700743415417188e-17), v12) + ((v17 + (v16 - v18)) + (v10 + (v18 - v19)))
	v21 := v19 + v20
	v22 := math.FMA(1.4426950408889634, v21, math.FMA(1.4426950408889634, (v20+(v19-v21)), float64(2.0355273740931033e-17*v21)))
	return pick((0 < a), pick((a < math.Float64frombits(0x7ff0000000000000)), v22, a), pick((0 == a), math.Float64frombits(0xfff0000000000000), math.Float64frombits(0x7ff8000000000001)))
}

// Log10 returns the decimal logarithm of a.
func Log10(a float64) float64 {
	v1 := a < 2.2250738585072014e-308
	v2 := bitAdd(math.Float64frombits(0x95f619980c433), pick(v1, float64(1.8014398509481984e+16*a), a))
	v3 := bitAdd(0.7071067811865476, bitAnd(math.Float64frombits(0xfffffffffffff), v2))
	v4 := bitOr(4.503599627370496e+15, shiftDown(v2)) - pick(v1, 4.503599627371573e+15, 4.503599627371519e+15)
	v5 := -1 + v3
	v6 := float64(1 / (1 + v3))
	v7 := float64(v5 * v6)
	v8 := float64(v7 * v7)
	v9 := float64(v7 * v8)
	v10 := float64(0.6666666666666666 * v9)
	v11 := math.FMA(0.6666666666666666, math.FMA(v7, math.FMA(v7, v7, (-v8)), math.FMA(v7, v8, (-v9))), math.FMA(0.6666666666666666, v9, (-v10)))
	v12 := math.FMA(float64(v6*math.FMA(v5, (-v7), math.FMA(-2, v7, v5))), math.FMA(v8, math.FMA(2, v8, 2), 2), math.FMA(1.9082149292705877e-10, v4, v11))
	v13 := float64(v8 * v8)
	v14 := math.FMA(v13, math.FMA(v13, math.FMA(0.11723170160799075, v13, 0.13334804663624336), 0.181818183353876), 0.28571428571429364)
	v15 := math.FMA(v13, math.FMA(v13, math.FMA(0.11706237148816372, v13, 0.15384594963074136), 0.22222222221655907), 0.4)
	v16 := float64(0.6931471803691238 * v4)
	v17 := v7 + v7
	v18 := v16 + v17
	v19 := v10 + v18
	v20 := math.FMA(v9, math.FMA(v8, math.FMA(v8, v14, v15), 3.700743415417188e-17), v12) + ((v17 + (v16 - v18)) + (v10 + (v18 - v19)))
	v21 := v19 + v20
	v22 := math.FMA(0.4342944819032518, v21, math.FMA(0.4342944819032518, (v20+(v19-v21)), float64(1.098319650216765e-17*v21)))
	return pick((0 < a), pick((a < math.Float64frombits(0x7ff0000000000000)), v22, a), pick((0 == a), math.Float64frombits(0xfff0000000000000), math.Float64frombits(0x7ff8000000000001)))
}

// Sin returns the sine of a, or NaN beyond ±2⁴⁸.
func Sin(a float64) float64 {
	v1 := math.RoundToEven(float64(0.6366197723675814 * a))
	v2 := math.FMA(1.4973849048591698e-33, v1, math.FMA(-6.123233995736766e-17, v1, math.FMA(-1.5707963267948966, v1, a)))
	v3 := pick((math.Abs(a) <= 2.81474976710656e+14), v2, math.Float64frombits(0x7ff8000000000001))
	v4 := float64(v3 * v3)
	v5 := float64(v4 * v4)
	v6 := math.FMA(v5, math.FMA(v5, math.FMA(-7.576631054797944e-13, v5, -2.5052104964950212e-08), -0.00019841269841259503), -0.16666666666666666)
	v7 := math.FMA(v4, math.FMA(v5, math.FMA(1.60583465825351e-10, v5, 2.755731921536958e-06), 0.008333333333333328), v6)
	v8 := math.FMA(v5, math.FMA(v5, math.FMA(-1.1350903074521922e-11, v5, -2.75573134136861e-07), -0.001388888888887133), -0.5)
	v9 := math.FMA(v4, math.FMA(v5, math.FMA(2.0875572482528578e-09, v5, 2.480158728695167e-05), 0.04166666666666659), v8)
	v10 := float64(0.5 * v1)
	v11 := math.Floor(v10)
	v12 := pick((v10 != v11), math.FMA(v4, v9, 1), pick((0 == a), a, math.FMA(float64(v3*v4), v7, v3)))
	v13 := float64(0.5 * v11)
	return pick((v13 != math.Floor(v13)), (-v12), v12)
}

// Cos returns the cosine of a, or NaN beyond ±2⁴⁸.
func Cos(a float64) float64 {
	v1 := math.RoundToEven(float64(0.6366197723675814 * a))
	v2 := math.FMA(1.4973849048591698e-33, v1, math.FMA(-6.123233995736766e-17, v1, math.FMA(-1.5707963267948966, v1, a)))
	v3 := pick((math.Abs(a) <= 2.81474976710656e+14), v2, math.Float64frombits(0x7ff8000000000001))
	v4 := float64(v3 * v3)
	v5 := float64(v4 * v4)
	v6 := math.FMA(v5, math.FMA(v5, math.FMA(-7.576631054797944e-13, v5, -2.5052104964950212e-08), -0.00019841269841259503), -0.16666666666666666)
	v7 := math.FMA(v4, math.FMA(v5, math.FMA(1.60583465825351e-10, v5, 2.755731921536958e-06), 0.008333333333333328), v6)
	v8 := math.FMA(v5, math.FMA(v5, math.FMA(-1.1350903074521922e-11, v5, -2.75573134136861e-07), -0.001388888888887133), -0.5)
	v9 := math.FMA(v4, math.FMA(v5, math.FMA(2.0875572482528578e-09, v5, 2.480158728695167e-05), 0.04166666666666659), v8)
	v10 := float64(0.5 * (1 + v1))
	v11 := math.Floor(v10)
	v12 := pick((v10 != v11), math.FMA(v4, v9, 1), pick((0 == a), a, math.FMA(float64(v3*v4), v7, v3)))
	v13 := float64(0.5 * v11)
	return pick((v13 != math.Floor(v13)), (-v12), v12)
}

// Tan returns the tangent of a, or NaN beyond ±2⁴⁸.
func Tan(a float64) float64 {
	v1 := math.RoundToEven(float64(0.6366197723675814 * a))
	v2 := math.FMA(1.4973849048591698e-33, v1, math.FMA(-6.123233995736766e-17, v1, math.FMA(-1.5707963267948966, v1, a)))
	v3 := pick((math.Abs(a) <= 2.81474976710656e+14), v2, math.Float64frombits(0x7ff8000000000001))
	v4 := float64(v3 * v3)
	v5 := float64(v4 * v4)
	v6 := math.FMA(v5, math.FMA(v5, math.FMA(-7.576631054797944e-13, v5, -2.5052104964950212e-08), -0.00019841269841259503), -0.16666666666666666)
	v7 := math.FMA(v4, math.FMA(v5, math.FMA(1.60583465825351e-10, v5, 2.755731921536958e-06), 0.008333333333333328), v6)
	v8 := pick((0 == a), a, math.FMA(float64(v3*v4), v7, v3))
	v9 := math.FMA(v5, math.FMA(v5, math.FMA(-1.1350903074521922e-11, v5, -2.75573134136861e-07), -0.001388888888887133), -0.5)
	v10 := math.FMA(v4, math.FMA(v5, math.FMA(2.0875572482528578e-09, v5, 2.480158728695167e-05), 0.04166666666666659), v9)
	v11 := math.FMA(v4, v10, 1)
	v12 := float64(0.5 * v1)
	v13 := v12 != math.Floor(v12)
	return float64(pick(v13, v11, v8) / pick(v13, (-v8), v11))
}

// Asin returns the arcsine of a.
func Asin(a float64) float64 {
	return Atan2(a, math.Sqrt(math.FMA(a, (-a), 1)))
}

// Acos returns the arccosine of a.
func Acos(a float64) float64 {
	return Atan2(math.Sqrt(math.FMA(a, (-a), 1)), a)
}

// Atan returns the arctangent of a.
func Atan(a float64) float64 {
	return Atan2(a, 1)
}

// Atan2 returns the angle of the point x = b, y = a.
func Atan2(a, b float64) float64 {
	v1 := math.Abs(b)
	v2 := math.Abs(a)
	v3 := pick((v1 == v2), pick(truth(v2), 1, 0), float64(lesser(v1, v2)/greater(v2, v1)))
	v4 := 0.41421356237309503 < v3
	v5 := pick(v4, float64((-1+v3)/(1+v3)), v3)
	v6 := float64(v5 * v5)
	v7 := float64(v6 * v6)
	v8 := math.FMA(v7, math.FMA(v7, math.FMA(-0.019174543572021332, v7, -0.05085383488842831), -0.06664509989818045), -0.0909090457366906)
	v9 := math.FMA(v7, math.FMA(v7, math.FMA(0.03922974453661223, v7, 0.058581362519061465), 0.07692183087342026), 0.11111111015146714)
	v10 := math.FMA(v6, math.FMA(v7, v9, 0.19999999999995513), math.FMA(v7, math.FMA(v7, v8, -0.1428571428466518), -0.3333333333333333))
	v11 := math.FMA(float64(v5*v6), v10, v5)
	v12 := pick(v4, (0.7853981633974483 + (3.061616997868383e-17 + v11)), v11)
	v13 := pick((v1 < v2), (1.5707963267948966 - (-6.123233995736766e-17 + v12)), v12)
	v14 := pick((bitOr(1, bitAnd(math.Float64frombits(0x8000000000000000), b)) < 0), (3.141592653589793 - (-1.2246467991473532e-16 + v13)), v13)
	return bitOr(v14, bitAnd(math.Float64frombits(0x8000000000000000), a))
}

// Sinh returns the hyperbolic sine of a.
func Sinh(a float64) float64 {
	v1 := math.Abs(a)
	v2 := 700 < v1
	v3 := Expm1(pick(v2, float64(0.5*v1), v1))
	return bitOr(pick(v2, float64(v3*float64(0.5*v3)), float64(0.5*(v3+float64(v3/(1+v3))))), bitAnd(math.Float64frombits(0x8000000000000000), a))
}

// Cosh returns the hyperbolic cosine of a.
func Cosh(a float64) float64 {
	v1 := math.Abs(a)
	v2 := 700 < v1
	v3 := Exp(pick(v2, float64(0.5*v1), v1))
	return pick(v2, float64(v3*float64(0.5*v3)), math.FMA(0.5, v3, float64(0.5/v3)))
}

// Tanh returns the hyperbolic tangent of a.
func Tanh(a float64) float64 {
	v1 := math.Abs(a)
	v2 := Expm1(lesser(40, (v1 + v1)))
	return bitOr(float64(v2/(2+v2)), bitAnd(math.Float64frombits(0x8000000000000000), a))
}

// Asinh returns the inverse of Sinh.
func Asinh(a float64) float64 {
	v1 := math.Abs(a)
	v2 := 2.68435456e+08 < v1
	v3 := Log1p(pick(v2, (-1+v1), (v1+float64(float64(a*a)/(1+math.Sqrt(math.FMA(a, a, 1))))))) + pick(v2, 0.6931471805599453, 0)
	return bitOr(v3, bitAnd(math.Float64frombits(0x8000000000000000), a))
}

// Acosh returns the inverse of Cosh.
func Acosh(a float64) float64 {
	v1 := math.Abs(a)
	v2 := 2.68435456e+08 < v1
	v3 := Log1p(pick(v2, (-1+v1), ((-1+a)+math.Sqrt(math.FMA(a, a, -1))))) + pick(v2, 0.6931471805599453, 0)
	return pick((a < 1), math.Float64frombits(0x7ff8000000000001), v3)
}

// Atanh returns the inverse of Tanh.
func Atanh(a float64) float64 {
	v1 := math.Abs(a)
	return bitOr(float64(0.5*Log1p(float64((v1+v1)/(1-v1)))), bitAnd(math.Float64frombits(0x8000000000000000), a))
}

// Gamma returns the gamma function of a.
func Gamma(a float64) float64 {
	v1 := a < -0.5
	v2 := lesser(200, pick(v1, (-a), a))
	v3 := math.RoundToEven(v2)
	v4 := v2 - v3
	v5 := pick((1 < v3), (1 + v4), 1)
	v6 := pick((2 < v3), float64(v5*(2+v4)), v5)
	v7 := pick((3 < v3), float64(v6*(3+v4)), v6)
	v8 := pick((4 < v3), float64(v7*(4+v4)), v7)
	v9 := pick((5 < v3), float64(v8*(5+v4)), v8)
	v10 := pick((6 < v3), float64(v9*(6+v4)), v9)
	v11 := pick((7 < v3), float64(v10*(7+v4)), v10)
	v12 := pick((8 < v3), float64(v11*(8+v4)), v11)
	v13 := pick((9 < v3), float64(v12*(9+v4)), v12)
	v14 := pick((10 < v3), float64(v13*(10+v4)), v13)
	v15 := pick((11 < v3), float64(v14*(11+v4)), v14)
	v16 := pick((12 < v3), float64(v15*(12+v4)), v15)
	v17 := pick((13 < v3), float64(v16*(13+v4)), v16)
	v18 := pick((14 < v3), float64(v17*(14+v4)), v17)
	v19 := pick((15 < v3), float64(v18*(15+v4)), v18)
	v20 := pick((16 < v3), float64(v19*(16+v4)), v19)
	v21 := pick((17 < v3), float64(v20*(17+v4)), v20)
	v22 := pick((18 < v3), float64(v21*(18+v4)), v21)
	v23 := pick((19 < v3), float64(v22*(19+v4)), v22)
	v24 := pick((20 < v3), float64(v23*(20+v4)), v23)
	v25 := pick((21 < v3), float64(v24*(21+v4)), v24)
	v26 := pick((22 < v3), float64(v25*(22+v4)), v25)
	v27 := float64(v4 * v4)
	v28 := math.FMA(v27, math.FMA(v27, math.FMA(5.1041498417163275e-09, v27, -2.056750434568255e-07), -1.250484796492716e-06), 0.0001280502813722699)
	v29 := math.FMA(v27, math.FMA(v27, math.FMA(4.939580133523849e-09, v27, 1.1335045480626792e-06), -2.01349556850396e-05), -0.00021524166229467653)
	v30 := math.FMA(v27, math.FMA(v27, math.FMA(v27, v28, -0.0011651675917944975), -0.00962197152787899), 0.1665386113822915)
	v31 := math.FMA(v27, math.FMA(v27, math.FMA(v27, v29, 0.007218943245911072), -0.04219773455552084), -0.042002635034095515)
	v32 := math.FMA(v4, math.FMA(v4, math.FMA(v27, v30, -0.6558780715202539), math.FMA(v27, v31, 0.5772156649015329)), 1)
	v33 := Pow(v2, math.FMA(0.5, v2, -0.25))
	v34 := float64(1 / float64(v2*v2))
	v35 := float64(v34 * v34)
	v36 := math.FMA(v34, math.FMA(-0.0005952380952380953, v35, -0.002777777777777778), math.FMA(v35, math.FMA(0.0008417508417508417, v35, 0.0007936507936507937), 0.08333333333333333))
	v37 := float64(v33 * float64(float64(v33*Exp((-v2)))*float64(2.5066282746310007*Exp(float64(v36/v2)))))
	v38 := pick((24 < v2), v37, float64(pick((23 < v3), float64(v26*(23+v4)), v26)/float64(v32*pick(truth(v3), 1, v2))))
	v39 := math.RoundToEven(a)
	v40 := Sin(float64(3.141592653589793 * (a - v39)))
	v41 := float64(0.5 * v39)
	v42 := float64(float64(pick((v41 != math.Floor(v41)), 3.141592653589793, -3.141592653589793)/float64(a*v40)) / v38)
	return pick(v1, pick(truth(v40), v42, math.Float64frombits(0x7ff8000000000001)), v38)
}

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
