package cli

import (
	"cmp"

	"github.com/spf13/pflag"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/host/runfolder"
)

// plotFile is the option --plot of a command that draws its result.
type plotFile struct{ path string }

func (p *plotFile) add(flags *pflag.FlagSet, what string) {
	flags.StringVar(&p.path, "plot", "", "also draw "+what+" in a .svg or .png `FILE`")
}

// check lets a command refuse before its work.
func (p *plotFile) check(inputs ...string) error {
	if p.path == "" {
		return nil
	}
	if err := figure.CheckPath(p.path); err != nil {
		return usage(err.Error())
	}
	return cmp.Or(keepInputs("an input", inputs, p.path), runfolder.Guard(p.path))
}

func (p *plotFile) save(draw func() *figure.Figure) error {
	if p.path == "" {
		return nil
	}
	return draw().Save(p.path)
}
