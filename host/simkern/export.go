package simkern

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"github.com/simkern/simkern/host/export"
	"github.com/simkern/simkern/host/original"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/solvers/text"
)

// ExportRequest asks for a part of a run folder, in a form for other programs.
type ExportRequest struct {
	Dir string
	// Part is "kernel", "responses", "draws" or "simkern", which is the original tool's layout.
	Part string
	// Out is the path to write. Its ending chooses the format.
	Out string
	// EachTrial adds the matrix after each trial to the original tool's layout.
	EachTrial bool
	Scripts   Scripts
	Workers   int
}

// Export writes what a run folder has stored. It simulates nothing.
func Export(ctx context.Context, request ExportRequest, observer Observer) error {
	if request.Out == "" {
		return badRequest("export needs --out")
	}
	if err := runfolder.Guard(request.Out); err != nil {
		return RequestError{err}
	}
	request.Scripts.AllowExternal = true                          // a study is only loaded, and its templates filled
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(request.Workers)) // 0 changes nothing
	_, err := withFolder(request.Dir, false, observer, func(folder *runfolder.Folder) (struct{}, error) {
		return struct{}{}, request.write(ctx, folder, observer)
	})
	if errors.Is(err, export.ErrFormat) {
		return RequestError{err}
	}
	return err
}

func (r *ExportRequest) write(ctx context.Context, folder *runfolder.Folder, observer Observer) error {
	switch r.Part {
	case "kernel":
		note, err := export.Kernel(ctx, &folder.Contents, r.Out, observer)
		if note != "" && err == nil {
			observer.Note(note)
		}
		return err
	case "responses":
		classes, err := export.Responses(ctx, &folder.Contents, r.Out, observer)
		if classes != nil {
			observer.Note("classes count from 0: " + strings.Join(classes, ", "))
		}
		return err
	case "draws":
		return r.writeDraws(folder)
	case "simkern":
		return r.writeOriginal(ctx, folder, observer)
	}
	return RequestError{text.Unknown("export", r.Part, []string{"kernel", "responses", "draws", "simkern"})}
}

// writeDraws draws the trials again, as a folder stores only their seed.
func (r *ExportRequest) writeDraws(folder *runfolder.Folder) error {
	survey, err := folder.Survey()
	if err != nil {
		return err
	}
	stored, err := storedJob(folder, r.Scripts, r.Workers, Observer{})
	if err != nil {
		return err
	}
	s, err := stored.compileStored(folder)
	if err != nil {
		return err
	}
	draws, err := s.Draws(survey.Trials)
	if err != nil {
		return err
	}
	return export.Draws(draws, r.Out)
}

func (r *ExportRequest) writeOriginal(ctx context.Context, folder *runfolder.Folder, observer Observer) error {
	layout := original.Export{Folder: &folder.Contents, Dir: r.Out, Sim0: true, Sim1: folder.Manifest.Trials != nil, EachTrial: r.EachTrial, Observer: observer}
	if layout.Sim1 {
		stored, err := storedJob(folder, r.Scripts, r.Workers, observer)
		if err != nil {
			return err
		}
		layout.Source, layout.Similarity = stored.source.Study, stored.similarity.Similarity
	}
	return layout.Write(ctx)
}
