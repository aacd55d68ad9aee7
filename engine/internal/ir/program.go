package ir

// Program computes some values of a graph, with the same bits.
//
// It works on two arrays. Constants is read-only, and can be shared by chains.
// Each chain has its own work array, which starts with the parameters and then
// a copy of Initial. No element of it is written twice in a run.
type Program struct {
	Parameters int
	Constants  []float64
	Initial    []float64
	// Size is the length of the work array without the results of local
	// instructions. FullSize has room for those too, after the rest.
	Size, FullSize int
	Stages         []Stage
	// Results has ResultCount elements, in the order asked for.
	Results     Operand
	ResultCount int
}

// StageKind says how the instructions of a stage may be run.
type StageKind uint8

// The kinds of stage.
const (
	// MapStage has instructions of one Count, and no sums. Element i of each
	// reads only earlier stages, and element i of earlier instructions in this
	// one. So it can run as one fused loop, in any order of i.
	MapStage StageKind = iota
	// SumStage has sums that read only earlier stages.
	SumStage
	// ScanStage runs in Steps. In each step each instruction, in order, does its
	// elements Starts[step] up to Starts[step+1]. Those are independent of one
	// another, and may read all that is done by then. It may have sums.
	ScanStage
)

// Stage is a run of instructions.
type Stage struct {
	Kind         StageKind
	Steps        int
	Instructions []Instruction
}

// Instruction computes work[Dest+i] for each i below Count.
type Instruction struct {
	Op Op
	// Narrow rounds to float32, as [Op.Apply] and [Op.Total] say.
	Narrow      bool
	Dest, Count int
	// Operands has Op.Arity elements. Result i of a sum adds the elements
	// Segments[i] up to Segments[i+1] of its one operand.
	Operands []Operand
	Segments []int32
	Starts   []int32
	// Local says that only operands of the same map stage read the result, by
	// their From. It need not be stored, and Dest is beyond Size.
	Local bool

	// Nodes holds each element's id.
	Nodes []Value
	At    Position
	// Adjoint marks a part of the gradient of the expression At.
	Adjoint bool
}

// Operand says where the elements of an operand are.
type Operand struct {
	// Constant picks the array: Constants, or else work. A constant operand has Stride 0 or 1.
	Constant bool
	// Element i is at Index[i] if there is an Index, and otherwise at Base + i×Stride.
	Base, Stride int
	Index        []int32
	// From is the instruction of the same map stage whose result this is, or -1.
	From int
}

// Address is where element i is.
func (o *Operand) Address(i int) int {
	if o.Index != nil {
		return int(o.Index[i])
	}
	return o.Base + i*o.Stride
}

// Run is the plain way to run p. It returns the results, and the whole work array.
func (p *Program) Run(parameters []float64) (results, work []float64) {
	work = make([]float64, p.FullSize)
	copy(work[copy(work[:p.Parameters], parameters):], p.Initial)
	for _, stage := range p.Stages {
		for step := range max(1, stage.Steps) {
			for k := range stage.Instructions {
				in := &stage.Instructions[k]
				first, end := 0, in.Count
				if stage.Kind == ScanStage {
					first, end = int(in.Starts[step]), int(in.Starts[step+1])
				}
				for i := first; i < end; i++ {
					work[in.Dest+i] = p.element(in, i, work)
				}
			}
		}
	}
	results = make([]float64, p.ResultCount)
	for i := range results {
		results[i] = p.Read(&p.Results, i, work)
	}
	return results, work
}

// Read gives element i of an operand.
func (p *Program) Read(o *Operand, i int, work []float64) float64 {
	if o.Constant {
		return p.Constants[o.Address(i)]
	}
	return work[o.Address(i)]
}

func (p *Program) element(in *Instruction, i int, work []float64) float64 {
	if in.Op.IsSum() {
		var terms []float64
		for k := in.Segments[i]; k < in.Segments[i+1]; k++ {
			terms = append(terms, p.Read(&in.Operands[0], int(k), work))
		}
		return in.Op.Total(terms, in.Narrow)
	}
	var x [3]float64
	for k := range in.Operands {
		x[k] = p.Read(&in.Operands[k], i, work)
	}
	return in.Op.Apply(x[0], x[1], x[2], in.Narrow)
}
