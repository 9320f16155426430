package petab

import "github.com/simkern/simkern/models"

// Outline implements [models.Outlined].
func (m *Model) Outline() models.Outline { return m.equations.Outline() }
