package simkern

import (
	"cmp"
	"context"
	"fmt"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/solvers/learn"
)

// DefaultSuggestions is how many samples are picked unless a request says.
const DefaultSuggestions = 10

// SuggestRequest asks which Count samples to label next.
type SuggestRequest struct {
	Dir     string
	Count   int
	Workers int
}

// Suggest returns the ids of the samples that are most worth labelling.
func Suggest(ctx context.Context, request SuggestRequest, observer Observer) ([]string, error) {
	request.Count = cmp.Or(request.Count, DefaultSuggestions)
	return withFolder(request.Dir, false, observer, func(folder *runfolder.Folder) ([]string, error) {
		data, err := folder.Dataset()
		if err != nil {
			return nil, err
		}
		pool, labelled := data.Outcomes.Unlabelled(), data.Outcomes.Labelled()
		if len(pool) == 0 {
			observer.Note("every sample has an outcome, so these are picked as if none had")
			pool, labelled = labelled, nil
		}
		if request.Count > len(pool) {
			observer.Note(fmt.Sprintf("there are only %d samples to pick from", len(pool)))
		}
		space, err := learn.NewSpace(ctx, data, request.Workers)
		if err != nil {
			return nil, err
		}
		return data.Select(space.Choose(pool, labelled, request.Count, request.Workers)).IDs, nil
	})
}
