package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/study"
	"github.com/simkern/simkern/scripting/script"
)

func init() { register(checkCommand) }

func checkCommand() *cobra.Command {
	var flags jobFlags
	command := &cobra.Command{
		Use:   "check STUDY|PLUGIN",
		Short: "Validate a study or plugin on a few runs, and estimate the whole",
		Example: `  simkern check study.js --data patients.csv
  simkern check closeness.js`,
		Args: arguments("STUDY or PLUGIN"),
		RunE: func(command *cobra.Command, args []string) error {
			job, done, err := prepareCheck(command, &flags, args[0])
			if err != nil {
				return err
			}
			defer done()
			found, err := job.Check(command.Context())
			if err != nil {
				return err
			}
			if flags.asJSON {
				return printJSON(command.OutOrStdout(), found)
			}
			printFindings(command.OutOrStdout(), found)
			return nil
		},
	}
	flags.add(command, study.Sim1)
	return command
}

// prepareCheck tries a lone plugin on a study of made-up responses.
func prepareCheck(command *cobra.Command, flags *jobFlags, argument string) (job study.Job, done func(), err error) {
	host := flags.host(command)
	if !study.IsPlugin(argument, host) {
		return flags.prepare(command, argument)
	}
	similarity, err := study.LoadSimilarity(argument, host.Environment)
	if err != nil {
		return job, nil, err
	}
	job = flags.job
	job.Similarity, job.Console, job.Out = &similarity, studyConsole(command), "."
	job.Source, err = study.LoadFiles("plugin", script.BuiltIn("templates/plugin-check.js"), nil, host)
	job.Console.Notify("a plugin alone is tried on made-up curves, some of them flat; for real ones, use `simkern check STUDY --similarity " + argument + "`")
	return job, func() {}, err
}

func printFindings(out io.Writer, found *study.Findings) {
	printField(out, "size", fmt.Sprintf("%d samples × %d trials", found.Samples, found.Trials))
	printField(out, "features", fmt.Sprintf("%d: %s", len(found.Features), strings.Join(found.Features, ", ")))
	printField(out, "response", found.Shape.String())
	tried := fmt.Sprintf("%d runs, of which %d failed", found.Tried, len(found.Failures))
	if len(found.Failures) > 0 {
		tried += "; the first is " + found.Failures[0]
	}
	printField(out, "tried", tried)
	printField(out, "kernel", fmt.Sprintf("similarity %s: finite and symmetric, from %.3g to %.3g", found.Similarity, found.Lowest, found.Highest))
	for _, function := range found.Functions {
		how := "is lowered to vector code"
		if !function.Lowered {
			how = "is interpreted: " + function.Reason
		}
		printField(out, "script", function.Role+" "+how)
	}
	printField(out, "estimate", fmt.Sprintf("time %v, memory %s and disk %s, before learning",
		max(seconds(found.Seconds), 100*time.Millisecond).Round(100*time.Millisecond), study.Size(found.Memory), study.Size(found.Responses+found.Kernel)))
	fmt.Fprintln(out, "ok")
}
