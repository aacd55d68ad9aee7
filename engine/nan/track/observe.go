package track

import (
	"runtime"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// The deliberate tests.
const (
	isNaN = "math.IsNaN"
	isInf = "math.IsInf"
)

func allFinite(operands []float64) bool {
	for _, x := range operands {
		if !finite(x) {
			return false
		}
	}
	return true
}

// result rounds what an operation gave, and shows it to the tracker. Width is the operands'.
func result[P Precision](op string, width uint8, wide float64, operands ...float64) Float[P] {
	f := round[P](wide)
	if t := running.Load(); t != nil {
		if r := f.Float64(); !finite(r) || !allFinite(operands) || t.recorder.Injecting() {
			return round[P](t.recorder.Float(t.site(op, width), r, operands...))
		}
	}
	return f
}

func judge(op string, width uint8, answer bool, operands ...float64) bool {
	if t := running.Load(); t != nil && !allFinite(operands) {
		t.recorder.Bool(t.site(op, width), answer, operands...)
	}
	return answer
}

func truncated(width uint8, n int, x float64) int {
	if t := running.Load(); t != nil && !finite(x) {
		t.recorder.Int(t.site("int", width), int64(n), x)
	}
	return n
}

// call is one operation of the user's. A method value can make several from one address.
type call struct {
	pc    uintptr
	op    string
	width uint8
}

// place is a call as the source has it, however often it was inlined or instantiated.
type place struct {
	file  string
	line  int
	op    string
	width uint8
}

// site finds the caller of the exported function that is running.
func (t *Tracker) site(op string, width uint8) *recorder.Site {
	const skip = 4 // Callers, site, result or its kin, and the exported function
	var pcs [1]uintptr
	runtime.Callers(skip, pcs[:])
	key := call{pcs[0], op, width}
	if site, ok := t.calls.Load(key); ok {
		return site.(*recorder.Site)
	}
	frame, _ := runtime.CallersFrames([]uintptr{key.pc}).Next()
	site, _ := t.places.LoadOrStore(place{frame.File, frame.Line, op, width}, &recorder.Site{
		Package: recorder.PackageOf(frame.Function), File: frame.File, Line: int32(frame.Line),
		Op: op, Bits: width, Deliberate: op == isNaN || op == isInf,
	})
	t.calls.Store(key, site)
	return site.(*recorder.Site)
}
