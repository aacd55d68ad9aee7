package logs

import (
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

const topLevel = "top-level scope"

// juliaName is a function's name without its signature.
func juliaName(text string) string {
	if strings.HasPrefix(text, topLevel) {
		return topLevel
	}
	switch open := strings.IndexByte(text, '('); {
	case open > 0:
		return text[:open]
	case open == 0: // a closure or a callable struct: (::var"#5#6")(x)
		_, name, _ := strings.Cut(text, "::")
		name = strings.TrimPrefix(name, `var"`)
		if end := strings.IndexAny(name, `"{)`); end > 0 {
			return name[:end]
		}
	}
	return text
}

func isJuliaFile(path string) bool {
	if strings.HasSuffix(path, ".jl") {
		return true
	}
	path = strings.TrimPrefix(path, "./")
	return path == "none" || strings.HasSuffix(path, "]") && (strings.HasPrefix(path, "REPL[") || strings.HasPrefix(path, "In["))
}

func isTest(op string) bool {
	switch op {
	case "isnan", "isinf", "isfinite", "issubnormal":
		return true
	}
	return false
}

// markLibraries tells the frames of the tracker and of the base library from users', and notes what they do.
func markLibraries(trace *Trace) {
	frames := trace.Frames
	script, located := "", false
	for _, frame := range frames {
		if frame.Function == topLevel {
			script = frame.File
		}
		located = located || isAbsolute(frame.File) && !isTracker(frame.File)
	}
	inner := true // no frame of users' code yet
	for i := range frames {
		frame := &frames[i]
		tracker := isTracker(frame.File)
		switch {
		case isGoFile(frame.File):
			tracker = isGoTracker(*frame)
			frame.Library = tracker || isGoLibrary(*frame)
		case located && strings.HasPrefix(frame.File, "./"):
			// Where users' paths are absolute, only Base's are relative.
			frame.Library = strings.HasSuffix(frame.File, ".jl") && frame.File != script
		default:
			frame.Library = tracker || frame.File != script && isBase(frame.File)
		}
		if inner = inner && frame.Library; !inner {
			continue
		}
		name := frame.Function
		if tracker && trace.Tracker == i {
			if trace.Tracker++; trace.op == "" {
				trace.op = name
			}
		}
		// Base's isfinite subtracts x from itself, which makes a NaN of an Inf.
		trace.test = trace.test || isTest(name)
		trace.swapped = trace.swapped || name == ">" || name == ">="
	}
}

func isAbsolute(path string) bool {
	return len(path) > 2 && (path[0] == '/' || path[0] == '\\' || path[1] == ':')
}

func isTracker(path string) bool { return strings.HasSuffix(path, "TrackedFloat.jl") }

// isBase reports whether a file is of Julia's Base or standard library. An
// error log has no folders, so there the name alone must tell.
func isBase(path string) bool {
	name := event.BaseName(path)
	if !isAbsolute(path) {
		return baseFiles()[name]
	}
	folder := strings.ReplaceAll(path[:len(path)-len(name)], `\`, "/")
	return strings.Contains(folder, "/julia/") && (strings.Contains(folder, "/julia/stdlib/") || strings.Contains(folder, "/julia/base/"))
}

// baseFiles leaves out the names that users' files have more often than Base's appear in a stack, such as util.jl.
var baseFiles = sync.OnceValue(func() map[string]bool {
	files := map[string]bool{}
	for name := range strings.FieldsSeq(`
		Base Base_compiler abstractarray abstractarraymath abstractdict abstractset accumulate anyall array arraymath arrayshow
		asyncmap bitarray bool boot broadcast client combinatorics complex dict div essentials fastmath float floatfuncs
		generator hashing int intfuncs io irrationals iterators loading lock math mathconstants missing mpfr multidimensional
		multimedia namedtuple ntuple number operators ordering pair parse promotion range rational reduce reducedim reflection
		reinterpretarray reshapedarray rounding runtime_internals set show simdloop sort subarray task threadingconstructs
		timing tuple twiceprecision views exp log trig hyperbolic cbrt rem_pio2 Ryu shortest logging
		LinearAlgebra adjtrans bidiag blas bunchkaufman cholesky dense diagonal eigen factorization generic givens hessenberg
		lapack ldlt lq lu matmul qr schur structuredbroadcast svd symmetric symmetriceigen transpose triangular tridiag
		uniformscaling Statistics SparseArrays sparsematrix sparsevector higherorderfns Printf Random Test REPL`) {
		files[name+".jl"] = true
	}
	return files
})
