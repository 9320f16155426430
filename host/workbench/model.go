package workbench

import (
	"slices"

	"github.com/simkern/simkern/host/report"
)

type modelQuestion struct {
	ID int
	// Way is the way to draw it, if the model has that one.
	Way string
}

// drawnModel is empty for a function, or a study that could not be read.
type drawnModel struct {
	Ways   []string `json:"ways,omitempty"`
	Way    string   `json:"way"`
	Figure string   `json:"figure"`
}

// model draws the rough model, even if it could not be simulated.
func (c *call) model(q modelQuestion) (answer drawnModel, err error) {
	r, err := c.results.find(q.ID)
	if err != nil || r.Exploration == nil {
		return answer, err
	}
	figures := report.ModelFigures(c.ctx, r.Source.Sim1.Model, r.Source.Sim1.Adjusted.Set)
	for _, way := range figures {
		answer.Ways = append(answer.Ways, way.Name)
	}
	if len(figures) > 0 {
		chosen := figures[max(slices.Index(answer.Ways, q.Way), 0)]
		answer.Way, answer.Figure = chosen.Name, string(chosen.Draw().SVG())
	}
	return answer, nil
}
