// Package logic makes any logical network a [models.Model]: Boolean rules, a model
// with levels, or a signed graph whose rules are left open.
//
// Its inputs are each gene's start level, by the gene's name; "clamp.GENE", which holds
// the gene at a level, or is -1; and any [Choice]. A start or a clamp between two levels is a
// probability, as [models.Level] says. A run updates all genes at once until it
// is on an attractor. The field attractor.GENE lists the gene's levels round the
// cycle, from its smallest state. A gene's curve is its mean over the cycle.
package logic

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/observe"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/solvers/text"
)

// Model is a Boolean network with synchronous updates.
type Model struct {
	// Network has the bits of each of the [Model.Nodes], and then one for each of Choices.
	Network *boolnet.Network
	Choices []Choice
	// Start holds the nominal start value of each of the nodes' bits. If it is nil, all are off.
	Start []bool
	// Held lists the nodes whose Start value the file declares to be constant. A study may
	// still set them, but a search for attractors should not try their other value unasked.
	Held []int
	// Imported holds the other files that submodels came from.
	Imported []sbml.File
	// Outcome, if not nil, judges a run by each gene's mean over the attractor.
	Outcome func(means []float64) float64
	// Warnings say what was assumed where the file is unclear.
	Warnings []string

	nodes      Nodes // nil if they are the network's genes
	graph      *signedGraph
	convention string
}

// Nodes returns the genes as the file names them. The caller must not change them.
func (m *Model) Nodes() Nodes {
	if m.nodes != nil {
		return m.nodes
	}
	nodes := make(Nodes, len(m.Network.Genes()))
	for gene, name := range m.Network.Genes() {
		nodes[gene] = Node{name, gene, 1}
	}
	return nodes
}

// MultiValued reports whether any node has more than two levels.
func (m *Model) MultiValued() bool { return m.nodes.MultiValued() }

// free is the clamp of a gene that follows its rule.
const free = -1

// Load reads a signed graph if the name ends in .sif. Otherwise it reads BoolNet's format,
// GINsim's or SBML-qual, which it tells apart by their content. name stands for the file in messages.
func Load(name string, data []byte) (*Model, error) { return LoadIn(nil, name, data) }

// LoadIn is [Load] for a file whose submodels may be in other files of its folder.
func LoadIn(folder fs.FS, name string, data []byte) (*Model, error) {
	switch {
	case IsGraph(name):
		graph, err := parseSIF(name, data)
		if err != nil {
			return nil, err
		}
		model, err := graph.model(Conventions[0], true)
		return model, inFile(name, err)
	case isGINML(data), strings.HasSuffix(strings.ToLower(name), "ginml"):
		model, err := fromGINML(data)
		return model, inFile(name, err)
	case isSBML(data):
		document, err := sbml.Merge(folder, name, data)
		if err != nil {
			return nil, err
		}
		return fromQual(name, document)
	}
	network, err := boolnet.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return &Model{Network: network}, nil
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

const zipMagic = "PK\x03\x04"

func isGINML(data []byte) bool {
	return bytes.HasPrefix(data, []byte(zipMagic)) || isSBML(data) && bytes.Contains(data[:min(len(data), 4096)], []byte("<gxl"))
}

func isSBML(data []byte) bool {
	const gzipMagic = "\x1f\x8b"
	start, _ := text.Decode(data[:min(len(data), 1024)]) // the real reader reports any fault
	return strings.HasPrefix(strings.TrimSpace(start), "<") || bytes.HasPrefix(data, []byte(gzipMagic))
}

// Inputs lists the genes, then their clamps, and then the choices.
func (m *Model) Inputs() []models.Input {
	nodes := m.Nodes()
	inputs := make([]models.Input, 2*len(nodes), 2*len(nodes)+len(m.Choices))
	for gene, node := range nodes {
		inputs[gene] = models.Input{Name: node.Name, Nominal: float64(m.StartLevel(node))}
		inputs[len(nodes)+gene] = models.Input{Name: "clamp." + node.Name, Nominal: free}
	}
	for _, choice := range m.Choices {
		input := models.Input{Name: choice.Name}
		if choice.Nominal {
			input.Nominal = 1
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// StartLevel is a node's nominal level at the start.
func (m *Model) StartLevel(node Node) int {
	level := 0
	for level < node.Max && m.startsOn(node.First+level) {
		level++
	}
	return level
}

func (m *Model) startsOn(bit int) bool {
	value, fixed := m.Network.Fixed(bit)
	return value && fixed || !fixed && m.Start != nil && m.Start[bit]
}

// column says where one of a run's inputs goes in its start state.
type column struct {
	place int
	Node
	held Node // for a clamp: the switches that hold the gene's bits
}

type simulator struct {
	*Model
	genes          Nodes
	request        models.Request
	layout         models.Layout
	observer       *observe.Observer
	switched       *boolnet.Network
	starts, clamps []column
	nominal        boolnet.States
}

// Prepare gives the network a switch for each clamp that varies, so that runs
// with different clamps still go through it together.
func (m *Model) Prepare(request models.Request) (models.Simulator, error) {
	if request.Experiment != nil && request.Experiment.Before {
		return m.prepareSettling(request)
	}
	genes := m.Nodes()
	observer, err := observe.New(request, genes.Names(), len(genes))
	if err != nil {
		return nil, err
	}
	s := &simulator{Model: m, genes: genes, request: request, observer: observer}
	s.switched = m.Network.Switched(s.placeColumns())
	s.nominal = boolnet.NewStates(len(s.switched.Genes()), 1)
	for _, node := range genes {
		node.Set(s.nominal, 0, m.StartLevel(node))
		if request.Fields {
			s.layout.Fields = append(s.layout.Fields, models.Field{Group: "attractor", Name: node.Name, List: true})
		}
	}
	for i, choice := range m.Choices {
		s.nominal.Set(0, genes.Bits()+i, choice.Nominal)
	}
	s.layout.HasOutcome = m.Outcome != nil
	return s, observer.Describe(&s.layout, s, m.Inputs(), request.Varied)
}

// placeColumns returns the bits that need a switch.
func (s *simulator) placeColumns() (clamped []int) {
	count := len(s.genes)
	for place, input := range s.request.Varied {
		switch {
		case input >= 2*count:
			choice := input - 2*count
			s.starts = append(s.starts, column{place: place, Node: Node{s.Choices[choice].Name, s.genes.Bits() + choice, 1}})
		case input >= count:
			node := s.genes[input-count]
			s.clamps = append(s.clamps, column{place, node, Node{First: len(s.Network.Genes()) + len(clamped), Max: node.Max}})
			for k := range node.Max {
				clamped = append(clamped, node.First+k)
			}
		default:
			if _, fixed := s.Network.Fixed(s.genes[input].First); !fixed {
				s.starts = append(s.starts, column{place: place, Node: s.genes[input]})
			}
		}
	}
	return clamped
}

func (s *simulator) Layout() models.Layout { return s.layout }
