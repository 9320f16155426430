//go:build amd64 || arm64

package lanes

// enter jumps to emitted code, which returns to enter's caller. That code uses no
// stack and leaves alone the registers by which the runtime finds its goroutine.
func enter(code *byte, frame *float64)
