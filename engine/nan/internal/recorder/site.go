package recorder

import (
	"math"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"
)

// Site is one operation in the source. It can be static data. It serves one Recorder, and is not copied once used.
type Site struct {
	// Package is the import path. File is the path that people should see.
	Package, File string
	// Column tells apart the operations of one line; it may be 0.
	Line, Column int32
	// Op is an operator such as "+" or "<=", a function such as "math.Sqrt" or "min", or a conversion such as "int".
	Op string
	// Bits is the operands' width, 16, 32 or 64, which sets how they are printed. 0 is 64.
	Bits uint8
	// Deliberate marks a test for NaN or Inf, such as math.IsNaN, or a request for one, such as math.NaN.
	Deliberate bool

	state unsafe.Pointer // *siteState
}

// Name identifies the site on any machine, as in example.com/heat/solve.go:12:17.
func (s *Site) Name() string {
	name := path.Join(s.Package, baseName(s.File)) + ":" + strconv.Itoa(int(s.Line))
	if s.Column > 0 {
		name += ":" + strconv.Itoa(int(s.Column))
	}
	return name
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

type siteState struct {
	streams [len(kinds)][2]unsafe.Pointer // *stream, by kind and class
	plan    *sitePlan                     // nil where nothing is ever injected
}

func (r *Recorder) stateOf(s *Site) *siteState {
	if state := atomic.LoadPointer(&s.state); state != nil {
		return (*siteState)(state)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if atomic.LoadPointer(&s.state) == nil {
		atomic.StorePointer(&s.state, unsafe.Pointer(&siteState{plan: r.injector.planFor(s)}))
	}
	return (*siteState)(atomic.LoadPointer(&s.state))
}

// Indexes into kinds and classes.
const (
	gen = iota
	prop
	kill
	test
	injected
)

const (
	nan = iota
	inf
)

var classes = [...]Class{NaN, Inf}

// classify gives an operation one event at most. NaN outranks Inf, so Inf−Inf is
// the birth of a NaN and not also the end of two Infs.
func classify(result float64, operands []float64) (kind, class int, ok bool) {
	var hadNaN, hadInf bool
	for _, x := range operands {
		hadNaN = hadNaN || math.IsNaN(x)
		hadInf = hadInf || math.IsInf(x, 0)
	}
	switch {
	case math.IsNaN(result) && hadNaN:
		return prop, nan, true
	case math.IsNaN(result):
		return gen, nan, true
	case hadNaN:
		return kill, nan, true
	case math.IsInf(result, 0) && hadInf:
		return prop, inf, true
	case math.IsInf(result, 0):
		return gen, inf, true
	}
	return kill, inf, hadInf
}

// format prints the shortest text that tells x from its neighbours of the site's width.
func (s *Site) format(x float64) string {
	switch {
	case s.Bits == 16:
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 4, 64), 64)
	case s.Bits == 32 && float64(float32(x)) == x:
		return strconv.FormatFloat(x, 'g', -1, 32)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// outcome is an operation's result, kept unprinted until it is logged.
type outcome struct {
	form  byte // 'f', 'b', 'i' or 'u'
	float float64
	bits  uint64
}

func (o outcome) format(s *Site) string {
	switch o.form {
	case 'b':
		return strconv.FormatBool(o.bits != 0)
	case 'i':
		return itoa(int64(o.bits))
	case 'u':
		return strconv.FormatUint(o.bits, 10)
	}
	return s.format(o.float)
}
