//go:build !amd64

package svm

var hasVectors = false

func addFourVectors(*float64, *[4]float64, *[4][]float64, int) {}

func dotTwoVectors(_ *[2][4]float64, _, _, _, _ *float64, _ int) {}

func rotateVectors(_, _ *float64, _, _ float64, _ int) {}
