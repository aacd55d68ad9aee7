package align

import "slices"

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

func (al *Aligner) shouldSearch(local *path) bool {
	if al.Effort.pause > 0 || local.quality >= shapeScore && !clearlyBetter(al.Effort.expected, local.quality) {
		return false
	}
	// However low their score, pairs that pass are in step.
	const witnesses = 4
	for i := 1; i <= witnesses; i++ {
		if i > local.length || local.ops()[local.length-i] != Both || !al.agree(offsets{local.end[0] - i, local.end[1] - i}) {
			return true
		}
	}
	return false
}

// anchor is a place where the sides are in step.
type anchor struct {
	at offsets
	// mean is the score of the pairs there, and rank the same less a penalty for distance.
	mean, rank int
}

// search looks ever further for an anchor that is clearly better than the local
// quality. Logs repeat themselves, so a further one has to be clearly better again.
func (al *Aligner) search(quality int) (best anchor, found bool) {
	for radius := 2 * windowLines; !found || clearlyBetter(al.Effort.expected, quality); radius *= 4 {
		if radius > nearRadius && al.Effort.spent > searchBudget {
			if !found {
				al.Effort.pause = nearRadius / 2
			}
			break
		}
		size := offsets{al.sides[0].reach(radius), al.sides[1].reach(radius)}
		if radius > nearRadius {
			al.Effort.spent += (size[0] + size[1]) * 3 / 4 // the rest was paid for at the last radius
		}
		if better, ok := al.confirm(al.anchors(size, radius), quality); ok {
			best, quality, found = better, better.mean, true
		}
		if max(size[0], size[1]) < radius || radius >= MaxLines {
			al.Effort.expected = quality
			break
		}
	}
	return best, found
}

// confirm finds the first anchor that holds up over a whole window, since a short run may be luck.
func (al *Aligner) confirm(anchors []anchor, quality int) (anchor, bool) {
	for _, a := range anchors {
		if a.mean < shapeScore || !clearlyBetter(a.mean, quality) {
			continue
		}
		// Where the shapes are in step as it is, a few lines at one side's end prove nothing.
		window := al.alignWindow(a.at)
		if min(window.size[0], window.size[1]) == windowLines {
			window = al.alignWindow(al.endOfRun(a.at)) // the run itself was picked for being good
		}
		tooFew := quality >= shapeScore && window.length < windowLines/2 && window.size[0] != window.size[1]
		if !tooFew && clearlyBetter(min(window.quality, window.median), quality) {
			return a, true
		}
	}
	return anchor{}, false
}

// anchors tries a few lines of each side against all lines of the other, and
// lists the best match of each, best first. The later probes get past text that
// was replaced rather than inserted.
func (al *Aligner) anchors(size offsets, radius int) []anchor {
	endTogether := al.sides[0].endsAt(size[0]) && al.sides[1].endsAt(size[1])
	sides := al.features(offsets{}, size)
	var found []anchor
	for side := range sides {
		for _, probe := range []int{0, runLines, windowLines, radius / 16, radius / 4, radius / 2, size[side] - runLines, size[side] - 2} {
			if probe < 0 || probe >= size[side] {
				continue
			}
			if best := bestMatch(sides, side, probe, radius, endTogether); best.rank > 0 {
				found = append(found, best)
			}
		}
	}
	slices.SortStableFunc(found, func(x, y anchor) int { return y.rank - x.rank })
	return found
}

func bestMatch(sides [2][]entry, side, probe, radius int, endTogether bool) (best anchor) {
	const nearness = 8 // the score that a near anchor is worth more than a far one
	shape := sides[side][probe].shape
	for i := range sides[1-side] {
		if sides[1-side][i].shape != shape {
			continue
		}
		var at offsets
		at[side], at[1-side] = probe, i
		penalty := nearness * (probe + i) / (2 * radius)
		if mean := runScore(sides[0][at[0]:], sides[1][at[1]:], best.rank+penalty, endTogether); mean-penalty > best.rank {
			best = anchor{at, mean, mean - penalty}
		}
	}
	return best
}

// runScore is the mean score of the first pairs of a and b. It gives up with 0
// on a run that is unlikely to beat toBeat.
func runScore(a, b []entry, toBeat int, endTogether bool) int {
	const shortestRun, slack = 3, 30
	n := min(runLines, len(a), len(b))
	if n < shortestRun && (!endTogether || len(a) != len(b)) {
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

// endOfRun is the last pair of the run that an anchor starts.
func (al *Aligner) endOfRun(at offsets) offsets {
	length := min(al.sides[0].reach(at[0]+runLines)-at[0], al.sides[1].reach(at[1]+runLines)-at[1])
	return offsets{at[0] + length - 1, at[1] + length - 1}
}

// extendBack moves an anchor back over the pairs that are about as good as its own.
func (al *Aligner) extendBack(a anchor) offsets {
	sides, at := al.features(offsets{}, a.at), a.at
	for at[0] > 0 && at[1] > 0 && !clearlyBetter(a.mean, score(&sides[0][at[0]-1].features, &sides[1][at[1]-1].features)) {
		at = offsets{at[0] - 1, at[1] - 1}
	}
	return at
}
