package workbench

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/simkern"
)

type sweepQuestion struct {
	Settings settings
	Key      string
	Values   []string
	Seeds    int
	panel
}

type swept struct {
	kept
	Figure string `json:"figure"`
}

// sweep is `simkern sweep`, but writes nothing.
func (c *call) sweep(q sweepQuestion) (answer swept, err error) {
	fixed := q.Settings
	fixed.Values = maps.Clone(fixed.Values)
	delete(fixed.Values, q.Key)
	request := simkern.SweepRequest{Key: strings.TrimPrefix(strings.TrimPrefix(q.Key, optionKey), inputKey), Values: slices.Clone(q.Values), Seeds: q.Seeds}
	if request.SimulateRequest, err = c.requestOf(fixed); err != nil {
		return answer, err
	}
	request.Out = ""
	if q.Key == "similarity" {
		for i, name := range q.Values {
			if request.Values[i], err = c.similarityOf(name); err != nil {
				return answer, err
			}
		}
	}
	result, err := simkern.Sweep(c.ctx, request, c.observer())
	if err != nil {
		return answer, err
	}
	for i, point := range result.Points {
		result.Points[i].Value = q.Values[slices.Index(request.Values, point.Value)]
	}
	f := result.Figure()
	f.Width, f.Height = q.size()
	options := append(fixed.options(), "--vary", request.Key+"="+strings.Join(q.Values, ","), "--seeds", strconv.Itoa(q.Seeds))
	return swept{kept{Command: commandLine("sweep", fixed.Study, options...), remarks: c.remarks(), Table: string(result.CSV())}, string(f.SVG())}, nil
}
