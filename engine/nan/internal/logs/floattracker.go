package logs

import (
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

const (
	checkError = "check_error"
	arrow      = " -> "
)

// header is the first line of an event in an error log: "KIND a,b -> op -> result".
type header struct {
	kind                       event.Kind
	text, operands, op, result string
	// margin is the length of whatever comes before KIND, such as a timestamp.
	margin int
}

var headerWords = [...]struct {
	word string
	kind event.Kind
}{{"PROP ", event.Prop}, {"GEN ", event.Gen}, {"KILL ", event.Kill}, {"INJECTED ", event.Injected}}

func parseHeader(line string) (h header, ok bool) {
	if strings.IndexByte(line, '>') < 0 {
		return h, false
	}
	last := strings.LastIndexByte(line, ' ') + 1
	rest, ok := strings.CutSuffix(line[:last], arrow)
	if !ok {
		return h, false
	}
	middle := strings.LastIndexByte(rest, ' ') + 1
	left, ok := strings.CutSuffix(rest[:middle], arrow)
	if !ok {
		return h, false
	}
	h.op, h.result = rest[middle:], line[last:]
	for _, find := range [...]func(string, string) int{indexAtStart, strings.LastIndex} {
		for _, opening := range &headerWords {
			if h.margin = find(left, opening.word); h.margin >= 0 {
				h.kind, h.text, h.operands = opening.kind, line[h.margin:], left[h.margin+len(opening.word):]
				// A program may print "GEN 3 -> mutate -> 0.5" of its own.
				return h, h.kind == event.Injected || classOf(h.text) != event.Unknown
			}
		}
	}
	return h, false
}

func indexAtStart(text, word string) int {
	if strings.HasPrefix(text, word) {
		return 0
	}
	return -1
}

func (p *Parser) parseErrorLog(h header, from int) (end int, lines int64) {
	end, lines = from, 1
	last, closed := "", false
	for end < len(p.text) || p.ending == More {
		line, next, ok := p.lineAt(end)
		if !ok {
			return unfinished, 0
		}
		if closed = !isIndented(line, h.margin); closed {
			break
		}
		end, lines, last = next, lines+1, line
	}
	trace := p.stack(p.text[from:end], last, closed)
	r := p.begin(ErrorLog, h.kind, classOf(h.result), trace)
	r.Op, r.Operands, r.Result = h.op, h.operands, h.result
	r.Deliberate = trace.test || isTest(h.op)
	p.judge(r, h.text)
	p.emit(r)
	return end, lines
}

func isIndented(line string, margin int) bool {
	if line == "" {
		return false
	}
	if line[0] == '\t' || line[0] == ' ' {
		return true
	}
	return margin > 0 && len(line) > margin && strings.HasPrefix(strings.TrimPrefix(line[margin:], " "), "\t")
}

// judge works out which value a record of an error log is about. NaN and Inf
// are judged separately, in that order, so one operation may have two records.
func (p *Parser) judge(r *Record, text string) {
	switch {
	case r.Kind == event.Injected:
		r.Echo = p.isTwin(text)
		return
	case r.Kind != event.Kill:
	case r.Class == event.NaN:
		r.Class, r.Converted = event.Inf, true
	case r.Class == event.Inf:
		r.Class, r.Converted = event.NaN, true
	case hasNaN(r.Operands) && hasInf(r.Operands):
		if r.Class = event.NaN; p.isTwin(text) {
			r.Class = event.Inf
		}
		return
	default:
		r.Class = classOf(r.Operands)
	}
	p.twin = 0
}

var twinSeed = maphash.MakeSeed()

// isTwin reports whether the record before had the same text, and was itself no twin.
func (p *Parser) isTwin(text string) bool {
	sum := maphash.String(twinSeed, text) | 1
	if p.twin == sum {
		p.twin = 0
		return true
	}
	p.twin = sum
	return false
}

// startOfCSTG recognises the first line of an event in a per-kind file, and returns it without its tag.
func startOfCSTG(line string) (class event.Class, first string, ok bool) {
	first = line
	switch {
	case line[0] == 'c':
		class = event.NaN // the tags came with the tracking of Inf
	case strings.HasPrefix(line, "[NaN] "):
		class, first = event.NaN, line[len("[NaN] "):]
	case strings.HasPrefix(line, "[Inf] "):
		class, first = event.Inf, line[len("[Inf] "):]
	default:
		return "", "", false
	}
	if strings.HasPrefix(first, checkError) {
		return class, first, strings.Contains(first, " at ")
	}
	// A program may print "[NaN] found at step:3" of its own.
	frame, ok := parseFrame(first)
	return class, first, ok && first != line && (isJuliaFile(frame.File) || isGoFile(frame.File))
}

func (p *Parser) parseCSTG(class event.Class, first string, second int) (end int, lines int64) {
	end, lines = second, 1
	last, closed := first, false
	for end < len(p.text) || p.ending == More {
		line, next, ok := p.lineAt(end)
		if !ok {
			return unfinished, 0
		}
		if closed = line == ""; closed {
			break
		}
		// Older versions have check_error twice in a row.
		if line[0] == '[' || line[0] == 'c' && !strings.HasPrefix(last, checkError) {
			if _, _, starts := startOfCSTG(line); starts {
				break
			}
		}
		end, lines, last = next, lines+1, line
	}
	from := second
	if !strings.HasPrefix(first, checkError) {
		from = p.at + len("[NaN] ")
	}
	trace := p.stack(p.text[from:end], last, closed)
	r := p.begin(CSTG, p.kind, class, trace)
	r.Op, r.Deliberate = trace.op, trace.test
	if _, arguments, found := strings.Cut(first, "["); found && from == second && strings.HasPrefix(first, checkError+"(") {
		r.Operands, _, _ = strings.Cut(arguments, "])")
	}
	switch {
	case r.Kind == event.Injected:
		r.Echo, p.twin = class == event.Inf && p.twin == 1, 0
		if class == event.NaN {
			p.twin = 1
		}
	case r.Kind == event.Kill && class == event.Inf:
		r.Converted = endsInNaN(r.Op, r.Operands)
	}
	p.emit(r)
	return end, lines
}

// endsInNaN reports whether an operation that took an Inf, and gave none, must have given NaN.
func endsInNaN(op, operands string) bool {
	switch op {
	case "+", "-", "*", "fma", "muladd", "sqrt", "log", "sin", "cos", "tan":
		return true
	case "/":
		return hasNaN(operands) || strings.Count(operands, "Inf") == 2
	case "min", "max":
		return hasNaN(operands)
	}
	return false
}

// stack parses the lines of a stack, of which last is the last. Closed means that something is known to follow.
func (p *Parser) stack(text, last string, closed bool) *Trace {
	if !closed && p.ending == End && strings.HasSuffix(p.text, text) && last != p.outermost && !isOutermost(last) {
		p.CutOff = true
		if p.isCut(len(p.text)) && p.mayBeStump(last) {
			text = text[:strings.LastIndexByte(text, '\n')+1]
		}
	}
	if text == "" {
		return &noTrace
	}
	p.outermost = last
	trace := p.traces.of(text, fillStack)
	p.Swapped = p.Swapped || trace.swapped
	return trace
}

func isOutermost(line string) bool {
	frame, _ := parseFrame(line)
	return frame.Function == "_start" || frame.Function == "runtime.goexit"
}

// mayBeStump reports whether a line with no newline looks like the start of a longer frame.
func (p *Parser) mayBeStump(line string) bool {
	frame, ok := parseFrame(line)
	if !ok || frame.Line == 0 && !strings.HasSuffix(line, ":0") {
		return !strings.HasSuffix(line, ".jl") || p.traces.any(func(known event.Frame) bool { return known.Line != 0 })
	}
	number := strconv.Itoa(frame.Line)
	return p.traces.any(func(known event.Frame) bool {
		return known.Function == frame.Function && known.File == frame.File && known.Line > frame.Line && strings.HasPrefix(strconv.Itoa(known.Line), number)
	})
}

func fillStack(trace *Trace, text string) {
	spilled := false
	for line := range strings.Lines(text) {
		line = trimEnd(line)
		if spilled {
			// With arguments, a top-level frame runs over many lines of compiler IR.
			if spilled = !strings.HasPrefix(line, ")"); !spilled {
				if frame, ok := parseFrame(line); ok {
					frame.Function = topLevel
					trace.Frames = append(trace.Frames, frame)
				}
			}
			continue
		}
		frame, ok := parseFrame(line)
		if ok && frame.Function != checkError {
			trace.Frames = append(trace.Frames, frame)
		}
		spilled = !ok && strings.HasSuffix(line, "CodeInfo(")
	}
	markLibraries(trace)
}

// parseFrame reads "name(signature) at path:line [inlined]".
func parseFrame(line string) (frame event.Frame, ok bool) {
	line = line[strings.IndexByte(line, '\t')+1:]
	for line != "" && line[0] == ' ' {
		line = line[1:]
	}
	at := strings.Index(line, " at ")
	if at <= 0 {
		return frame, false
	}
	if line[at-1] != ')' && strings.IndexByte(line[:at], '(') >= 0 {
		at = max(at, strings.Index(line, ") at ")+1) // " at " may be within the signature
	}
	file, number, numbered := splitPlace(strings.TrimSuffix(line[at+len(" at "):], " [inlined]"))
	frame = event.Frame{Function: line[:at], File: file, Line: number}
	if isGoFile(file) {
		return frame, true
	}
	frame.Function = juliaName(frame.Function)
	return frame, numbered || isJuliaFile(file)
}

// parseRecording reads "counter, file", "counter, file, frames" or "counter, value, file, frames".
func (p *Parser) parseRecording(line string, next int) bool {
	_, digits := leadingNumber(line)
	rest, ok := strings.CutPrefix(line[digits:], ", ")
	if digits == 0 || !ok {
		return false
	}
	value := ""
	if file, frames, _ := strings.Cut(rest, ","); !isJuliaFile(file) {
		value, rest = file, strings.TrimPrefix(frames, " ")
		if file, _, ok = strings.Cut(rest, ","); !ok || !isJuliaFile(file) {
			p.CutOff = p.CutOff || p.Format == Recording && p.isCut(next)
			return false
		}
	}
	class := event.NaN
	if value != "" {
		class = classOf(value)
	}
	r := p.begin(Recording, event.Injected, class, p.traces.of(rest, fillRecorded))
	r.Result, r.label, r.number = value, "operation ", line[:digits]
	p.emit(r)
	return true
}

func fillRecorded(trace *Trace, text string) {
	file, frames, _ := strings.Cut(text, ",")
	separator := " "
	if strings.Contains(frames, `\ `) {
		separator = `\ `
	}
	for entry := range strings.SplitSeq(frames, separator) {
		module, place, _ := strings.Cut(strings.Trim(entry, ` \`), ":")
		if path, line, numbered := splitPlace(place); numbered {
			library := module == "Base" || module == "Core" || isTracker(path) || module == "nothing" && isBase(path)
			trace.Frames = append(trace.Frames, event.Frame{File: path, Line: line, Library: library})
		}
	}
	if len(trace.Frames) == 0 {
		trace.Frames = append(trace.Frames, event.Frame{File: file})
	}
}
