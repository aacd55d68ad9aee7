package logs

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

// Ending says what follows the text given to [Parser.Parse].
type Ending int

// The endings.
const (
	// More may follow, so a record that may be unfinished is left for the next call.
	More Ending = iota
	// Break has everything taken as it stands, though the log goes on.
	Break
	// End is the end of the log.
	End
)

// State is what a parser needs, besides the text, to take up its work at some point of a log.
type State struct {
	// Format is that of the log's first record or banner, and empty before there is one.
	Format Format
	// Lines counts the lines before this point.
	Lines int64
	// started means that something other than white space has been met.
	started bool
	// twin identifies a record whose like, if it comes next, is the same operation judged for Inf.
	twin uint64
}

// Summary is what a log says besides its events.
type Summary struct {
	// OtherLines counts the lines taken for the program's own output.
	OtherLines int64
	// CutOff means that the log stops within a record, or before the end that its format has.
	CutOff bool
	// Closed means that the log has its format's mark of a finished run.
	Closed bool
	// Totals are those of the tool's own closing report that are not zero.
	Totals []Total
	// Damaged counts the lines with a tracker's mark that could not be read in full.
	Damaged int64
	// Mismatches are the first few ways in which a replay departed from its recording.
	Mismatches []string
	// Swapped means that a comparison was logged with its operands swapped.
	Swapped bool
}

// Total is one figure of a closing report.
type Total struct {
	Label          string
	Count, Repeats uint64
	// Fault means that it counts NaNs, Infs or divisions by zero.
	Fault bool
}

// Parser reads one log, a piece at a time.
type Parser struct {
	State
	Summary
	// Err is set where a log is recognised but can't be read. Nothing more is parsed.
	Err error

	name   string
	kind   event.Kind // of the records that don't say theirs
	traces *Traces
	emit   func(*Record)

	text   string
	at     int
	ending Ending
	record Record
	// outermost is the last line of the latest stack, by which a whole stack is told from a cut one.
	outermost string
	section   string // of a closing report
	recording bool   // it is a recording of ours, which has no end record
}

// NewParser makes a parser that calls emit with each record. Kind is for
// per-kind files whose name doesn't tell it, and may be empty.
func NewParser(name string, kind event.Kind, traces *Traces, emit func(*Record)) *Parser {
	if named := KindOfName(name); named != "" {
		kind = named
	} else if kind == "" {
		kind = event.Seen
	}
	return &Parser{name: name, kind: kind, traces: traces, emit: emit}
}

// Kind is that of the records that don't say theirs.
func (p *Parser) Kind() event.Kind { return p.kind }

// Blank reports whether there has been nothing but white space.
func (p *Parser) Blank() bool { return !p.started }

// Parse reads the records in text, and returns the length that it is done with. The rest must be given again.
func (p *Parser) Parse(text string, ending Ending) int {
	p.text, p.at, p.ending = text, 0, ending
	if p.started || p.start() {
		if p.Format == FPChecker {
			p.parseFPChecker()
		} else {
			p.parseLines()
		}
	}
	if ending == End {
		p.finish()
	}
	p.text, p.record, p.outermost = "", Record{}, strings.Clone(p.outermost)
	return p.at
}

// start looks at the first thing in the log, since JSON is not read by lines.
func (p *Parser) start() bool {
	content := strings.TrimLeft(p.text, " \t\r\n")
	p.skip(len(p.text) - len(content))
	if content == "" || p.ending == More && mayBecomeFPChecker(content) {
		return false
	}
	if isFPChecker(p.name, content) {
		p.Format = FPChecker
	}
	p.started = true
	return true
}

func (p *Parser) skip(length int) {
	p.Lines += int64(strings.Count(p.text[p.at:p.at+length], "\n"))
	p.at += length
}

// finish judges the end of a log whose format marks its own.
func (p *Parser) finish() {
	switch p.Format {
	case FPChecker:
		p.CutOff = !p.Closed
	case Own:
		p.CutOff = p.CutOff || !p.Closed && !p.recording
	case Nixnan, Detector, Analyzer, ErrorLog, CSTG, Recording:
	}
}

func (p *Parser) parseLines() {
	for p.at < len(p.text) && p.Err == nil {
		if p.text[p.at] == '\n' {
			p.at++
			p.Lines++
			continue
		}
		line, next, ok := p.lineAt(p.at)
		if !ok {
			return
		}
		end, lines := next, int64(1)
		if line != "" {
			if end, lines = p.parseRecord(line, next); end == unfinished {
				return
			}
		}
		if p.text[end-1] != '\n' {
			lines--
		}
		p.at, p.Lines = end, p.Lines+lines
	}
}

// unfinished stands for the end of a record that may go on beyond the text.
const unfinished = -1

// parseRecord reads whatever starts with line, and returns its end and how many lines it has.
func (p *Parser) parseRecord(line string, next int) (end int, lines int64) {
	if p.Format == Recording && p.parseRecording(line, next) {
		return next, 1
	}
	if len(line) >= shortestRecord {
		marked := strings.IndexByte(line, '#') >= 0
		if marked && (p.parseOwn(line, next) || p.parseGPU(line, next)) {
			return next, 1
		}
		if header, ok := parseHeader(line); ok {
			return p.parseErrorLog(header, next)
		}
		if class, first, ok := startOfCSTG(line); ok {
			return p.parseCSTG(class, first, next)
		}
		if p.parseFPXReport(line) {
			return next, 1
		}
	}
	switch {
	case p.Format == "" && p.parseRecording(line, next):
	case p.isCut(next) && p.noteStump(line):
	default:
		p.OtherLines++
	}
	return next, 1
}

// shortestRecord is a length that no first line of a record is under, recordings aside.
const shortestRecord = 10

// lineAt is the line at an offset, without the white space at its end. It fails if the line may go on.
func (p *Parser) lineAt(offset int) (line string, next int, ok bool) {
	length := strings.IndexByte(p.text[offset:], '\n')
	if length < 0 {
		return trimEnd(p.text[offset:]), len(p.text), p.ending != More
	}
	return trimEnd(p.text[offset : offset+length]), offset + length + 1, true
}

// trimEnd also drops NUL bytes, with which a crash can pad a file.
func trimEnd(line string) string {
	for line != "" && line[len(line)-1] <= ' ' {
		line = line[:len(line)-1]
	}
	return line
}

// isCut reports whether the line that ends at next is the log's last and has no newline.
func (p *Parser) isCut(next int) bool {
	return p.ending == End && next == len(p.text) && p.text[next-1] != '\n'
}

// noteEnd takes a line that is not known to be whole for a cut if it is the last, and otherwise for damage if it is a record.
func (p *Parser) noteEnd(whole, isRecord bool, next int) {
	switch {
	case whole:
	case p.isCut(next):
		p.CutOff = true
	case isRecord:
		p.Damaged++
	}
}

// noteStump reports whether the log's last line is the start of a record.
func (p *Parser) noteStump(line string) bool {
	for _, opening := range []struct {
		text   string
		format Format
	}{
		{"GEN ", ErrorLog}, {"PROP ", ErrorLog}, {"KILL ", ErrorLog}, {"INJECTED ", ErrorLog},
		{"[NaN] ", CSTG}, {"[Inf] ", CSTG}, {checkError, CSTG}, {nixnanMark, Nixnan}, {fpxMark, Detector}, {ownMark, Own},
	} {
		if strings.HasPrefix(line, opening.text) || p.Format != "" && strings.HasPrefix(opening.text, line) {
			p.recognise(opening.format)
			p.CutOff = true
			return true
		}
	}
	return false
}

func (p *Parser) recognise(format Format) {
	if p.Format == "" {
		p.Format = format
	}
}

// begin clears the record, for one that starts on the current line.
func (p *Parser) begin(format Format, kind event.Kind, class event.Class, trace *Trace) *Record {
	p.recognise(format)
	p.record = Record{Kind: kind, Class: class, Count: 1, Line: p.Lines + 1, Trace: trace}
	return &p.record
}

// AddTotal adds a figure to any of the same label.
func (s *Summary) AddTotal(total Total) {
	const mostTotals = 64
	if total.Count == 0 {
		return
	}
	for i := range s.Totals {
		if known := &s.Totals[i]; known.Label == total.Label || i == mostTotals-1 {
			known.Count, known.Repeats, known.Fault = Sum(known.Count, total.Count), Sum(known.Repeats, total.Repeats), known.Fault || total.Fault
			return
		}
	}
	total.Label = Clip(total.Label)
	s.Totals = append(s.Totals, total)
}
