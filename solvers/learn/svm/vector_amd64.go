package svm

import "golang.org/x/sys/cpu"

// hasVectors says whether the functions below may be called. They do the first count
// places of a loop, a positive multiple of four, and round just as the loop does.
var hasVectors = cpu.X86.HasAVX

//go:noescape
func addFourVectors(sums *float64, scales *[4]float64, rows *[4][]float64, count int)

//go:noescape
func dotTwoVectors(sums *[2][4]float64, a, b, c, d *float64, count int)

//go:noescape
func rotateVectors(left, right *float64, cos, sin float64, count int)
