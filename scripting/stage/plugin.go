package stage

import (
	"errors"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/kernel"
)

type plugin struct{}

func newPlugin(script.Function, scripting.Shape, func(string)) (*plugin, error) {
	return nil, errors.New("similarity functions are not supported yet")
}

func (*plugin) interpreted() bool { return true }

func (*plugin) prepare(*Responses, kernel.Trial) (*kernel.Prepared, error) { return nil, nil }
