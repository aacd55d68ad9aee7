package leapfrog

import "github.com/ulpscope/ulpscope/engine/finding"

// Figures are a probe's results.
type Figures struct {
	// Identical says that the sides gave the same bits, at the start and at every step.
	Identical bool `json:"identical"`
	// Cause is that of the gravest explanation, and empty if there is nothing to explain.
	Cause        Cause         `json:"cause,omitempty"`
	Explanations []Explanation `json:"explanations,omitempty"`
	// Names are the unconstrained parameters', and At is the starting point.
	Names []string        `json:"names"`
	At    []finding.Float `json:"at"`
	A     Side            `json:"a"`
	B     Side            `json:"b"`
	// StepSize is that of the first leapfrog step, and Steps counts those that were compared.
	StepSize finding.Float `json:"step_size"`
	Steps    int           `json:"steps"`
	// Step compares the states after one step from one state. For a trace, it has the worst of all its steps.
	Step Gaps `json:"step"`
	// Slopes hold the gradients at the start against finite differences, the worst first.
	Slopes []Slope `json:"finite_differences,omitempty"`
	// Operation is the first that differs, if one does.
	Operation *Operation `json:"first_operation,omitempty"`
}

// Side is a backend or a trace, with its log density and gradient at the starting point.
type Side struct {
	Backend   string          `json:"backend"`
	Device    string          `json:"device"`
	Deviation string          `json:"deviation,omitempty"`
	LogP      finding.Float   `json:"logp"`
	Gradient  []finding.Float `json:"gradient"`
}

// Cause is a kind of difference that was tested against every step.
type Cause string

// The causes, from harmless to grave.
const (
	// Rounding is that of float64, or of the digits that a trace prints.
	Rounding Cause = "rounding"
	// Offset is a constant in the log density, which changes no draw.
	Offset Cause = "offset"
	// Precision is the rounding of float32.
	Precision Cause = "precision"
	// Lag is a value that belongs to the step before.
	Lag Cause = "lag"
	// Scale is a constant factor in the gradient or the log density.
	Scale Cause = "scale"
	// MissingTerm is a part of the log density that was left out, such as one observation.
	MissingTerm Cause = "missing-term"
	// Integrator is a position or momentum that doesn't follow from the state before.
	Integrator Cause = "integrator"
	// WrongGradient is one that finite differences contradict.
	WrongGradient Cause = "wrong-gradient"
	Nonfinite     Cause = "nonfinite"
	Unexplained   Cause = "unexplained"
)

// Explanation is one way in which a side departs from the model.
type Explanation struct {
	Cause Cause `json:"cause"`
	// Side is "a" or "b", and empty for what concerns both.
	Side    string          `json:"side,omitempty"`
	Verdict finding.Verdict `json:"verdict"`
	Text    string          `json:"text"`
}

// Gaps compares two states.
type Gaps struct {
	Position Gap `json:"q"`
	Momentum Gap `json:"p"`
	Gradient Gap `json:"gradient"`
	LogP     Gap `json:"logp"`
}

// Gap holds the largest differences over the elements of a vector, each measure on its own.
type Gap struct {
	// Differing counts the elements whose bits differ.
	Differing int           `json:"differing"`
	Abs       finding.Float `json:"abs"`
	Rel       finding.Float `json:"rel"`
	ULPs      finding.Float `json:"ulps"`
	// Name, A and B are of the element that differs most, relatively.
	Name string        `json:"name,omitempty"`
	A    finding.Float `json:"a"`
	B    finding.Float `json:"b"`
}

// Slope is the derivative of the log density by one parameter.
type Slope struct {
	Name string `json:"name"`
	// Estimate is from finite differences, and good to about Error, which is large at a kink.
	Estimate finding.Float `json:"estimate"`
	Error    finding.Float `json:"error"`
	A        finding.Float `json:"a"`
	B        finding.Float `json:"b"`
}

// Operation is the first in the model's order whose result differs. All before it agree.
type Operation struct {
	// File, Line and Column place it in the model, and Source is that line.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Source string `json:"source"`
	// Adjoint marks a part of the gradient of that expression.
	Adjoint bool `json:"adjoint,omitempty"`
	// The expression makes Elements such operations, as a loop does. This is number Element, from 1.
	Element  int `json:"element"`
	Elements int `json:"elements"`
	// Step is the leapfrog step at whose position it was found, and 0 for the start.
	Step int    `json:"step"`
	A    Result `json:"a"`
	B    Result `json:"b"`
	// Difference is in words: "1 ULP", "rel 2.1e-8".
	Difference string `json:"difference"`
}

// Result is an operation as one side carried it out.
type Result struct {
	// Op is a name such as exp, fma or sum. Float32 says that its operands and result are rounded to that.
	Op      string `json:"op"`
	Float32 bool   `json:"float32,omitempty"`
	// Operands has only the first few of a sum's Terms.
	Operands []finding.Float `json:"operands"`
	Terms    int             `json:"terms,omitempty"`
	Value    finding.Float   `json:"value"`
	// FromDevice says that the values were read back from a Vulkan device.
	FromDevice bool `json:"from_device,omitempty"`
}
