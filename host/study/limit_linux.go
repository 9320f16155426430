package study

import (
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// grantedMemory is what `ulimit -v` and a container leave this process.
func grantedMemory() float64 {
	granted := math.Inf(1)
	if text, err := os.ReadFile("/sys/fs/cgroup/memory.max"); err == nil {
		if bytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
			granted = bytes
		}
	}
	var addresses syscall.Rlimit
	if text, err := os.ReadFile("/proc/self/statm"); err == nil && syscall.Getrlimit(syscall.RLIMIT_AS, &addresses) == nil {
		pages, _, _ := strings.Cut(string(text), " ")
		taken, _ := strconv.ParseFloat(pages, 64) // Go reserves much address space as it starts
		granted = min(granted, float64(addresses.Cur)-taken*float64(os.Getpagesize()))
	}
	return granted
}
