package learn_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
)

// visits makes a table of subjects with several rows each. A column gets the subject's own random numbers, and the row's.
func visits(subjects, each int, columns ...func(subject, row *rand.Rand) float64) *learn.Dataset {
	data := &learn.Dataset{IDs: make([]string, subjects*each), Features: make([]frame.Column, len(columns))}
	rows := rand.New(rand.NewPCG(1, 1))
	for row := range data.IDs {
		subject := rand.New(rand.NewPCG(uint64(row/each), 99))
		for j, column := range columns {
			data.Features[j].Values = append(data.Features[j].Values, column(subject, rows))
		}
	}
	return data
}

func TestCopiesAreFoundAndChanceIsNot(t *testing.T) {
	type column = func(subject, row *rand.Rand) float64
	var (
		whole    = func(s, _ *rand.Rand) float64 { return float64(s.IntN(50)) }
		switched = func(s, _ *rand.Rand) float64 { return float64(s.IntN(2)) }
		jittered = func(s, r *rand.Rand) float64 { return s.NormFloat64() + 0.02*r.NormFloat64() }
		noise    = func(_, r *rand.Rand) float64 { return math.Round(10 * r.NormFloat64()) }
	)
	var shared float64 // which the columns after the first follow
	lead := func(_, r *rand.Rand) float64 { shared = r.NormFloat64(); return shared }
	symptom := func(_, r *rand.Rand) float64 { return max(math.Copysign(1, shared+0.8*r.NormFloat64()), 0) }
	rating := func(_, r *rand.Rand) float64 { return math.Round(2*shared + r.NormFloat64()) }
	dose := func(_, r *rand.Rand) float64 { shared = float64(1 + r.IntN(10)); return shared }
	repeat := func(count int, c column) []column { return slices.Repeat([]column{c}, count) }
	without := func(data *learn.Dataset) *learn.Dataset { data.Features = data.Features[1:]; return data }
	for name, c := range map[string]struct {
		data   *learn.Dataset
		groups int // 0 for none
	}{
		"exact copies":            {visits(30, 3, whole, whole), 30},
		"copies of many switches": {visits(40, 2, repeat(24, switched)...), 40},
		"near copies":             {visits(30, 3, repeat(6, jittered)...), 30},
		"a few columns fixed":     {visits(30, 4, slices.Concat(repeat(20, noise), repeat(3, whole))...), 30},
		"fixed after 400 others":  {visits(30, 4, slices.Concat(repeat(400, noise), repeat(3, whole))...), 30},
		"fixed among thousands":   {visits(30, 4, slices.Concat(repeat(2000, noise), repeat(3, whole))...), 30},
		"near copies after noise": {visits(30, 3, slices.Concat(repeat(70, noise), repeat(1500, jittered))...), 30},
		"thousands of counts":     {visits(120, 1, repeat(2000, noise)...), 0},
		"a few switches":          {visits(200, 1, repeat(4, switched)...), 0},
		"whole numbers":           {visits(500, 1, repeat(3, whole)...), 0},
		"two numbers":             {visits(500, 1, repeat(2, jittered)...), 0},
		"related symptoms":        {without(visits(300, 1, append([]column{lead}, repeat(8, symptom)...)...)), 0},
		"related ratings":         {without(visits(300, 1, append([]column{lead}, repeat(8, rating)...)...)), 0},
		"a dose and its log":      {visits(80, 1, dose, func(_, _ *rand.Rand) float64 { return math.Log(shared) }, noise), 0},
	} {
		groups, _ := c.data.FindGroups()
		slices.Sort(groups)
		if got := len(slices.Compact(groups)); got < c.groups*9/10 || got > c.groups {
			t.Errorf("%s: %d groups, want %d", name, got, c.groups)
		}
	}
}

func TestStrangersInSmallTablesAreNotTakenForCopies(t *testing.T) {
	joined := 0
	for seed := range uint64(400) {
		y := newToy(seed, 15+int(seed%40))
		data := &learn.Dataset{IDs: make([]string, len(y.outcomes)), Features: y.features[seed%3:]}
		if _, copies := data.FindGroups(); copies {
			joined++
		}
	}
	if joined > 1 {
		t.Errorf("%d of 400 tables were grouped", joined)
	}
}

func TestCoinTossesMeasuredFourTimesScoreAsGuessing(t *testing.T) {
	y, random := newToy(21, 96), rand.New(rand.NewPCG(1, 1))
	for row := range 96 {
		y.outcomes[row] = 8 + 3*float64(random.IntN(2))
		y.outcomes[row], y.responses[row] = y.outcomes[row/4*4], y.responses[row/4*4]
		for _, feature := range y.features {
			feature.Values[row] = feature.Values[row/4*4]
		}
	}
	data := y.dataset(96, learn.Classify)
	if _, a := mustLearn(t, data, 0); a.Groups != 24 || a.Score > 0.72 || a.Verdict == learn.Helps || !strings.Contains(a.Notes[0], "24 groups") {
		t.Errorf("%+v", a.Summary)
	}
	data.Groups.Stated = true
	if _, a := mustLearn(t, data, 0); a.Groups != 96 || a.Score < 0.9 {
		t.Errorf("with every row apart: %+v", a.Summary)
	}
}

// The model only points at the one column in sixty that matters, which improves the score.
func TestAModelWithNoWiringDoesNotHelp(t *testing.T) {
	helped, gained := 0, 0.0
	for seed := range uint64(5) {
		y, random := newToy(seed, 24), rand.New(rand.NewPCG(seed, 1))
		for range 56 {
			y.features = append(y.features, newToy(random.Uint64(), 24).features[0])
		}
		for row, value := range y.features[0].Values {
			y.responses[row], y.outcomes[row] = value, value+0.2*random.NormFloat64()
		}
		data := y.dataset(24, learn.Regress)
		data.Read = data.Features[:1]
		_, a := mustLearn(t, data, 0)
		gained += (a.Score - a.WithoutKernel) / 5
		if a.Verdict == learn.Helps {
			helped++
		}
	}
	if helped > 0 || gained < 0.03 {
		t.Errorf("it helped %d times, and gained %.2f", helped, gained)
	}
}

func TestResponsesOutOfOrderAreDoubtedAndCostLittle(t *testing.T) {
	y := newToy(22, 150)
	y.responses = newToy(23, 150).responses
	for row := range y.outcomes {
		y.outcomes[row] = y.features[0].Values[row] + y.features[1].Values[row] + y.outcomes[row]/30
	}
	data := y.dataset(150, learn.Regress)
	for row := 25; row < 150; row++ {
		data.Outcomes.Values[row] = math.NaN()
	}
	if _, a := mustLearn(t, data, 0); a.Score < a.WithoutKernel-0.02 || !strings.Contains(strings.Join(a.Notes, ""), "out of order") {
		t.Errorf("%+v", a.Summary)
	}
}

func TestAFeatureThatAllButGivesTheOutcomeIsNamed(t *testing.T) {
	y := newToy(24, 30)
	for row, outcome := range y.outcomes {
		y.features[2].Values[row] = outcome + 2*y.features[2].Values[row]
	}
	data := y.dataset(30, learn.Regress)
	data.Read = data.Features[:2]
	if _, a := mustLearn(t, data, 0); !strings.Contains(strings.Join(a.Notes, ""), `"idle" alone explains 9`) {
		t.Errorf("the notes are %q", a.Notes)
	}
}

func TestRowsThatAreNoRandomSampleAreNoticed(t *testing.T) {
	y := newToy(25, 200)
	space, err := learn.NewSpace(t.Context(), y.dataset(200, learn.Regress), 0)
	if err != nil {
		t.Fatal(err)
	}
	all := y.dataset(200, learn.Regress).Outcomes.Labelled()
	byResponse := slices.SortedFunc(slices.Values(all), func(a, b int) int { return cmp.Compare(y.responses[a], y.responses[b]) })
	for want, rows := range map[string][]int{"better than the score": space.Choose(all, nil, 12, 0), "worse than the score": byResponse[:12], "": all[:12]} {
		data := y.dataset(200, learn.Regress)
		for _, row := range all {
			if !slices.Contains(rows, row) {
				data.Outcomes.Values[row] = math.NaN()
			}
		}
		_, a := mustLearn(t, data, 0)
		if notes := strings.Join(a.Notes, ""); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("the notes are %q, want %q", notes, want)
		}
	}
}
