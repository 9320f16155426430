package simkern

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/text"
)

// With returns the request with some settings changed. A key is, in this order, one of the study's
// options; "similarity", "samples" or "trials"; an input of the rough model; or "spread".
func (r SimulateRequest) With(settings map[string]string) (SimulateRequest, error) {
	quiet := r
	quiet.Scripts.Console = nil
	source, err := quiet.load()
	if err != nil {
		return r, err
	}
	r.Options, r.Adjust.Set = cloneOrMake(r.Options), cloneOrMake(r.Adjust.Set)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if err := r.change(source, key, settings[key]); err != nil {
			return r, RequestError{err}
		}
	}
	return r, nil
}

func cloneOrMake[Value any](given map[string]Value) map[string]Value {
	copied := map[string]Value{}
	maps.Copy(copied, given)
	return copied
}

func (r *SimulateRequest) change(source *Source, key, value string) (err error) {
	inputs := models.InputNames(source.Sim1.Model)
	switch {
	case slices.Contains(source.OptionKeys, key):
		r.Options[key] = value
	case key == "similarity":
		r.Similarity = value
	case key == "samples":
		r.Samples, err = parseCount(key, value)
	case key == "trials":
		r.Trials, err = parseCount(key, value)
	case slices.Contains(inputs, key):
		r.Adjust.Set[key], err = parseNumber(key, value)
	case key == "spread":
		r.Adjust.Spread = new(float64)
		*r.Adjust.Spread, err = parseNumber(key, value)
	default:
		return text.Unknown("option or input", key, slices.Concat(source.OptionKeys, []string{"similarity", "samples", "trials", "spread"}, inputs))
	}
	return err
}

func parseNumber(key, value string) (float64, error) {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(number-number) {
		return 0, badRequest("%s takes a number, not %q", key, value)
	}
	return number, nil
}

func parseCount(key, value string) (int, error) {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || number != math.Trunc(number) || number < 1 || number > math.MaxInt32 {
		return 0, badRequest("%s takes a whole number above 0, not %q", key, value)
	}
	return int(number), nil
}
