// Package heap readies the memory of a process that may live for a few hundredths of a second.
// In that time, page faults and collections would cost as much as the work. A program need only import it.
package heap

import (
	"runtime"
	"runtime/debug"
)

// ballast puts off collections while the heap is small. It is never touched, and so takes no memory.
var ballast []byte //nolint:unused // holding it is its use

func init() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	ballast = make([]byte, 64<<20)
	askForHugePages()
	runtime.GC()
}
