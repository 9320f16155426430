package netflow

import (
	"math"
	"math/big"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/reftest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestReferenceInstances(t *testing.T) {
	archived := map[string][]byte{}
	for name, data := range reftest.Archive(t, "mincost/instances.tar.gz") {
		archived[path.Base(name)] = data
	}
	rows := strings.Split(strings.TrimSpace(string(reftest.Read(t, "mincost/expected.tsv"))), "\n")[1:]
	if len(rows) != 159 {
		t.Errorf("%d instances, want 159", len(rows))
	}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		name, status, objective := cells[0], Status(cells[4]), cells[5]
		t.Run(name, func(t *testing.T) {
			data, found := archived[name+".min"]
			if !found {
				data = generate(t, name)
			}
			p := must(Parse(name, data))
			solution := must(p.Solve(t.Context()))
			if solution.Status != status {
				t.Fatalf("%s, want %s", solution.Status, status)
			}
			if status == Optimal {
				if want, _ := new(big.Rat).SetString(objective); solution.Objective.Cmp(want) != 0 {
					t.Errorf("objective %s, want %s", solution.Objective.FloatString(9), objective)
				}
				checkFlows(t, p, solution)
			}
		})
	}
}

func generate(t *testing.T, name string) []byte {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the large instances need python3")
	}
	return must(exec.Command("python3", reftest.Path(t, "mincost/generate.py"), name).Output())
}

// checkFlows tests bounds, conservation and cost.
func checkFlows(t *testing.T, p *Problem, solution Solution) {
	t.Helper()
	balance, cost, size := slices.Clone(p.Supply), 0.0, 0.0
	tolerance := 1e-300
	for _, amount := range slices.Concat(p.Supply, solution.Flows) {
		tolerance += 1e-13 * math.Abs(amount)
	}
	for i, arc := range p.Arcs {
		flow := solution.Flows[i]
		if flow < arc.Low-tolerance || flow > arc.Cap+tolerance {
			t.Fatalf("arc %d carries %g, outside [%g, %g]", i+1, flow, arc.Low, arc.Cap)
		}
		balance[arc.From] -= flow
		balance[arc.To] += flow
		cost, size = cost+flow*arc.Cost, size+math.Abs(flow*arc.Cost)
	}
	for node, left := range balance {
		if math.Abs(left) > tolerance {
			t.Fatalf("node %d is left with %g", node+1, left)
		}
	}
	if objective, _ := solution.Objective.Float64(); math.Abs(objective-cost) > 1e-11*size {
		t.Fatalf("the flows cost %g, not %g", cost, objective)
	}
}
