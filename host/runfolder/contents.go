package runfolder

import (
	"fmt"
	"path/filepath"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/runfolder/blocks"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
)

// Contents reads what a run folder holds, and changes none of it.
type Contents struct {
	directory
	Manifest Manifest

	notify func(string)
	kernel *blocks.Kernel
}

// checkKernel explains why the folder has no whole kernel for its samples, if it has none.
func (c *Contents) checkKernel() error {
	if err := c.checkTrials(); err != nil {
		return err
	}
	if shard := c.Manifest.Trials.Shard; !shard.Whole() {
		return fmt.Errorf("%s is shard %d of %d; join the shards with `simkern merge`", c.Dir, shard.Index, shard.Count)
	}
	return nil
}

func (c *Contents) checkTrials() error {
	switch m := &c.Manifest; {
	case m.Samples == nil:
		return c.noResults()
	case m.Trials == nil:
		return fmt.Errorf("%s has no kernel yet; run sim1 first", c.Dir)
	case m.Trials.Samples != m.Samples.Fingerprint:
		return fmt.Errorf("the samples in %s have changed since its kernel was built; run sim1 again", c.Dir)
	}
	return nil
}

func (c *Contents) noResults() error {
	return fmt.Errorf("%s has no results yet; repeat the command that began it", c.Dir)
}

// Outcomes returns the dataset short of what the trials add, and what SIM0 noted of its runs.
func (c *Contents) Outcomes() (*learn.Dataset, study.Tally, error) {
	samples, labels, err := c.Samples()
	if err != nil {
		return nil, study.Tally{}, err
	}
	d, _, err := samples.Dataset(labels, c.Manifest.Learning)
	return d, labels.Tally, err
}

// Dataset returns what learners see. Its kernel is valid until the folder is closed.
func (c *Contents) Dataset() (*learn.Dataset, error) {
	kernel, err := c.Kernel()
	if err != nil {
		return nil, err
	}
	if c.Edited(SamplesFile) {
		return nil, fmt.Errorf("%s was edited after the kernel was built; run sim1 again to use it, or delete it", c.Path(SamplesFile))
	}
	samples, labels, err := c.Samples()
	if err != nil {
		return nil, err
	}
	d, _, err := samples.Dataset(labels, c.Manifest.Learning)
	if err != nil {
		return nil, err
	}
	d.Kernel = kernel
	if err := c.addSimulation(d, samples); err != nil {
		return nil, err
	}
	return d, kernel.Map()
}

// addSimulation gives a dataset the trials' responses and draws, and the columns that the model reads.
func (c *Contents) addSimulation(d *learn.Dataset, samples *intake.Samples) error {
	survey, err := c.Survey()
	if err != nil {
		return err
	}
	stored, err := blocks.OpenResponses(c.Stored(c.Manifest.Claims[Sim1].Responses))
	if err != nil {
		return err
	}
	d.Responses = study.NewRuns(stored, d.IDs, survey.Keys).ForLearning(survey.Trials)
	read, index := c.Manifest.Trials.Reads, frame.NewIndex(samples.Table.Names())
	if read == nil { // format 1 has only the columns that the model is shown
		read = c.Manifest.Claims[Sim1].Columns
	}
	for _, name := range read {
		if at, ok := index.Find(name); ok {
			d.Read = append(d.Read, samples.Table.Columns[at])
		}
	}
	d.Draws, err = c.Draws()
	return err
}

// Kernel opens the kernel, which is valid until the folder is closed.
func (c *Contents) Kernel() (*blocks.Kernel, error) {
	if err := c.checkKernel(); err != nil || c.kernel != nil {
		return c.kernel, err
	}
	survey, err := c.Survey()
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, band := range c.Manifest.Trials.Bands {
		paths = append(paths, filepath.Join(c.Stored(c.Manifest.Trials.Kernel), band))
	}
	c.kernel, err = blocks.OpenKernel(paths, survey.Counts())
	return c.kernel, err
}

// Survey describes the trials.
func (c *Contents) Survey() (*study.Survey, error) {
	if err := c.checkTrials(); err != nil {
		return nil, err
	}
	return Get[study.Survey](c, c.Manifest.Trials.Survey)
}

// Runs returns the samples' runs in the trials.
func (c *Contents) Runs() (*study.Runs, error) {
	survey, err := c.Survey()
	if err != nil {
		return nil, err
	}
	samples, err := c.Table()
	if err != nil {
		return nil, err
	}
	stored, err := blocks.OpenResponses(c.Stored(c.Manifest.Claims[Sim1].Responses))
	if err != nil {
		return nil, err
	}
	return study.NewRuns(stored, samples.Table.IDs, survey.Keys), nil
}
