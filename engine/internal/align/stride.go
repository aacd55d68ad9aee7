package align

// maxStride is the sparsest output that is recognised: every 128th line.
const maxStride = 128

// planStride looks for one side having every n-th line of the other, as when
// output is written less often, and plans the rows for as long as that holds.
// The window can't find this: it would need a gap for every pair.
func (al *Aligner) planStride(toBeat int) bool {
	for dense := range al.sides {
		first, ok := al.bestAhead(dense, 0, 0)
		if !ok || first == 0 {
			continue
		}
		second, ok := al.bestAhead(dense, first+1, 1)
		if ok && second-first > first && al.planEvery(dense, first, second-first, toBeat) {
			return true
		}
	}
	return false
}

// bestAhead finds the dense side's line, from first on, that best fits line i of the other.
func (al *Aligner) bestAhead(dense, first, i int) (best int, ok bool) {
	end := al.sides[dense].reach(first + maxStride)
	if end <= first || al.sides[1-dense].reach(i+1) <= i {
		return 0, false
	}
	wanted, top := &al.sides[1-dense].described(i, i+1)[0], 0
	candidates := al.sides[dense].described(first, end)
	for k := range candidates {
		if s := score(&candidates[k].features, &wanted.features); s > top {
			best, top = first+k, s
		}
	}
	return best, top >= shapeScore
}

func (al *Aligner) planEvery(dense, first, stride, toBeat int) bool {
	const longest, fewestAtEnd = 256, 4
	many, few := &al.sides[dense], &al.sides[1-dense]
	fit := func(i, k int) int {
		return score(&many.described(i, i+1)[0].features, &few.described(k, k+1)[0].features)
	}
	count, needed := 0, runLines
	for ; count < longest; count++ {
		i := first + count*stride
		if many.reach(i+1) <= i || few.reach(count+1) <= count {
			needed = fewestAtEnd
			break
		}
		if !clearlyBetter(fit(i, count), max(fit(i-1, count), toBeat, shapeScore)) {
			break
		}
	}
	for k := 0; k < count && count >= needed; k++ {
		al.plan = al.plan.add(OnlyA+Op(dense), first).add(Both, 1)
		first = stride - 1
	}
	return count >= needed
}
