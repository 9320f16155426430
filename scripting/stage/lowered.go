package stage

import (
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
)

func (s *Simulation) lowerPerturb(drawing) (*inputs, error) { return nil, nil }

func (s *Simulation) lowerOutcome() (*loweredOutcome, func(models.Field) bool) {
	if s.stage.Outcome == nil {
		g := graph.New()
		return &loweredOutcome{fields: []models.Field{{Name: s.stage.Crossings[0].Name}}, evaluator: g.Evaluator(g.Var(0, 0))},
			func(field models.Field) bool { return field.Group == "" }
	}
	return nil, nil
}

// Function says how one of a study's functions will run.
type Function struct {
	Role    string `json:"role"`
	Lowered bool   `json:"lowered"`
	// Reason names the construct, with its file and line, that keeps it in the interpreter.
	Reason string `json:"reason,omitempty"`
}

// Functions describes the stage's perturb and outcome.
func (s *Simulation) Functions() []Function { return s.first.functions }
