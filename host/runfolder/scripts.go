package runfolder

import (
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
)

// Study loads the study behind a finished claim, from the folder's own copies of its files.
func (c *Contents) Study(claim Claim, host scripting.Host) (*scripting.Study, error) {
	files, err := c.scriptFiles(claim.Script)
	if err != nil {
		return nil, err
	}
	loaded, err := scripting.Load(files, claim.Options, host)
	if err != nil {
		return nil, err
	}
	return loaded, loaded.Adjust(claim.Adjust)
}

// Similarity loads the similarity that made the kernel. loaded is the study of the trials.
func (c *Contents) Similarity(loaded *scripting.Study, host scripting.Host) (scripting.Similarity, error) {
	record := c.Manifest.Trials
	switch {
	case record.Similarity == "" && record.Plugin == "":
		return scripting.Similarity{Similarity: loaded.Similarity}, nil
	case record.Plugin == "":
		return scripting.NamedSimilarity(record.Similarity, nil, host.Environment)
	}
	files, err := c.scriptFiles(record.Plugin)
	if err != nil {
		return scripting.Similarity{}, err
	}
	similarity, err := scripting.LoadPlugin(files, record.Options, host.Environment)
	similarity.Name = record.Similarity
	return similarity, err
}

func (c *Contents) scriptFiles(name Object) (*script.Files, error) {
	snapshot, err := Get[script.Snapshot](c, name)
	if err != nil {
		return nil, err
	}
	return snapshot.Open(), nil
}
