package ir

import "slices"

// nodeSet finds the node that an operation on given operands has made. A large
// model asks millions of times, and a hash table would miss the cache at each.
// So an operation is listed under its newest operand, which is mostly a recent
// node, or under the next newest if that one's list is full.
type nodeSet struct {
	// first starts each node's list of slots, which 0 ends.
	first []int32
	// The slots lie in pages, so that they are never copied.
	pages [][]nodeSlot
	count int32
	// crowded holds the operations whose operands all have full lists.
	crowded map[nodeKey]*nodeSlot
}

const longestList, pageSlots = 6, 1 << 10

type nodeKey struct {
	args [3]Value
	op   Op
}

type nodeSlot struct {
	nodeKey
	// value is the node, once taken.
	value Value
	next  int32
	taken bool
}

// find gives the operation's slot, which it makes if there is none.
func (s *nodeSet) find(op Op, args [3]Value) *nodeSlot {
	key := nodeKey{args, op}
	newest, oldest := max(args[0], args[1], args[2]), min(args[0], args[1], args[2])
	if missing := int(newest) + 1 - len(s.first); missing > 0 {
		s.first = append(slices.Clip(s.first), make([]int32, missing+len(s.first))...)
	}
	for _, owner := range [...]Value{newest, args[0] ^ args[1] ^ args[2] ^ newest ^ oldest, oldest} {
		link := &s.first[owner]
		for range longestList {
			if *link == 0 {
				*link = s.add(key)
			}
			slot := s.slot(*link)
			if slot.args == args && slot.op == op {
				return slot
			}
			link = &slot.next
		}
	}
	if s.crowded == nil {
		s.crowded = map[nodeKey]*nodeSlot{}
	}
	slot := s.crowded[key]
	if slot == nil {
		slot = s.slot(s.add(key))
		s.crowded[key] = slot
	}
	return slot
}

func (s *nodeSet) slot(i int32) *nodeSlot { return &s.pages[uint32(i)/pageSlots][uint32(i)%pageSlots] }

func (s *nodeSet) add(key nodeKey) int32 {
	if s.count++; int(s.count/pageSlots) == len(s.pages) {
		s.pages = append(s.pages, make([]nodeSlot, pageSlots))
	}
	s.slot(s.count).nodeKey = key
	return s.count
}

func (slot *nodeSlot) fill(v Value) { slot.value, slot.taken = v, true }
