package svm

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestVectorCodeChangesNoBit(t *testing.T) {
	if !hasVectors {
		t.Skip("this processor has only the plain code")
	}
	random := rand.New(rand.NewPCG(1, 2))
	var rows [][]float64
	var noise []float64
	for range 131 {
		rows = append(rows, []float64{random.Float64(), random.Float64(), random.Float64()})
		noise = append(noise, random.NormFloat64())
	}
	fit := func() Model {
		path, err := NewPath(RBF(nil, SquaredDistances(rows, rows), 3), noise, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for cost := 1.0; cost < 1e7; cost *= 10 {
			path.Fit(cost, 0.1)
		}
		return path.Model()
	}
	vector := fit()
	hasVectors = false
	defer func() { hasVectors = true }()
	if plain := fit(); !reflect.DeepEqual(vector, plain) {
		t.Errorf("vector code gives %v, and plain code %v", vector, plain)
	}
}
