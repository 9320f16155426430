//go:build !linux

package main

import (
	"math"
	"os"
	"time"
)

// The peers run on Linux. Elsewhere memory is not measured, and elapsed time stands for CPU time.

var started = time.Now()

func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }

func ownCPU() time.Duration { return time.Since(started) }
