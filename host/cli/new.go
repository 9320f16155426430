package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/starter"
	"github.com/simkern/simkern/scripts"
)

func init() {
	register(newStudyCommand)
	register(lessonCommand)
}

func newStudyCommand() *cobra.Command {
	var from string
	var data intake.Data
	command := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a small study that runs as it is, with types for editors",
		Example: `  simkern new tumour
  simkern new levels --from dosing
  simkern new plants --from flowering
  simkern new pathway --from model.xml
  simkern new liver --from network.sif --data midas.csv`,
		Args: arguments("NAME"),
		RunE: func(command *cobra.Command, args []string) error {
			if example, found := starter.FindExample(from); found && data.Tables == nil {
				return writeExample(command.OutOrStdout(), example, args[0])
			}
			path, err := starter.Study(command.Context(), args[0], from, data, observe(command).Progress)
			if err == nil {
				next := strings.Join(append([]string{path}, data.Tables...), " --data ")
				if starter.NeedsOutcome(data) {
					next += " --outcome COLUMN"
				}
				fmt.Fprintf(command.OutOrStdout(), "wrote %s; try: simkern run %s\n", path, next)
			}
			return err
		},
	}
	command.Flags().StringVar(&from, "from", "", "a built-in study or an example from the gallery (see simkern list), or an SBML, PEtab, logical model or DIMACS file, as `NAME|FILE`")
	command.Flags().StringArrayVar(&data.Tables, "data", nil, "a `TABLE` of samples or of MIDAS experiments, for the model in --from")
	formatFlags(command.Flags(), &data.Format)
	return command
}

func writeExample(out io.Writer, example starter.Example, folder string) error {
	arguments, err := example.Write(strings.TrimSuffix(folder, ".js"))
	if err == nil {
		fmt.Fprintf(out, "wrote the folder %s, whose data are simulated; try: simkern run %s\n", filepath.Dir(arguments[0]), strings.Join(arguments, " "))
	}
	return err
}

func lessonCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:       "lesson NAME",
		Short:     "Put a lesson's files in a folder, and run its steps",
		Long:      "Put a lesson's files in a folder, and run its steps. Files that are there already are kept,\nso you can change them and run the lesson again. Lessons: " + strings.Join(scripts.Names("lessons"), ", ") + ".",
		Example:   "  simkern lesson first",
		Args:      arguments("NAME"),
		ValidArgs: scripts.Names("lessons"),
		RunE: func(command *cobra.Command, args []string) error {
			steps, err := starter.Lesson(args[0], cmp.Or(folder, args[0]))
			for i := 0; err == nil && i < len(steps); i++ {
				err = teach(command, steps[i])
			}
			return err
		},
	}
	command.Flags().StringVar(&folder, "out", "", "the `FOLDER` for its files (default: NAME)")
	return command
}

func teach(command *cobra.Command, step starter.Step) error {
	out := command.OutOrStdout()
	if step.Command == nil {
		_, err := fmt.Fprintln(out, step.Words)
		return err
	}
	fmt.Fprintf(out, "\n$ simkern %s\n", strings.Join(step.Command, " "))
	defer fmt.Fprintln(out)
	root := newRoot()
	root.SetArgs(step.Command)
	root.SetOut(out)
	root.SetErr(command.ErrOrStderr())
	if err := root.ExecuteContext(command.Context()); !errors.Is(err, starter.ErrTaken) {
		return err
	}
	_, err := fmt.Fprintln(out, "your copy is kept")
	return err
}
