// Package growth tells how a cost grows with the size of the input, so that a test can assert it.
//
// A test counts the steps that matter with a [Counter], runs its code at several [Sizes] with
// [Measure], and gives the samples to [AssertAtMost]:
//
//	func TestSortScales(t *testing.T) {
//		samples := growth.Measure(growth.Sizes(16, 16384), func(n int, steps *growth.Counter) {
//			slices.SortFunc(shuffled(n), func(a, b int) int { steps.Inc(); return a - b })
//		})
//		growth.AssertAtMost(t, samples, growth.NLogN)
//	}
//
// [Fit] gives the class, the exponent and the runner-up, and takes a test's own [Candidate] functions.
//
// For files and commands, make a request with [NewRequest] and carry it out with [Run]. The finding's figures are a [Figures].
package growth
