package nan

import "github.com/ulpscope/ulpscope/engine/nan/internal/logs"

// OfOneRun reports whether two files are named as parts of the same run, as FloatTracker names them.
func OfOneRun(a, b string) bool {
	runA, formatA := logs.RunOfName(a)
	runB, formatB := logs.RunOfName(b)
	return a != b && formatA != "" && formatB != "" && runA == runB
}
