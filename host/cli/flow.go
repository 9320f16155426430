package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/netflow"
)

func init() { register(flowCommand) }

func flowCommand() *cobra.Command {
	var asJSON bool
	var plot plotFile
	command := &cobra.Command{
		Use:   "flow FILE",
		Short: "Solve a minimum-cost flow problem in a DIMACS file",
		Long: `Solve a minimum-cost flow problem in a DIMACS file, or that of the built-in study "network".

Numbers may be decimals, and a capacity of -1 means no limit. The status is optimal,
infeasible or unbounded. Each of these is an answer, and exits with 0.`,
		Example: "  simkern flow network --plot network.svg\n  simkern flow transport.min --json",
		Args:    arguments("FILE"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := plot.check(args[0]); err != nil {
				return err
			}
			solved, err := simkern.Flow(command.Context(), args[0])
			if err == nil {
				err = plot.save(solved.Figure)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printFlowJSON(command.OutOrStdout(), solved.Solution)
			}
			return printFlowTable(command.OutOrStdout(), solved.Problem, solved.Solution)
		},
	}
	plot.add(command.Flags(), "the network and its flow")
	jsonFlag(command.Flags(), &asJSON)
	oneWorkerFlag(command.Flags())
	return command
}

func printFlowJSON(out io.Writer, solution netflow.Solution) error {
	result := struct {
		Status    netflow.Status `json:"status"`
		Objective *json.Number   `json:"objective"`
		Flows     []float64      `json:"flows"`
	}{Status: solution.Status, Flows: solution.Flows}
	if solution.Status == netflow.Optimal {
		result.Objective = new(json.Number(objectiveText(solution.Objective)))
	}
	// Not indented: that would give each of a million flows a line, and double the time.
	return json.NewEncoder(out).Encode(result)
}

// objectiveText keeps every digit of a whole number.
func objectiveText(objective *big.Rat) string {
	if objective.IsInt() {
		return objective.RatString()
	}
	nearest, _ := objective.Float64()
	return plainNumber(nearest)
}

func plainNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func printFlowTable(destination io.Writer, problem *netflow.Problem, solution netflow.Solution) error {
	out := bufio.NewWriter(destination)
	switch solution.Status {
	case netflow.Infeasible:
		fmt.Fprintln(out, "infeasible: no flow within the arcs' bounds meets every supply and demand")
	case netflow.Unbounded:
		fmt.Fprintln(out, "unbounded: a cycle of arcs with no limit has a negative cost")
	case netflow.Optimal:
		const layout = "%8v %8v %8v %12s %12s\n"
		fmt.Fprintf(out, "optimal: the least cost is %s\n\n", objectiveText(solution.Objective))
		fmt.Fprintf(out, layout, "arc", "from", "to", "flow", "unit cost")
		for i, arc := range problem.Arcs {
			if flow := solution.Flows[i]; flow != 0 {
				fmt.Fprintf(out, layout, i+1, arc.From+1, arc.To+1, plainNumber(flow), plainNumber(arc.Cost))
			}
		}
	}
	return out.Flush()
}
