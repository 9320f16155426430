package runfolder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/simkern/simkern/solvers/fingerprint"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/scripting"
)

// format is that of the whole run folder.
const format = 2

// Manifest is run.json.
type Manifest struct {
	Format int    `json:"simkernFormat"`
	Study  string `json:"study,omitempty"`
	// StudyFile is the path of the study from the folder's parent, or a built-in study's name.
	StudyFile string             `json:"studyFile,omitempty"`
	Seed      int                `json:"seed"`
	Learning  scripting.Learning `json:"learning"`
	Samples   *SamplesRecord     `json:"samples,omitempty"`
	// Trials describes the kernel. It is there if, and only if, Claims has Sim1.
	Trials *TrialsRecord `json:"trials,omitempty"`
	// Claims are the finished simulations, by stage, and Pending those under way.
	Claims  map[string]Claim `json:"claims,omitempty"`
	Pending map[string]Claim `json:"pending,omitempty"`
	// Files has the files that we wrote for the user, each with its fingerprint. Format 1 also
	// lists the one before.
	Files map[string][]string `json:"files,omitempty"`
	// DerivedFrom is the fingerprint of the dataset that the learner and report are of.
	DerivedFrom string `json:"derivedFrom,omitempty"`
	// Learner is the revision of the saved learner.
	Learner int `json:"learner,omitempty"`
}

// SamplesRecord describes the table and its outcomes.
type SamplesRecord struct {
	Count       int    `json:"count"`
	Table       Object `json:"table"`
	Fingerprint string `json:"fingerprint"`
	Labels      Object `json:"labels"`
	// Outcomes is a fingerprint of the labels.
	Outcomes string `json:"outcomes"`
	// Given lists the samples whose labels the user gave in place of simulated ones.
	Given Object `json:"given,omitempty"`
}

// TrialsRecord describes the kernel.
type TrialsRecord struct {
	// Similarity is a name, if the study's own was not used. Plugin is the script behind it.
	Similarity string `json:"similarity,omitempty"`
	Plugin     Object `json:"plugin,omitempty"`
	// Options are those that the plugin took.
	Options map[string]string `json:"options,omitempty"`

	Count             int   `json:"count"`
	Shard             Shard `json:"shard,omitzero"`
	DropUninformative bool  `json:"dropUninformative,omitempty"`

	// Samples is the fingerprint of the table that the kernel is for.
	Samples string `json:"samples"`
	// Kernel is the folder of the Bands; see [Claim.Kernel].
	Kernel Object   `json:"kernel"`
	Bands  []string `json:"bands"`
	Survey Object   `json:"survey"`
	// Reads lists the columns that reach the model, and Draws has what the first trials drew.
	// Format 1 has neither.
	Reads []string `json:"reads,omitempty"`
	Draws Object   `json:"draws,omitempty"`
}

// Shard is part Index, from 1, of Count. It has every Count-th trial. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Whole reports whether the shard has every trial.
func (s Shard) Whole() bool { return s.Count <= 1 }

// Trials lists the shard's share of the first count trials.
func (s Shard) Trials(count int) (trials []int) {
	for trial := max(s.Index, 1); trial <= count; trial += max(s.Count, 1) {
		trials = append(trials, trial)
	}
	return trials
}

var errDamaged = errors.New("is damaged")

// Reload reads the manifest again, and drops any change to it that was not saved.
func (c *Contents) Reload() error {
	path := c.Path(manifestFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s %w", c.Dir, errNoFolder)
	} else if err != nil {
		return err
	}
	var m Manifest
	err = json.Unmarshal(data, &m)
	if m.Format > format {
		return fmt.Errorf("%s has format %d, from a newer simkern; this one reads up to format %d", c.Dir, m.Format, format)
	}
	if err == nil && m.Format == 1 {
		err = c.upgradeFormat1(&m, data)
	}
	if err == nil && m.sound() {
		c.Manifest = m
		return nil
	}
	if _, err := os.Stat(c.Path(storeFolder)); err == nil && c.wasLocked() {
		return fmt.Errorf("%s %w; to start afresh, repeat the command that made the folder with --overwrite, which moves its files aside", path, errDamaged)
	}
	return fmt.Errorf("%s is damaged, or was not written by simkern; choose another folder with --out", path)
}

// sound also guards against a folder from someone else that names files outside itself.
func (m *Manifest) sound() bool {
	names := slices.AppendSeq(m.objects(), maps.Keys(m.Files))
	if m.Trials != nil {
		names = append(names, m.Trials.Bands...)
	}
	leaves := func(name string) bool { return !filepath.IsLocal(cmp.Or(name, ".")) }
	return m.Format == format && (m.Trials == nil || m.Samples != nil) && !slices.ContainsFunc(names, leaves)
}

// SaveManifest writes the manifest, for a change that no file for people shows. See [Folder.CommitSamples].
func (f *Folder) SaveManifest() error { return f.Manifest.save(f.Dir) }

func (m *Manifest) save(dir string) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Owned.WriteBytes(filepath.Join(dir, manifestFile), append(data, '\n'))
}

// objects lists all in the store that is still wanted.
func (m *Manifest) objects() (names []Object) {
	if m.Samples != nil {
		names = append(names, m.Samples.Table, m.Samples.Labels, m.Samples.Given)
	}
	if t := m.Trials; t != nil {
		names = append(names, t.Plugin, t.Kernel, t.Survey, t.Draws)
	}
	for _, claims := range []map[string]Claim{m.Claims, m.Pending} {
		for _, c := range claims {
			names = append(names, c.Responses, c.Table, c.Script, c.Witness)
		}
	}
	return slices.DeleteFunc(names, func(name Object) bool { return name == "" })
}

// fingerprint changes whenever the dataset does. outcomes is a fingerprint of the labels.
func (m *Manifest) fingerprint(outcomes string) string {
	return digestJSON(struct {
		Samples  string             `json:"samples"`
		Outcomes string             `json:"outcomes"`
		Learning scripting.Learning `json:"learning"`
		Seed     int                `json:"seed"`
		Bands    []string           `json:"bands"`
	}{m.Samples.Fingerprint, outcomes, m.Learning, m.Seed, m.Trials.Bands})
}

// digestJSON is a fingerprint of fields by their stored names. A field added later leaves it
// as it was, so long as that field is omitted when empty.
func digestJSON[Fields any](fields Fields) string {
	data, _ := json.Marshal(fields) // the manifest holds the same fields, and reports any fault
	return fingerprint.Of(string(data))
}
