package scripts

import (
	"bytes"
	"encoding/json"
	"slices"
)

// GuideFile is the name of a lesson's guide, in its folder.
const GuideFile = "guide.json"

// Guide is a lesson as a page of the workbench. Its paths are within the lesson's folder.
type Guide struct {
	// Order is its place among the lessons, from 1.
	Order   int    `json:"order"`
	Name    string `json:"name"`
	Title   string `json:"title"`
	Promise string `json:"promise"`
	Study   string `json:"study"`
	// Data has any tables of samples, with their Outcome column. New has rows to predict.
	Data    []string `json:"data,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
	New     string   `json:"new,omitempty"`
	// Controls lists the settings to show, by the keys that a sweep takes.
	Controls []string `json:"controls"`
	Steps    []Step   `json:"steps"`
}

// Step is one thing to do and see.
type Step struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Look names the panel: model, sample, curves, kernel, map, score or sweep.
	Look string `json:"look"`
	// Set has all the settings that differ from the study's own.
	Set map[string]string `json:"set,omitempty"`
	// Pin keeps the result of the step before beside this one's.
	Pin bool `json:"pin,omitempty"`
	// Pick has one or two rows, counted from 0.
	Pick  []int  `json:"pick,omitempty"`
	Sweep *Sweep `json:"sweep,omitempty"`
}

// Sweep is a step's sweep.
type Sweep struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
	Seeds  int      `json:"seeds"`
}

// Guides returns the lessons' guides, in their order.
func Guides() (guides []Guide, err error) {
	for _, name := range Names("lessons") {
		data, err := FS.ReadFile("lessons/" + name + "/" + GuideFile)
		if err != nil {
			return nil, err
		}
		guide, decoder := Guide{Name: name}, json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&guide); err != nil {
			return nil, err
		}
		guides = append(guides, guide)
	}
	slices.SortFunc(guides, func(a, b Guide) int { return a.Order - b.Order })
	return guides, nil
}
