//go:build !amd64 && !arm64

package lanes

func enter(*byte, *float64) { panic("lanes: no code is emitted for this processor") }
