package lanes

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// target describes a processor's vector unit.
type target struct {
	name      string
	present   bool
	width     int  // lanes in a register
	registers int  // for vectors
	masks     int  // registers that hold comparisons, if there are such
	operands  bool // whether arithmetic can read an operand from memory
	spreads   bool // whether that operand can be one number for all lanes
	addends   bool // whether FMA can only overwrite its addend
	pointers  []pointer
	assembler func(room int) assembler
}

// targets lists the back ends that emit code, best first.
func targets() []*target {
	fma := cpu.X86.HasAVX2 && cpu.X86.HasFMA && runtime.GOARCH == "amd64"
	return []*target{
		{
			name: "avx512", present: fma && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ,
			width: 8, registers: 32, masks: 6, operands: true, spreads: true,
			pointers: x86Pointers[:], assembler: func(room int) assembler { return newX86(true, room) },
		},
		{
			name: "avx2", present: fma, width: 4, registers: 16, operands: true,
			pointers: x86Pointers[:], assembler: func(room int) assembler { return newX86(false, room) },
		},
		{
			name: "neon", present: runtime.GOARCH == "arm64", width: 2, registers: 31, addends: true,
			pointers: neonPointers[:], assembler: func(room int) assembler { return &neon{make([]byte, 0, room)} },
		},
	}
}

const (
	backendVariable = "SIMKERN_BACKEND"
	interpreterName = "go"
)

type chosen struct {
	target *target // nil for the interpreter
	reason string
	err    error
}

var choice = sync.OnceValue(func() chosen { return choose(os.Getenv(backendVariable)) })

func choose(wanted string) chosen {
	name, reason := strings.ToLower(strings.TrimSpace(wanted)), "set by "+backendVariable
	switch name {
	case interpreterName:
		return chosen{reason: reason}
	case "":
		reason = "the best that this processor has"
	}
	var offered []string
	for _, t := range targets() {
		if !t.present {
			continue
		}
		offered = append(offered, t.name)
		if name != "" && name != t.name {
			continue
		}
		probe, err := mapCode(make([]byte, 1))
		if err != nil {
			return chosen{reason: "the system refuses executable memory: " + err.Error()}
		}
		unmapCode(probe)
		return chosen{target: t, reason: reason}
	}
	if name == "" {
		return chosen{reason: "this processor has neither AVX2 with FMA nor NEON"}
	}
	err := fmt.Errorf("%s is %q, but this processor offers %s", backendVariable, wanted, strings.Join(append(offered, interpreterName), ", "))
	return chosen{reason: err.Error(), err: err}
}

// Backend returns the name of the back end in use, and the reason for it. It is the
// best of avx512, avx2, neon and go, unless the environment variable SIMKERN_BACKEND
// names one. If that one cannot run here, the name is "none" and nothing compiles.
func Backend() (name, reason string) {
	switch c := choice(); {
	case c.err != nil:
		return "none", c.reason
	case c.target == nil:
		return interpreterName, c.reason
	default:
		return c.target.name, c.reason
	}
}
