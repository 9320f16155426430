package async

import "github.com/simkern/simkern/models"

// Outline implements [models.Outlined], by the logic without the rates.
func (m *Model) Outline() models.Outline {
	rules, err := m.rules()
	if err != nil {
		return models.Outline{Nodes: m.nodes.Names(), Genes: true}
	}
	return rules.Outline()
}
