package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// keyed are the options whose values are KEY=VALUE. Each key takes one value.
var keyed = map[string]bool{"option": true, "set": true}

// refuseRepeats finds an option that takes one value and is given two. pflag would keep the last.
func refuseRepeats(flags *pflag.FlagSet, line []string) error {
	again := pflag.NewFlagSet("", pflag.ContinueOnError)
	again.AddFlagSet(flags)
	given := map[string]string{}
	var repeat error
	_ = again.ParseAll(line, func(flag *pflag.Flag, value string) error { // the line has been parsed once already
		name := "--" + flag.Name
		if keyed[flag.Name] {
			var key string
			key, value, _ = strings.Cut(value, "=")
			name += " " + strings.TrimSpace(key)
		} else if takesMany(flag) {
			return nil
		}
		if earlier, twice := given[name]; twice && earlier != value {
			repeat = usage(fmt.Sprintf("%s is given twice, as %q and as %q; it takes one value", name, earlier, value))
		}
		given[name] = value
		return repeat
	})
	return repeat
}

func takesMany(flag *pflag.Flag) bool {
	switch flag.Value.(type) {
	case pflag.SliceValue, columnList:
		return true
	}
	return false
}
