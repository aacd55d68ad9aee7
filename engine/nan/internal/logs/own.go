package logs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// ownMark is the tag without its tab, so that a line cut there is still known.
var ownMark = strings.TrimSpace(recorder.Tag)

// parseOwn reads a line of our own log or recording.
func (p *Parser) parseOwn(line string, next int) bool {
	start := strings.Index(line, ownMark)
	if start < 0 {
		return false
	}
	p.recognise(Own)
	text := line[start:]
	if strings.Contains(text[1:], ownMark) {
		p.Damaged++ // a process died within a line, and another wrote on
		text = text[strings.LastIndex(text, ownMark):]
	}
	fields, tagged := strings.CutPrefix(text, recorder.Tag)
	whole := false
	switch name, rest, _ := strings.Cut(fields, "\t"); {
	case !tagged:
	case recorder.Type(name) == recorder.Event, recorder.Type(name) == recorder.More:
		whole = p.parseOwnEvent(rest, p.isCut(next))
		p.Closed = false
	default:
		whole = p.parseOwnNotice(text)
	}
	p.noteEnd(whole, true, next)
	return true
}

func (p *Parser) parseOwnNotice(line string) (whole bool) {
	const mostMismatches = 10
	record, known, err := recorder.Parse(line)
	if errors.Is(err, recorder.ErrNewer) {
		p.Err = fmt.Errorf("line %d: %w", p.Lines+1, err)
	}
	switch {
	case !known:
	case record.Type == recorder.Log:
		p.Closed, p.recording = false, false
	case record.Type == recorder.Recording:
		p.recording = true
	case record.Type == recorder.End:
		p.Closed = true
	case record.Type == recorder.Omitted && record.Kind != recorder.Test:
		p.AddTotal(Total{Label: string(record.Kind) + " events kept out by the logger's settings", Count: uint64(record.Count), Fault: true})
	case record.Type == recorder.Mismatch && len(p.Mismatches) < mostMismatches:
		p.Mismatches = append(p.Mismatches, Clip(record.Text))
	}
	return err == nil
}

// The fields of an event, before its stack.
const (
	kindField = iota
	classField
	countField
	opField
	operandsField
	resultField
	siteField
	programField
	goroutineField
	executionField
	replacedField
	fieldCount
)

// parseOwnEvent does the work of recorder.Parse without allocating, and parses each stack once.
func (p *Parser) parseOwnEvent(text string, cut bool) (whole bool) {
	var fields [fieldCount]string
	start := 0
	for i, found := 0, 0; found < fieldCount; i++ {
		if i == len(text) {
			return false
		} else if text[i] == '\t' {
			fields[found], start, found = text[start:i], i+1, found+1
		}
	}
	text = text[start:]
	kind, class, result := event.Kind(fields[kindField]), classOf(fields[classField]), ownField(fields[resultField])
	count, digits := leadingNumber(fields[countField])
	deliberate := recorder.Kind(kind) == recorder.Test
	op := ownField(fields[opField])
	switch kind {
	case event.Gen, event.Prop, event.Kill, event.Injected:
	case event.Kind(recorder.Test):
		if kind = event.Kill; op == "math.NaN" || op == "math.Inf" || classOf(result) != event.Unknown {
			kind = event.Gen
		}
	default:
		return false
	}
	trace := p.traces.of(text, fillOwn)
	if class == event.Unknown || count == 0 || digits != len(fields[countField]) || trace.Site < 0 {
		return false
	}
	if cut && len(trace.Frames) == 1 && !strings.Contains(fields[siteField]+":", text[strings.LastIndexByte(text, ':'):]+":") {
		return false // its line number is cut short
	}
	r := p.begin(Own, kind, class, trace)
	r.Op, r.Operands, r.Result, r.Count, r.Deliberate = op, ownField(fields[operandsField]), result, count, deliberate
	r.Program = fields[programField]
	r.Converted = kind == event.Kill && classOf(result) != event.Unknown
	if fields[goroutineField] != "0" {
		r.label, r.number = "goroutine ", fields[goroutineField]
	}
	p.emit(r)
	return true
}

var ownEscapes = strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\\`, `\`)

func ownField(field string) string {
	switch {
	case field == "-":
		return ""
	case field == `\-`:
		return "-"
	case strings.IndexByte(field, '\\') >= 0:
		return ownEscapes.Replace(field)
	}
	return field
}

// fillOwn leaves a damaged stack with no frames.
func fillOwn(trace *Trace, text string) {
	for text != "" {
		function, rest, _ := strings.Cut(text, "\t")
		place, rest, _ := strings.Cut(rest, "\t")
		file, line, numbered := splitPlace(ownField(place))
		if !numbered {
			trace.Frames = trace.Frames[:0]
			return
		}
		frame := event.Frame{Function: ownField(function), File: file, Line: line}
		frame.Library = len(trace.Frames) > 0 && (isGoLibrary(frame) || isGoTracker(frame))
		trace.Frames, text = append(trace.Frames, frame), rest
	}
}

func isGoFile(path string) bool {
	return strings.HasSuffix(path, ".go") || strings.HasSuffix(path, ".s")
}

func isGoTracker(frame event.Frame) bool {
	return frame.File == "ulpscope/engine/nan/track/operations.go" || strings.Contains(frame.Function, "/engine/nan/track.") || strings.Contains(frame.Function, "/_ulpscope/")
}

// goLibraries are the top folders of those parts of Go's standard library that call users' code.
var goLibraries = []string{
	"bufio", "bytes", "container", "context", "database", "encoding", "flag", "fmt", "html", "image", "internal", "io", "iter", "log",
	"maps", "math", "net", "os", "path", "reflect", "runtime", "slices", "sort", "strings", "sync", "testing", "text", "time",
}

func isGoLibrary(frame event.Frame) bool {
	top, _, _ := strings.Cut(frame.Function, ".")
	top, _, _ = strings.Cut(top, "/")
	if top == "main" || !slices.Contains(goLibraries, top) {
		return frame.File == "_testmain.go"
	}
	return strings.HasPrefix(frame.File, top+"/") || strings.Contains(frame.File, "/src/"+top+"/")
}
