package recorder

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Version is the version of the log and recording formats, which docs/nan-format.md describes.
const Version = 1

// Tag starts every line, so that records can be found among a program's own output.
const Tag = "#ulpscope-nan\t"

// Type says what a Record is.
type Type string

// The types of record.
const (
	Log       Type = "log"       // starts a process's part of a log
	Recording Type = "recording" // starts a recording
	Event     Type = "event"     // one event in full, and Count-1 before it that were only counted
	More      Type = "more"      // Count further events that were only counted
	Reached   Type = "reached"   // a site that could take an injection has run
	Omitted   Type = "omitted"   // the settings kept Count events of a Kind out of the log
	Mismatch  Type = "mismatch"  // Text says how a replay departs from its recording
	End       Type = "end"       // the run is over, and the counts are whole
)

// Kind is a stage in the life of a NaN or an Inf.
type Kind string

// The kinds of event.
const (
	Gen      Kind = "gen"
	Prop     Kind = "prop"
	Kill     Kind = "kill"
	Test     Kind = "test" // a deliberate look, such as math.IsNaN
	Injected Kind = "injected"
)

// Class is the sort of value that an event is about.
type Class string

// The classes.
const (
	NaN Class = "NaN"
	Inf Class = "Inf"
)

// Frame is one call in a stack.
type Frame struct {
	Func, File string
	Line       int
}

// Record is one line of a log or a recording. Its Type says which fields it has.
type Record struct {
	Type Type
	// Program is the import path of the main package, with ".test" after it for a test.
	Program string
	Kind    Kind
	Class   Class
	// Count is how many events the record stands for. Adding it up gives the totals.
	Count     int64
	Goroutine int64
	// Site is the site's name, as Site.Name gives it.
	Site string
	// Nth says, for an injection, which execution of the site it was, from 1.
	Nth      int64
	Op       string
	Operands []string
	Result   string
	// Replaced is, for an injection, the result that the operation really had.
	Replaced string
	// Stack runs from the site outwards.
	Stack []Frame
	Text  string
}

// placedFields is how many fields an event has between its type and its stack.
const placedFields = 11

// Append adds the record's line, with its line feed, to line.
func (r *Record) Append(line []byte) []byte {
	line = append(append(line, Tag...), r.Type...)
	switch r.Type {
	case Log, Recording:
		line = appendFields(line, strconv.Itoa(Version), r.Program)
	case Event, More, Reached:
		line = appendFields(line, string(r.Kind), string(r.Class), itoa(r.Count), r.Op, strings.Join(r.Operands, ","), r.Result,
			r.Site, r.Program, itoa(r.Goroutine), itoa(r.Nth), r.Replaced)
		for _, frame := range r.Stack {
			line = appendFields(line, frame.Func, frame.File+":"+strconv.Itoa(frame.Line))
		}
	case Omitted:
		line = appendFields(line, string(r.Kind), itoa(r.Count))
	case Mismatch:
		line = appendFields(line, r.Text)
	}
	return append(line, '\n')
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

const (
	escaped = "\t\n\r\\"
	escapes = `tnr\`
)

func appendFields(line []byte, fields ...string) []byte {
	for _, field := range fields {
		line = append(line, '\t')
		switch field {
		case "":
			line = append(line, '-') // so that an editor that trims lines loses nothing
		case "-":
			line = append(line, '\\')
		}
		for i := 0; i < len(field); i++ {
			if k := strings.IndexByte(escaped, field[i]); k >= 0 {
				line = append(line, '\\', escapes[k])
			} else {
				line = append(line, field[i])
			}
		}
	}
	return line
}

func unescape(field string) string {
	if field == "-" {
		return ""
	}
	if strings.IndexByte(field, '\\') < 0 {
		return field
	}
	text := make([]byte, 0, len(field))
	for i := 0; i < len(field); i++ {
		c := field[i]
		if c == '\\' && i+1 < len(field) {
			i++
			c = field[i]
			if k := strings.IndexByte(escapes, c); k >= 0 {
				c = escaped[k]
			}
		}
		text = append(text, c)
	}
	return string(text)
}

// ErrNewer is wrapped by the error for a log or a recording of a later version.
var ErrNewer = errors.New("use a newer ulpscope")

// Parse reads one line, with or without its line end. The line may start with a program's
// own unfinished output. It is not ok if it holds no record, or one of a type added later.
func Parse(line string) (r Record, ok bool, err error) {
	start := strings.LastIndex(line, Tag)
	if start < 0 {
		return r, false, nil
	}
	fields := strings.Split(strings.TrimRight(line[start+len(Tag):], " \t\r\n"), "\t")
	for i, field := range fields {
		fields[i] = unescape(field)
	}
	r.Type, fields = Type(fields[0]), fields[1:]
	switch r.Type {
	case Log, Recording:
		if len(fields) > 0 {
			if version, _ := number(fields[0]); version > Version {
				return r, false, fmt.Errorf("this NaN %s has version %d, and this program reads version %d; %w", r.Type, version, Version, ErrNewer)
			}
		}
		if ok = len(fields) >= 2 && fields[0] == strconv.Itoa(Version); ok {
			r.Program = fields[1]
		}
	case Event, More, Reached:
		ok = r.parsePlaced(fields)
	case Omitted:
		if len(fields) >= 2 {
			r.Kind = Kind(fields[0])
			r.Count, ok = number(fields[1])
		}
	case Mismatch:
		r.Text, ok = strings.Join(fields, " "), true
	case End:
		ok = true
	default:
		return r, false, nil
	}
	if !ok {
		err = fmt.Errorf("the %s record is damaged", r.Type)
	}
	return r, ok, err
}

func number(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && n >= 0
}

func (r *Record) parsePlaced(f []string) bool {
	if len(f) < placedFields+2 || (len(f)-placedFields)%2 != 0 {
		return false
	}
	r.Kind, r.Class, r.Op, r.Result, r.Site, r.Program, r.Replaced = Kind(f[0]), Class(f[1]), f[3], f[5], f[6], f[7], f[10]
	if f[4] != "" {
		r.Operands = strings.Split(f[4], ",")
	}
	var counted, placed, numbered bool
	r.Count, counted = number(f[2])
	r.Goroutine, placed = number(f[8])
	r.Nth, numbered = number(f[9])
	r.Stack = make([]Frame, 0, (len(f)-placedFields)/2)
	for f = f[placedFields:]; len(f) > 0; f = f[2:] {
		colon := strings.LastIndexByte(f[1], ':')
		line, err := strconv.Atoi(f[1][colon+1:])
		if colon < 0 || err != nil || line < 0 {
			return false
		}
		r.Stack = append(r.Stack, Frame{Func: f[0], File: f[1][:colon], Line: line})
	}
	known := r.Type == Reached || kindIndex(r.Kind) >= 0 && (r.Class == NaN || r.Class == Inf) && r.Count > 0
	return known && counted && placed && numbered
}

var kinds = [...]Kind{Gen, Prop, Kill, Test, Injected}

func kindIndex(kind Kind) int {
	for i := range kinds {
		if kinds[i] == kind {
			return i
		}
	}
	return -1
}
