package workbench

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
)

// control is something that the user can change.
type control struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Title is a name for people, if the model's file has one.
	Title string `json:"title,omitempty"`
	// Value is the study's own.
	Value   string   `json:"value"`
	Choices []string `json:"choices,omitempty"`
	// OfPlugin marks an option that goes with the chosen similarity.
	OfPlugin bool `json:"ofPlugin,omitempty"`
}

// description is what a study says of itself before it is simulated.
type description struct {
	Summary  string    `json:"summary"`
	Controls []control `json:"controls"`
	// NeedsTable is set if it cannot make up samples of its own.
	NeedsTable bool `json:"needsTable"`
}

func describe(source *simkern.Source, hasTable bool) *description {
	d := &description{Summary: source.Summary, NeedsTable: source.Sim0 == nil}
	plugin := cmp.Or(source.Chosen(), &scripting.Similarity{})
	for i, name := range source.OptionKeys {
		if slices.Index(source.OptionKeys, name) < i {
			continue // the study and the plugin share it
		}
		option := control{Key: optionKey + name, Name: name, Choices: valuesOf(source.Study.Options, name)}
		option.OfPlugin = i >= len(source.OptionKeys)-len(plugin.OptionKeys)
		if own := slices.Concat(valuesOf(source.Defaults, name), option.Choices, valuesOf(plugin.Defaults, name)); len(own) > 0 {
			option.Value = own[0]
		}
		d.Controls = append(d.Controls, option)
	}
	add := func(name, value string) {
		d.Controls = append(d.Controls, control{Key: name, Name: name, Value: value})
	}
	if source.Sim1.Scatters() {
		add("spread", "1")
	}
	if !hasTable && !d.NeedsTable {
		add("samples", strconv.Itoa(source.Samples))
	}
	add("trials", strconv.Itoa(source.Trials))
	add("similarity", source.Similarity.Name)
	add("seed", "1")
	return d
}

func valuesOf(options []scripting.Option, name string) []string {
	for _, option := range options {
		if option.Name == name {
			return option.Values
		}
	}
	return nil
}

func (r *result) titles() map[string]string {
	if titled, ok := r.Source.Sim1.Model.(models.Titled); ok {
		return titled.Titles()
	}
	return nil
}

func (r *result) inputControls(inputs []models.Input) (controls []control) {
	titles := r.titles()
	rank := map[bool]int{true: 0, false: 1} // the page shows only the first few
	ratesFirst := func(a, b models.Input) int { return rank[a.RateConstant] - rank[b.RateConstant] }
	for _, input := range slices.SortedStableFunc(slices.Values(inputs), ratesFirst) {
		value := strconv.FormatFloat(input.Nominal, 'g', -1, 64)
		controls = append(controls, control{Key: inputKey + input.Name, Name: input.Name, Title: titles[input.Name], Value: value})
	}
	return controls
}
