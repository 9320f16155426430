package simkern

import (
	"context"
	"fmt"
	"os"

	"github.com/simkern/simkern/host/report/diagram"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models/paper/layers"
	"github.com/simkern/simkern/netflow"
	"github.com/simkern/simkern/solvers/filekind"
)

// SolvedFlow is a minimum-cost flow problem with its answer.
type SolvedFlow struct {
	Problem *netflow.Problem
	netflow.Solution
}

// Figure draws the network and its flow.
func (s *SolvedFlow) Figure() *figure.Figure { return diagram.Flow(s.Problem, s.Flows) }

func readFlow(path string) (*netflow.Problem, error) {
	if namesBuiltIn(path, "network") {
		model, err := layers.New("supplement")
		if err != nil {
			return nil, err
		}
		return model.Problem(), nil
	}
	if err := filekind.Check(path, filekind.Flow); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return netflow.Parse(path, data)
}

// namesBuiltIn reports whether an argument is a built-in study's name, and no file's.
func namesBuiltIn(argument, name string) bool {
	info, err := os.Stat(argument)
	return argument == name && (err != nil || info.IsDir())
}

// Flow solves the problem in a DIMACS file, or that of the built-in study "network".
func Flow(ctx context.Context, path string) (*SolvedFlow, error) {
	problem, err := readFlow(path)
	if err != nil {
		return nil, err
	}
	solution, err := problem.Solve(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &SolvedFlow{problem, solution}, nil
}
