package lanes

import (
	"errors"
)

type target struct{}

func emit(*code, *target) (engine, error) { return nil, errors.ErrUnsupported }

type chosen struct {
	target *target
	err    error
}

func choice() chosen { return chosen{} }

// Backend returns the name of the back end in use, and the reason for it.
func Backend() (name, reason string) { return "go", "no other is built" }
