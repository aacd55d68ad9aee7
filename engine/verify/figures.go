// Package verify holds two backends to one standard on a Stan model: a leapfrog
// step, determinism, the same-seed trajectory, and parity from independent
// seeds. Make a request with [NewRequest] and carry it out with [Run].
package verify

import (
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
)

// Kind is the kind of a verification's requests and findings. DeterminismKind is that of one of its children.
const (
	Kind            = "verify"
	DeterminismKind = "determinism"
)

// Figures are the results. The finding's Children are these four axes in this
// order, whole. Here they have no evidence, nor what only a pane needs, such as [SameSeed].
type Figures struct {
	Backends    [2]string        `json:"backends"`
	Seconds     float64          `json:"seconds"`
	Probe       *finding.Finding `json:"probe"`
	Determinism *finding.Finding `json:"determinism"`
	Trajectory  *finding.Finding `json:"trajectory"`
	Parity      *finding.Finding `json:"parity"`
}

// SameSeed is what a sampler's run adds to the figures of its trajectory finding.
// Iterations count from 1 through warm-up and on, and are that finding's steps.
type SameSeed struct {
	Chain  int `json:"chain"`
	Warmup int `json:"warmup"`
	Draws  int `json:"draws"`
	// Names are the unconstrained parameters'.
	Names   []string `json:"names"`
	Windows []Window `json:"windows"`
	A       Side     `json:"a"`
	B       Side     `json:"b"`
	// FirstDifference is the first iteration in which any bit differs, or 0.
	FirstDifference int `json:"first_difference"`
	// Decision is the first that differed, if any did.
	Decision *Decision `json:"first_decision,omitempty"`
	// Descents are those of these two iterations. [Source.Descend] gives any other.
	Descents []Descent `json:"descents,omitempty"`
}

// SameSeedOf is nil for a trajectory finding that is not of a sampler's run.
func SameSeedOf(trajectory *finding.Finding) *SameSeed {
	added, _ := finding.FiguresOf[addition](trajectory) // figures that can't be read add nothing
	return added.Sampler
}

type addition struct {
	Sampler *SameSeed `json:"sampler"`
}

// Window is a part of a run, from iteration First to Last.
type Window struct {
	// Kind is "step size" where only that adapts, "metric" where both do, or "sampling".
	Kind  string `json:"kind"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// Side is one backend's part in a run.
type Side struct {
	Backend string `json:"backend"`
	// StepSizes has iterations as X. It is thinned if warm-up is long, and ends with the first draw.
	StepSizes finding.Series `json:"step_sizes"`
	// Tunings has one element for each of the Windows: what was in use at its last iteration.
	Tunings []Tuning `json:"tunings"`
	// Divergences are those of the side's independent chains, after warm-up.
	Divergences Divergences `json:"divergences"`
}

// Tuning is what warm-up adapts.
type Tuning struct {
	StepSize finding.Float `json:"step_size"`
	// InverseMetric follows Names, and has at most the first 200.
	InverseMetric []finding.Float `json:"inverse_metric"`
}

// Divergences are NUTS's own divergent transitions: those whose energy rose by over 1,000.
type Divergences struct {
	// Count of Draws transitions diverged. Transitions has the first 100.
	Count       int          `json:"count"`
	Draws       int          `json:"draws"`
	Transitions []Divergence `json:"transitions,omitempty"`
	// Gathering has the parameters in which they stand out most from the draws, the clearest first.
	// They are the same on both sides, unless one has no divergence.
	Gathering []Gathering `json:"gathering,omitempty"`
	// Summary says it in a sentence.
	Summary string `json:"summary"`
}

// Divergence is one divergent transition.
type Divergence struct {
	Chain     int `json:"chain"`
	Iteration int `json:"iteration"`
	// Steps counts its leapfrog steps, the last of which had the EnergyError.
	Steps       int           `json:"steps"`
	EnergyError finding.Float `json:"energy_error"`
	// At is where that step began, for each parameter of Gathering.
	At []finding.Float `json:"at"`
}

// Gathering says where in one parameter, as the model declares it, the divergent transitions are.
type Gathering struct {
	Name string `json:"name"`
	// Median is theirs, and Quantile the share of all draws below it.
	Median   finding.Float `json:"median"`
	Quantile finding.Float `json:"quantile"`
	// Z is how many standard errors their mean rank is from the middle, and Spread
	// how many their ranks lie further out than the draws' do, on either side.
	Z      finding.Float `json:"z"`
	Spread finding.Float `json:"spread"`
	// Background has up to 200 evenly spaced draws, the same ones for each parameter, to plot them against.
	Background []finding.Float `json:"background"`
}

// Decision is a call that went one way on a and the other on b.
type Decision struct {
	Iteration int `json:"iteration"`
	// Kind is "u-turn", "divergence", "leaf" or "step size".
	Kind string `json:"kind"`
	// Step counts the iteration's leapfrog steps before the call.
	Step int `json:"step"`
	// A and B were held against Threshold. Measure says what they are.
	Measure   string        `json:"measure"`
	A         finding.Float `json:"a"`
	B         finding.Float `json:"b"`
	Threshold finding.Float `json:"threshold"`
	// Text says what differed and how close the call was.
	Text string `json:"text"`
}

// Descent is one iteration on both sides, step by step.
type Descent struct {
	Iteration int        `json:"iteration"`
	A         Transition `json:"a"`
	B         Transition `json:"b"`
	// Start compares the states that it began from.
	Start probe.Gaps `json:"start"`
	// Steps are in the order taken. Omitted counts the further ones.
	Steps   []Step `json:"steps"`
	Omitted int    `json:"omitted,omitempty"`
	// Decision is the call that made the outcomes differ, if the sides still shared their random numbers.
	Decision *Decision `json:"decision,omitempty"`
	// Operation is the first that differs when both sides are given a's positions, from the start on.
	Operation *probe.Operation `json:"first_operation,omitempty"`
	// Summary says it in a sentence or two.
	Summary string `json:"summary"`
}

// Transition is the outcome of an iteration on one side.
type Transition struct {
	StepSize finding.Float `json:"step_size"`
	Depth    int           `json:"depth"`
	Steps    int           `json:"steps"`
	// Chosen is the number of the step that became the draw, and 0 if the chain stayed.
	Chosen    int  `json:"chosen"`
	Divergent bool `json:"divergent,omitempty"`
}

// Step is one leapfrog step. A side that had stopped is nil, and then Gaps is zero.
type Step struct {
	// Number counts from 1.
	Number int        `json:"number"`
	A      *Leaf      `json:"a,omitempty"`
	B      *Leaf      `json:"b,omitempty"`
	Gaps   probe.Gaps `json:"gaps"`
}

// Leaf is the state after a step on one side.
type Leaf struct {
	// Time counts steps from the start, and is negative backwards.
	Time        int           `json:"time"`
	LogP        finding.Float `json:"logp"`
	EnergyError finding.Float `json:"energy_error"`
}
