package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripts"
)

// scriptFlags are the options of every command that runs a study's scripts.
type scriptFlags struct {
	allowExternal bool
	timeout       float64
}

func (f *scriptFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&f.allowExternal, "allow-external", false, "let the study start other programs")
	f.addTimeout(flags)
}

func (f *scriptFlags) addTimeout(flags *pflag.FlagSet) {
	positiveFlag(flags, &f.timeout, "script-timeout", "seconds that one call of a script may take (default 5)")
}

func (f *scriptFlags) scripts(command *cobra.Command) simkern.Scripts {
	return simkern.Scripts{
		AllowExternal: f.allowExternal, Timeout: seconds(f.timeout), Console: command.ErrOrStderr(),
		Stuck: func(cause error) {
			fmt.Fprintln(command.ErrOrStderr(), "simkern:", cause)
			os.Exit(exitFailure) // files are written whole or not at all, so this loses nothing
		},
	}
}

func seconds(count float64) time.Duration {
	return time.Duration(min(count, 1e9) * float64(time.Second))
}

// studyFlags are the options of every command that takes a STUDY.
type studyFlags struct {
	scriptFlags
	options []string
}

func (f *studyFlags) add(command *cobra.Command) {
	f.scriptFlags.add(command.Flags())
	command.Flags().StringArrayVar(&f.options, "option", nil, "`KEY=VALUE` for the study; may be repeated")
	command.ValidArgsFunction = cobra.FixedCompletions(scripts.Names("studies"), cobra.ShellCompDirectiveDefault)
}

func (f *studyFlags) parseOptions() (map[string]string, error) {
	options := map[string]string{}
	for _, pair := range f.options {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, usage(fmt.Sprintf("--option takes KEY=VALUE, not %q", pair))
		}
		options[key] = value
	}
	return options, nil
}

// parseSet reads the values of --set.
func parseSet(pairs []string) (map[string]float64, error) {
	set := map[string]float64{}
	for _, pair := range pairs {
		name, written, _ := strings.Cut(pair, "=")
		value, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
		if err != nil || math.IsNaN(value) {
			return nil, fmt.Errorf("--set takes NAME=NUMBER, not %q", pair)
		}
		set[strings.TrimSpace(name)] = value
	}
	return set, nil
}

func accuracyFlags(flags *pflag.FlagSet, accuracy *models.Accuracy) {
	positiveFlag(flags, &accuracy.RelTol, "rtol", "the ODE solver's relative tolerance")
	positiveFlag(flags, &accuracy.AbsTol, "atol", "its absolute tolerance, as a share of each state's largest size")
	flags.StringVar(&accuracy.Method, "method", "", "ODE `METHOD`: auto (default), rodas5p, explicit or pivoting")
}

// positive is an option that is a finite number above 0, or else left as it is.
type positive struct{ value *float64 }

func (p positive) String() string { return strconv.FormatFloat(*p.value, 'g', -1, 64) }
func (p positive) Type() string   { return "X" }

func (p positive) Set(word string) (err error) {
	if *p.value, err = strconv.ParseFloat(word, 64); err != nil || !(*p.value > 0) || math.IsInf(*p.value, 0) {
		return errors.New("it must be a number above 0")
	}
	return nil
}

func positiveFlag(flags *pflag.FlagSet, value *float64, name, help string) {
	flags.Var(positive{value}, name, help)
}

// shardOption is --shard I/N.
type shardOption struct{ shard *runfolder.Shard }

func (shardOption) String() string { return "" }
func (shardOption) Type() string   { return "I/N" }

func (s shardOption) Set(word string) error {
	index, count, _ := strings.Cut(word, "/")
	s.shard.Index, _ = strconv.Atoi(index) // 0 if it is not a number
	s.shard.Count, _ = strconv.Atoi(count)
	if s.shard.Index < 1 || s.shard.Index > s.shard.Count {
		return errors.New("write I/N, with I from 1 to N")
	}
	return nil
}
