//go:build !linux

package kernel

func preferHugePages([]int64) {}
