package kernel

import (
	"sync"

	"github.com/simkern/simkern/solvers/lanes"
)

// slab hands out the arrays of several trials from one, which is then large enough for huge pages.
type slab struct {
	mutex sync.Mutex
	rest  []float64
}

// take returns length zeros.
func (s *slab) take(length int) []float64 {
	const mostTrials, mostItems = 32, 2 << 20
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.rest) < length {
		s.rest = lanes.NewBank(length * min(max(mostItems/length, 1), mostTrials))
	}
	taken := s.rest[:length:length]
	s.rest = s.rest[length:]
	return taken
}
