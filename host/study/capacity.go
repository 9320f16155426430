package study

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/simkern/simkern/host/store"
	"github.com/simkern/simkern/scripting"
)

const (
	// workingBytes is the memory for the trials that are compared at once.
	workingBytes = 128 << 20
	// smallJob needs no look at the machine.
	smallJob = 64 << 20
)

// Cost is what a job will take.
type Cost struct {
	Responses float64 `json:"responseBytes"`
	Kernel    float64 `json:"kernelBytes"`
	Memory    float64 `json:"memoryBytes"`
}

func costOf(samples, trials int, shape scripting.Shape) Cost {
	const (
		bandBytes = 8 << 25
		baseBytes = 40 << 20
	)
	n, trialBytes := float64(samples), float64(samples)*float64(store.RunBytes(shape))
	cost := Cost{Responses: trialBytes * float64(trials), Kernel: 4 * n * (n + 1)}
	// The collector may hold as much again as is in use.
	cost.Memory = baseBytes + min(cost.Kernel, bandBytes) + 16*n*float64(trials) + 2*min(cost.Responses, max(workingBytes, 2*trialBytes))
	return cost
}

// CheckMemory refuses a job of more bytes than the process may have.
func CheckMemory(bytes float64) error {
	if bytes <= smallJob {
		return nil
	}
	available := grantedMemory()
	if memory, err := mem.VirtualMemory(); err == nil {
		available = min(available, float64(memory.Total))
	}
	if bytes > available {
		return fmt.Errorf("this needs about %s of memory, and there is %s", Size(bytes), Size(available))
	}
	// Collect more often as memory runs short, and not run out with garbage in hand.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(0.7*min(available, 1e18))))
	return nil
}

// check refuses a job that cannot fit. A machine that will not say what it has is trusted.
func (c Cost) check(dir string) error {
	if err := CheckMemory(c.Memory); err != nil {
		return fmt.Errorf("%w; use fewer samples, trials, entities or times", err)
	}
	if needed := c.Responses + c.Kernel; needed > smallJob {
		for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
			dir = filepath.Dir(dir)
		}
		if space, err := disk.Usage(dir); err == nil && needed > float64(space.Free) {
			return fmt.Errorf("this needs about %s of disk (%s for the kernel), and %s has %s free; use fewer samples or trials, or another --out",
				Size(needed), Size(c.Kernel), dir, Size(float64(space.Free)))
		}
	}
	return nil
}

// Size writes a number of bytes for people.
func Size(bytes float64) string {
	switch {
	case bytes >= 1e12:
		return fmt.Sprintf("%.1f TB", bytes/1e12)
	case bytes >= 1e9:
		return fmt.Sprintf("%.1f GB", bytes/1e9)
	}
	return fmt.Sprintf("%.0f MB", max(1, bytes/1e6))
}
