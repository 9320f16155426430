package simkern

import (
	"fmt"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/solvers/text"
)

// noteOverridden says which of the values in a user's equations it is no use changing.
func (j *job) noteOverridden() {
	if j.sim0 == nil {
		return
	}
	_, isEquations := j.sim0.Stage().Model.(*equations.Model)
	if names := j.sim0.Overridden(); names != nil && isEquations && j.sim0.Stage().Revision == 0 {
		j.observer.Note(fmt.Sprintf("sim0 overrides the model's own %s in each sample; change them in sim0.set", text.List(names)))
	}
}
