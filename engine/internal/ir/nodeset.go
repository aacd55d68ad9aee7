package ir

// nodeSet finds the node that an operation on given operands has made. A large
// model asks millions of times, and a Go map takes several times as long.
type nodeSet struct {
	slots []nodeSlot
	count int
}

type nodeSlot struct {
	args  [3]Value
	value Value
	op    Op
	taken bool
}

// find gives the operation's slot, or the free one for it, which is valid until the next find.
func (s *nodeSet) find(op Op, args [3]Value) *nodeSlot {
	if 2*s.count >= len(s.slots) {
		old := s.slots
		s.slots = make([]nodeSlot, max(1024, 4*len(old)))
		for _, slot := range old {
			if slot.taken {
				*s.probe(slot.op, slot.args) = slot
			}
		}
	}
	return s.probe(op, args)
}

func (s *nodeSet) probe(op Op, args [3]Value) *nodeSlot {
	// Operands are mostly recent nodes, so starting near the latest keeps probes in cache.
	const golden, neighbourhood = 0x9e3779b97f4a7c15, 6
	hash := (uint64(args[0])<<32 ^ uint64(args[1])<<8 ^ uint64(args[2])<<20 ^ uint64(op)) * golden
	i := 2*uint64(max(args[0], args[1], args[2])) + hash>>(64-neighbourhood)
	for step := hash>>24 | 1; ; i += step {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; !slot.taken || slot.op == op && slot.args == args {
			return slot
		}
	}
}

func (s *nodeSet) fill(slot *nodeSlot, op Op, args [3]Value, v Value) {
	*slot = nodeSlot{args, v, op, true}
	s.count++
}
