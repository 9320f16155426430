package study

// Overridden lists the inputs whose own values reach no sample, as SIM0 sets them and none of its
// formulas reads them. It is nil for SIM1.
func (s *Simulation) Overridden() (names []string) {
	if !s.isSim0 {
		return nil
	}
	for _, assignment := range s.stage.Set {
		index, declared := s.before.index[assignment.Input]
		if hasOwnValue := declared && s.before.declared[index].Column == ""; hasOwnValue && !s.before.mentioned[assignment.Input] {
			names = append(names, assignment.Input)
		}
	}
	return names
}
