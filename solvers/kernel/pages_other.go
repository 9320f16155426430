//go:build !linux

package kernel

func preferHugePages[Number int64 | float64]([]Number) {}
