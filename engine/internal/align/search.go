package align

const (
	// nearRadius is how far a search may always look. One that goes further has
	// to be paid for by lines aligned, which keeps time linear.
	nearRadius       = 256
	allowancePerLine = 2
	searchBudget     = 8 * MaxLines
	// runLines is how many consecutive pairs make an anchor.
	runLines = 8
)

// clearlyBetter reports that a mean score beats another by more than chance would.
func clearlyBetter(score, than int) bool {
	return score >= than+10 || score >= than+2 && 2*(bestScore-score) <= bestScore-than
}

func (al *Aligner) shouldSearch(quality int) bool {
	return quality < shapeScore || clearlyBetter(al.Effort.expected, quality)
}

// search looks ever further for a place where the sides are in step, clearly
// better than the local quality. The nearest wins, since logs repeat themselves.
func (al *Aligner) search(quality int) (anchor offsets, found bool) {
	for radius := 2 * windowLines; ; radius *= 4 {
		if radius > nearRadius && al.Effort.spent > searchBudget {
			return offsets{}, false
		}
		size := offsets{al.sides[0].reach(radius), al.sides[1].reach(radius)}
		if radius > nearRadius {
			al.Effort.spent += (size[0] + size[1]) * 3 / 4 // the rest was paid for at the last radius
		}
		anchor, mean := al.bestAnchor(size, radius)
		// The window confirms on more lines what a short run may show by luck.
		if clearlyBetter(mean, quality) && mean >= shapeScore && clearlyBetter(al.alignWindow(anchor).quality, quality) {
			return al.extendBack(anchor, mean), true
		}
		if max(size[0], size[1]) < radius || radius >= MaxLines {
			al.Effort.expected = quality
			return offsets{}, false
		}
	}
}

// bestAnchor tries a few lines of each side against all lines of the other.
// The later probes get past text that was replaced rather than inserted.
func (al *Aligner) bestAnchor(size offsets, radius int) (anchor offsets, mean int) {
	endTogether := al.sides[0].endsAt(size[0]) && al.sides[1].endsAt(size[1])
	sides := al.features(offsets{}, size)
	const nearness = 8 // the score that a near anchor is worth more than a far one
	top := 0
	for side := range sides {
		for _, probe := range []int{0, 1, runLines, radius / 16, radius / 4, radius / 2, size[side] - runLines, size[side] - 2} {
			if probe < 0 || probe >= size[side] {
				continue
			}
			var at offsets
			for at[side] = probe; at[1-side] < size[1-side]; at[1-side]++ {
				penalty := nearness * (at[0] + at[1]) / (2 * radius)
				m := runScore(sides[0][at[0]:], sides[1][at[1]:], top+penalty, endTogether)
				if m-penalty > top {
					anchor, mean, top = at, m, m-penalty
				}
			}
		}
	}
	return anchor, mean
}

// runScore is the mean score of the first pairs of a and b. It gives up with 0
// on a run that is unlikely to beat toBeat.
func runScore(a, b []entry, toBeat int, endTogether bool) int {
	const shortestRun, slack = 3, 30
	n := min(runLines, len(a), len(b))
	if n < shortestRun && (!endTogether || len(a) != len(b)) || a[0].shape != b[0].shape {
		return 0
	}
	sum := 0
	for i := range n {
		if sum += score(&a[i].features, &b[i].features); sum < (i+1)*toBeat-slack {
			return 0
		}
	}
	return sum / n
}

// extendBack moves an anchor back over the pairs that are about as good as its own.
func (al *Aligner) extendBack(anchor offsets, mean int) offsets {
	sides := al.features(offsets{}, anchor)
	for anchor[0] > 0 && anchor[1] > 0 {
		if clearlyBetter(mean, score(&sides[0][anchor[0]-1].features, &sides[1][anchor[1]-1].features)) {
			break
		}
		anchor[0]--
		anchor[1]--
	}
	return anchor
}
