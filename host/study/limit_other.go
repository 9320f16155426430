//go:build !linux

package study

import "math"

func grantedMemory() float64 { return math.Inf(1) }
