package study

import (
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
)

// formatVersion is that of the whole run folder.
const formatVersion = 1

// manifest is run.json. Replacing it is the one step that changes a folder's state: all
// else that it names is written first, under new names, and what it no longer names is
// removed afterwards.
type manifest struct {
	Format   int                `json:"simkernFormat"`
	Study    string             `json:"study,omitempty"`
	Seed     int                `json:"seed"`
	Learning scripting.Learning `json:"learning"`
	Samples  *samplesRecord     `json:"samples,omitempty"`
	Trials   *trialsRecord      `json:"trials,omitempty"`
	// Claims are the finished simulations, by stage, and Pending those under way.
	Claims  map[string]claim `json:"claims,omitempty"`
	Pending map[string]claim `json:"pending,omitempty"`
	// Files has the files that we wrote for the user, each with its last two fingerprints.
	Files map[string][]string `json:"files,omitempty"`
	// DerivedFrom is the fingerprint of the dataset that the learner and report are of.
	DerivedFrom string `json:"derivedFrom,omitempty"`
}

// Fields of type object name a file in the store folder.
type object = string

type samplesRecord struct {
	Count       int    `json:"count"`
	Table       object `json:"table"`
	Fingerprint string `json:"fingerprint"`
	Labels      object `json:"labels"`
	// Outcomes is a fingerprint of the labels.
	Outcomes string `json:"outcomes"`
}

type trialsRecord struct {
	Script   object            `json:"script"`
	Options  map[string]string `json:"options,omitempty"`
	Seed     int               `json:"seed"`
	Accuracy models.Accuracy   `json:"accuracy"`
	Curves   bool              `json:"curves,omitempty"`
	// Similarity is a name, if the study's own was not used. Plugin is the script behind it.
	Similarity string `json:"similarity,omitempty"`
	Plugin     object `json:"plugin,omitempty"`

	Count             int   `json:"count"`
	Shard             Shard `json:"shard,omitzero"`
	DropUninformative bool  `json:"dropUninformative,omitempty"`

	// Samples is the fingerprint of the table that the kernel is for.
	Samples   string `json:"samples"`
	Responses object `json:"responses"`
	// Kernel is the folder of the Bands. Its name is a fingerprint of simulation and similarity.
	Kernel object   `json:"kernel"`
	Bands  []string `json:"bands"`
	Survey object   `json:"survey"`
}

// claim says what a stage's stored runs are runs of.
type claim struct {
	Identity  string   `json:"identity"`
	Responses object   `json:"responses"`
	Table     object   `json:"table"`
	Columns   []string `json:"columns"` // those that the simulation reads
}

// Shard is part Index, from 1, of Count. It has every Count-th trial. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) whole() bool { return s.Count <= 1 }

// trials lists the shard's share of the first count trials.
func (s Shard) trials(count int) (trials []int) {
	for trial := max(s.Index, 1); trial <= count; trial += max(s.Count, 1) {
		trials = append(trials, trial)
	}
	return trials
}

// objects lists all in the store folder that is still wanted.
func (m *manifest) objects() (names []object) {
	if m.Samples != nil {
		names = append(names, m.Samples.Table, m.Samples.Labels)
	}
	if t := m.Trials; t != nil {
		names = append(names, t.Script, t.Plugin, t.Responses, t.Kernel, t.Survey)
	}
	for _, claims := range []map[string]claim{m.Claims, m.Pending} {
		for _, c := range claims {
			names = append(names, c.Responses, c.Table)
		}
	}
	return names
}
