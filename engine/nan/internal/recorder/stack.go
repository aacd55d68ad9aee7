package recorder

import (
	"bytes"
	"runtime"
	"strings"
)

// maxDepth bounds a stack, whose outermost frames are dropped.
const maxDepth = 128

// callers is a stack as the runtime gives it.
type callers struct {
	pcs   [maxDepth]uintptr
	depth int
}

func (c *callers) capture() { c.depth = runtime.Callers(2, c.pcs[:]) }

func (c *callers) hash() uint64 {
	var h uint64
	for _, pc := range c.pcs[:c.depth] {
		h = mix(h ^ uint64(pc))
	}
	return h
}

// frames names the calls from the site outwards. Those of the recorder and of
// whatever helpers called it come before the first one in the site's file.
func (r *Recorder) frames(c *callers, s *Site, limit int) []Frame {
	var stack []Frame
	walk := runtime.CallersFrames(append([]uintptr(nil), c.pcs[:c.depth]...))
	own := "" // the folder of this file, which is the innermost frame's
	for more := c.depth > 0; more; {
		var f runtime.Frame
		f, more = walk.Next()
		folder := strings.TrimSuffix(f.File, baseName(f.File))
		if own == "" {
			own = folder
		}
		inside := len(stack) == 0 && folder == own && !s.isIn(f.File)
		if !inside && f.Function != "runtime.goexit" && f.Function != "runtime.main" {
			stack = append(stack, Frame{Func: f.Function, File: r.locate(f.File), Line: f.Line})
		}
	}
	first := s.findIn(stack)
	if first < 0 {
		stack, first = append([]Frame{{Func: s.Package}}, stack...), 0
	}
	stack = stack[first:]
	stack[0].File, stack[0].Line = s.File, int(s.Line)
	if limit > 0 && len(stack) > limit {
		stack = stack[:limit]
	}
	return stack
}

// locate undoes -trimpath by the longest of the Roots that fits.
func (r *Recorder) locate(file string) string {
	located, longest := file, 0
	for _, root := range r.limits.Roots {
		if prefix, folder, _ := strings.Cut(root, "="); len(prefix) > longest && strings.HasPrefix(file, prefix+"/") {
			located, longest = folder+file[len(prefix):], len(prefix)
		}
	}
	return located
}

func (s *Site) isIn(file string) bool { return file == s.File }

// findIn prefers the whole path, since a helper's file may have the name of the site's.
func (s *Site) findIn(stack []Frame) int {
	const helpers = 6 // no more frames than these lie between a site and the recorder
	named := -1
	for i := 0; i < len(stack) && i <= helpers; i++ {
		if s.isIn(stack[i].File) {
			return i
		}
		if named < 0 && baseName(stack[i].File) == baseName(s.File) {
			named = i
		}
	}
	return named
}

// goroutine is the number that the runtime prints for the caller's goroutine, or 0.
func goroutine() int64 {
	var buffer [40]byte
	words := bytes.Fields(buffer[:runtime.Stack(buffer[:], false)])
	if len(words) < 2 {
		return 0
	}
	id, _ := number(string(words[1]))
	return id
}

// PackageOf is the import path in a function's name as the runtime gives it.
func PackageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	slash := strings.LastIndexByte(function, '/') + 1
	last, _, _ := strings.Cut(function[slash:], ".")
	return function[:slash] + strings.ReplaceAll(last, "%2e", ".")
}

// namesFunction reports whether pattern is the function's name or an end of it: "step", "Grid.step"
// and "heat.(*Grid).step" all name example.com/heat.(*Grid).step, and the closures in it.
func namesFunction(pattern, function string) bool {
	pattern, function = plainName(pattern), plainName(function)
	for {
		if rest := strings.TrimSuffix(function, pattern); rest != function && (rest == "" || strings.ContainsAny(rest[len(rest)-1:], "./")) {
			return true
		}
		dot := strings.LastIndexByte(function, '.')
		if dot < 0 || strings.Trim(strings.TrimPrefix(function[dot+1:], "func"), "0123456789") != "" {
			return false
		}
		function = function[:dot]
	}
}

func plainName(function string) string {
	for _, mark := range [...]string{"[...]", "(", ")", "*"} {
		function = strings.ReplaceAll(function, mark, "")
	}
	return strings.ReplaceAll(function, "%2e", ".")
}

// namesPackage reports whether pattern is the import path or an end of it, or, with "/..." after it, that of a parent.
func namesPackage(pattern, path string) bool {
	if parent := strings.TrimSuffix(pattern, "/..."); parent != pattern {
		return strings.Contains("/"+path+"/", "/"+parent+"/")
	}
	return strings.HasSuffix("/"+path, "/"+pattern)
}

// mix is SplitMix64's output function.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
