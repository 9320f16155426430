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
