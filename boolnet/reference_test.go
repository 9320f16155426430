package boolnet

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/reftest"
)

type answers struct {
	Genes      []string
	FromStates []struct {
		Start     string
		Steps     int
		Attractor []string
	} `json:"from_states"`
	Exhaustive []struct {
		Fixed      map[string]int
		Attractors []struct {
			States []string
			Basin  uint64
		}
	}
	FixedPoints *struct {
		Fixed  map[string]int
		States []string
	} `json:"fixed_points"`
	SAT, Asynchronous *struct {
		Fixed      map[string]int
		Attractors [][]string
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func statesOf(texts ...string) States {
	states := NewStates(len(texts[0]), len(texts))
	for i, text := range texts {
		for gene := range text {
			states.Set(i, gene, text[gene] == '1')
		}
	}
	return states
}

func texts(states States) (all []string) {
	for i := range states.Len() {
		all = append(all, states.Text(i))
	}
	return all
}

func describe(states []string, basin uint64) string { return fmt.Sprint(states, basin) }

func describeAll(attractors []Attractor) (all []string) {
	for _, a := range attractors {
		all = append(all, describe(texts(a.States), a.Basin))
	}
	return all
}

func checkAttractors(t *testing.T, method string, got []Attractor, want []string) {
	t.Helper()
	if got := slices.Sorted(slices.Values(describeAll(got))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %d attractors, %.300s\nwant %d, %.300s", method, len(got), fmt.Sprint(got), len(want), fmt.Sprint(want))
	}
}

func withoutBasins(attractors [][]string) (all []string) {
	for _, states := range attractors {
		all = append(all, describe(states, 0))
	}
	return all
}

func fixAll(n *Network, values map[string]int) *Network {
	for name, value := range values {
		n = n.Fix(must(n.Gene(name)), value == 1)
	}
	return n
}

func TestPublishedNetworks(t *testing.T) {
	files, count := reftest.Archive(t, "boolean/boolean.tar.gz"), 0
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(file) != "models" {
			continue
		}
		count++
		name := strings.TrimSuffix(path.Base(file), ".bnet")
		t.Run(name, func(t *testing.T) {
			var want answers
			if err := json.Unmarshal(files["expected/"+name+".json"], &want); err != nil {
				t.Fatal(err)
			}
			n := must(Parse(file, files[file]))
			if !slices.Equal(n.Genes(), want.Genes) {
				t.Fatalf("genes %v, want %v", n.Genes(), want.Genes)
			}
			checkStarts(t, n, want)
			checkSearches(t, n, want)
		})
	}
	if count != 68 {
		t.Errorf("%d networks, want 68", count)
	}
}

func checkStarts(t *testing.T, n *Network, want answers) {
	var starts []string
	for _, from := range want.FromStates {
		starts = append(starts, from.Start)
	}
	reached, steps := make([]int, len(starts)), make([]int, len(starts))
	found := must(n.Follow(t.Context(), statesOf(starts...), reached, steps))
	for i, from := range want.FromStates {
		if got := texts(found[reached[i]].States); !slices.Equal(got, from.Attractor) || steps[i] != from.Steps {
			t.Errorf("start %d: %v after %d steps, want %v after %d", i, got, steps[i], from.Attractor, from.Steps)
		}
	}
}

func checkSearches(t *testing.T, n *Network, want answers) {
	for _, search := range want.Exhaustive {
		var all []string
		for _, a := range search.Attractors {
			all = append(all, describe(a.States, a.Basin))
		}
		checkAttractors(t, "exhaustive", must(fixAll(n, search.Fixed).Exhaustive(t.Context(), 2)), all)
	}
	if search := want.FixedPoints; search != nil {
		checkAttractors(t, "fixed", must(fixAll(n, search.Fixed).Cycles(t.Context(), 1)), withoutBasins(slices.Collect(slices.Chunk(search.States, 1))))
	}
	if search := want.SAT; search != nil {
		checkAttractors(t, "sat", must(fixAll(n, search.Fixed).SAT(t.Context())), withoutBasins(search.Attractors))
	}
	if search := want.Asynchronous; search != nil {
		checkAttractors(t, "async", must(n.Asynchronous(t.Context())), withoutBasins(search.Attractors))
	}
}

// successors lists the next state of each state, in counting order.
func successors(n *Network) []string {
	var all []string
	for state := range 1 << len(n.genes) {
		all = append(all, fmt.Sprintf("%0*b", len(n.genes), state))
	}
	m, states := newMachine(n), statesOf(all...)
	for first := 0; first < len(all); first += lanes {
		some := states.Slice(first, min(first+lanes, len(all)))
		m.state.load(some)
		m.step()
		m.state.store(some)
	}
	return texts(states)
}

func TestGrammarCases(t *testing.T) {
	files := reftest.Archive(t, "boolean/boolean.tar.gz")
	for line := range strings.Lines(string(files["grammar/expected.tsv"])) {
		cells := strings.Split(strings.TrimRight(line, "\n"), "\t")
		name, kind, result := cells[0], cells[1], cells[2]
		if kind != "rule" {
			continue
		}
		n, err := Parse(name, files["grammar/"+name+".bnet"])
		switch {
		case name == "header-missing": // BoolNet alone needs the header
			if err != nil {
				t.Error(err)
			}
		case result != "plain":
			if err == nil || result != "error" && !strings.Contains(err.Error(), result) {
				t.Errorf("%s: got %v, want %s", name, err, result)
			}
		case err != nil:
			t.Error(err)
		default:
			var constants []string
			for gene, name := range n.Genes() {
				if value, fixed := n.Fixed(gene); fixed {
					constants = append(constants, fmt.Sprint(name, "=", constant(value)))
				}
			}
			got := []string{strings.Join(n.Genes(), " "), strings.Join(constants, " "), strings.Join(successors(n), " ")}
			if !slices.Equal(got, cells[3:6]) {
				t.Errorf("%s: got %q, want %q", name, got, cells[3:6])
			}
		}
	}
}
