package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/simkern"
)

func init() { register(attractorsCommand) }

func attractorsCommand() *cobra.Command {
	var request simkern.AttractorsRequest
	var fixes []string
	var asJSON bool
	var plot plotFile
	seconds := 300.0
	command := &cobra.Command{
		Use:   "attractors FILE",
		Short: "Find the attractors of a logical network",
		Long: `Find the attractors of a logical network: BoolNet's format (.bnet), SBML-qual,
GINsim's .zginml or .ginml, MaBoSS's .bnd, or a signed graph (.sif).
In place of a file, "boolean" names the network of that built-in study.

Methods:
  exhaustive  all synchronous attractors, with their basins
  sat         all synchronous attractors of a large network, without basins
  fixed       all fixed points
  async       all attractors when one gene changes at a time
  traps       the minimal trap spaces, each of which holds an asynchronous attractor

With no --method, --from or --random, the search is exhaustive if it can be, and else sat.`,
		Example: `  simkern attractors boolean
  simkern attractors cellcycle.bnet --plot cellcycle.svg
  simkern attractors cellcycle.bnet --method async --fix Rb=0
  simkern attractors large.sbml --from patients.csv --json`,
		Args: arguments("FILE"),
		RunE: func(command *cobra.Command, args []string) (err error) {
			request.Path = args[0]
			const aCentury = 3e9 // seconds; much more would overflow
			request.TimeLimit = time.Duration(min(seconds, aCentury) * float64(time.Second))
			if request.Fix, err = parseFixes(fixes); err != nil {
				return err
			}
			if err := plot.check(request.Path, request.From); err != nil {
				return err
			}
			found, err := simkern.Attractors(command.Context(), request, observe(command))
			if err == nil {
				err = plot.save(found.Figure)
			}
			if err != nil {
				return err
			}
			write := foundAttractors(*found).printTable
			if asJSON {
				write = foundAttractors(*found).printJSON
			}
			return cmp.Or(write(command.OutOrStdout()), context.Cause(command.Context()))
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Method, "method", "", "`NAME`: exhaustive, sat, fixed, async or traps")
	flags.StringVar(&request.From, "from", "", "follow the start states in this `TABLE`, which has a column for each gene")
	formatFlags(flags, &request.Format)
	configFlag(flags, &request.Configs)
	countFlag(flags, &request.Random, "random", 1, "follow this many random start states")
	flags.StringSliceVar(&fixes, "fix", nil, "knock a gene out (`GENE=0`) or over-express it (GENE=1, or a higher level); may repeat")
	flags.StringSliceVar(&request.Free, "free", nil, "try every level of a `GENE` that an SBML-qual file holds constant; may repeat")
	countFlag(flags, &request.MaxLength, "max-length", 1, "with --method sat: only cycles of up to this many states")
	countFlag(flags, &request.Limit, "limit", 1, "with --method traps: stop after this many")
	positiveFlag(flags, &seconds, "time-limit", "`SECONDS` after which sat, fixed or traps ends with what it has found")
	flags.StringVar(&request.Rules, "rules", "", "the `CONVENTION` that gives a signed graph its rules: and_not (default), or_not or cellnopt")
	plot.add(flags, "the wiring and the attractors")
	seedFlag(flags, &request.Seed)
	workersFlag(flags, &request.Workers)
	jsonFlag(flags, &asJSON)
	return command
}

func parseFixes(fixes []string) (map[string]int, error) {
	levels := map[string]int{}
	for _, fix := range fixes {
		name, written, _ := strings.Cut(fix, "=")
		name = strings.TrimSpace(name)
		level, err := strconv.Atoi(strings.TrimSpace(written))
		if err != nil || level < 0 {
			return nil, usage(fmt.Sprintf("--fix takes GENE=0 or GENE=1, or a higher level that the gene has, not %q", fix))
		}
		if earlier, twice := levels[name]; twice && earlier != level {
			return nil, usage("--fix gives " + name + " both values")
		}
		levels[name] = level
	}
	return levels, nil
}
