package simkern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/original"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
)

// Stages says how much of a study to simulate.
type Stages int

const (
	// Both makes or reads labelled samples, and builds their kernel.
	Both Stages = iota
	// Sim0 simulates the samples' outcomes.
	Sim0
	// Sim1 builds the kernel, by default for the samples already in the folder.
	Sim1
)

// SimulateRequest asks for a study's simulations. Zero values take the study's own.
type SimulateRequest struct {
	// Study is a built-in study's name, a study file or a template.
	Study    string
	Options  map[string]string
	Adjust   study.Adjustment
	Template Template
	Scripts  Scripts
	Stages   Stages

	// Out is the run folder; NAME.run by default.
	Out string
	// Replace allows the runs of another simulation to be replaced. Overwrite does too, and uses no stored run.
	Replace, Overwrite bool

	// Seed has no default: 0 is a seed like any other, and the command line gives 1.
	Seed            int
	Samples, Trials int
	Data            intake.Data
	Accuracy        models.Accuracy

	// Similarity is a name or a plugin's file, in place of the study's own.
	Similarity        string
	DropUninformative bool
	Shard             runfolder.Shard
	// UntilSE adds trials until the kernel's standard error is this small.
	UntilSE float64

	Workers int
}

// Simulate fills a run folder with samples, their outcomes and their kernel, or as much of
// that as the request's stages say. If it fails, the folder's results are as before.
func Simulate(ctx context.Context, request SimulateRequest, observer Observer) (*Summary, error) {
	folder, summary, err := request.simulate(ctx, observer)
	if err != nil {
		return nil, err
	}
	return summary, folder.Close()
}

// simulate returns the folder still locked.
func (r *SimulateRequest) simulate(ctx context.Context, observer Observer) (*runfolder.Folder, *Summary, error) {
	started := time.Now()
	j, done, err := r.job(observer)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	if err := j.run(ctx); err != nil {
		return nil, nil, err
	}
	summary, err := j.summarise(started)
	if err == nil {
		err = j.writeOriginalFiles(ctx)
	}
	if err != nil {
		return nil, nil, errors.Join(err, j.folder.Close())
	}
	return j.folder, summary, nil
}

// writeOriginalFiles writes the key files that a template's users expect or, for the original
// tool's own calls, all its files.
func (j *job) writeOriginalFiles(ctx context.Context) error {
	sim0 := j.Stages == Sim0
	wanted := j.Template.Original || sim0 && j.isTemplate()
	if !wanted {
		return nil
	}
	return original.Export{
		Folder: &j.folder.Contents, Dir: cmp.Or(j.Template.Project, j.Out), Source: j.source.Study, Sim0: sim0, Sim1: !sim0, EachTrial: true,
		Similarity: j.similarity.Similarity, Observer: j.observer, Workers: j.Workers,
	}.Write(ctx)
}

// job loads what the request names. The caller must call done after the job.
func (r *SimulateRequest) job(observer Observer) (j *job, done func(), err error) {
	if err := checkData(r.Data); err != nil {
		return nil, nil, err
	}
	if r.UntilSE > 0 && r.Shard.Count > 1 {
		return nil, nil, badRequest("--until-se needs all the trials, so it cannot go with --shard; give --trials")
	}
	source, err := r.load()
	if err != nil {
		return nil, nil, err
	}
	if j, err = r.jobOf(source, observer); err != nil {
		return nil, nil, err
	}
	j.Data = source.withOwnData(r.Data)
	if working, found := r.originalSamples(j.Out); found {
		done, err = j.importOriginal(working)
		return j, done, err
	}
	return j, func() {}, nil
}

func (r *SimulateRequest) load() (*Source, error) { return r.loadWith((*SimulateRequest).loadStudy) }

// loadWith gives each option to the study and the similarity that ask for it. Those of the
// similarity alone are no part of the simulation, so stored runs serve any value of them.
func (r *SimulateRequest) loadWith(loadStudy func(*SimulateRequest) (*Source, error)) (*Source, error) {
	if r.Similarity == "" {
		return loadStudy(r)
	}
	chosen, err := loadSimilarity(r.Similarity, r.Options, r.Scripts)
	if err != nil {
		return nil, err
	}
	without := func(unwanted func(key string) bool) *SimulateRequest {
		own := *r
		own.Options = maps.Clone(r.Options)
		maps.DeleteFunc(own.Options, func(key, _ string) bool { return slices.Contains(chosen.OptionKeys, key) && unwanted(key) })
		return &own
	}
	source, err := loadStudy(without(func(string) bool { return true }))
	if refused, ok := errors.AsType[RequestError](err); ok && len(chosen.OptionKeys) > 0 && errors.As(refused.error, &scripting.OptionError{}) {
		return nil, fmt.Errorf("%w; %s takes %s", err, chosen.Name, strings.Join(chosen.OptionKeys, ", "))
	} else if err != nil {
		return nil, err
	}
	if shared := without(func(key string) bool { return !slices.Contains(source.OptionKeys, key) }); len(shared.Options) > len(source.Options) {
		if source, err = loadStudy(shared); err != nil {
			return nil, err
		}
	}
	source.chosen, source.OptionKeys = &chosen, append(source.OptionKeys, chosen.OptionKeys...)
	return source, nil
}

func (r *SimulateRequest) loadStudy() (*Source, error) {
	if r.isTemplate() {
		return r.loadTemplate()
	}
	if r.Template.Response != "" || r.Template.Timeout != 0 {
		return nil, badRequest("--response and --timeout are for a template; a study file gives them to external({...})")
	}
	if logic.IsGraph(r.Study) {
		return r.loadGraph()
	}
	return Load(r.Study, r.Options, r.Scripts)
}

func (r *SimulateRequest) jobOf(source *Source, observer Observer) (j *job, err error) {
	if err := source.Adjust(r.Adjust); err != nil {
		return nil, RequestError{err}
	}
	j = &job{SimulateRequest: *r, source: source, observer: observer}
	j.Out = cmp.Or(r.Out, source.Name+".run")
	j.similarity.Similarity = source.Similarity
	if source.chosen != nil {
		j.similarity = *source.chosen
	}
	return j, nil
}
