package ir

import "slices"

// plannedStage is a stage before its addresses are known.
type plannedStage struct {
	kind   StageKind
	steps  int
	groups []*group
}

func (u *unit) kind() StageKind {
	switch {
	case u.scan:
		return ScanStage
	case u.groups[0].op.IsSum():
		return SumStage
	}
	return MapStage
}

// urgency says which ready unit starts the next stage, the lowest first. Sums
// wait longest, so that they gather in few stages and maps stay in one piece.
func (u *unit) urgency() int {
	switch {
	case u.kind() == MapStage:
		return len(u.groups[0].nodes)
	case u.scan:
		return 1 << 29
	}
	return 1 << 30
}

// stages orders the units, and packs each stage with all that fits it.
func (s *scheduler) stages(units []*unit) []plannedStage {
	for _, g := range s.groups {
		g.stage = -1
	}
	ready := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.waiting > 0 })
	var stages []plannedStage
	for len(ready) > 0 {
		first := slices.MinFunc(ready, func(x, y *unit) int { return x.urgency() - y.urgency() })
		stage := plannedStage{kind: first.kind(), steps: first.steps}
		var left []*unit
		// The list grows as it is walked, by what each unit sets free.
		for i := 0; i < len(ready); i++ {
			u := ready[i]
			if u != first && !s.fits(u, first, len(stages)) {
				left = append(left, u)
				continue
			}
			for _, g := range u.groups {
				g.stage, g.index, stage.groups = len(stages), len(stage.groups), append(stage.groups, g)
			}
			for _, user := range u.users {
				if user.waiting--; user.waiting == 0 {
					ready = append(ready, user)
				}
			}
		}
		stages, ready = append(stages, stage), left
	}
	return stages
}

// fits reports whether u can join the stage that first has started.
func (s *scheduler) fits(u, first *unit, stage int) bool {
	g := u.groups[0]
	if u.scan || u.kind() != first.kind() || u.kind() == MapStage && len(g.nodes) != len(first.groups[0].nodes) {
		return false
	}
	for _, operand := range g.operands {
		inStage := slices.ContainsFunc(operand, func(v Value) bool { return s.groupOf[v] != nil && s.groupOf[v].stage == stage })
		if inStage && (g.op.IsSum() || s.wholeGroup(operand) == nil) {
			return false
		}
	}
	return true
}

// wholeGroup is the group whose nodes are exactly these, in order, or nil.
func (s *scheduler) wholeGroup(values []Value) *group {
	if g := s.groupOf[values[0]]; g != nil && slices.Equal(g.nodes, values) {
		return g
	}
	return nil
}
