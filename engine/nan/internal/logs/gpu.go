package logs

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

const (
	fpxMark      = "#GPU-FPX"
	nixnanMark   = "#nixnan:"
	registerWord = "Register "
)

// parseGPU reads a line of GPU-FPX or nixnan. It may start within a line of the program's.
func (p *Parser) parseGPU(line string, next int) bool {
	line = strings.ReplaceAll(line, "\u00a0", " ") // as in a log copied from a web page
	if _, text, found := strings.Cut(line, nixnanMark); found {
		p.recognise(Nixnan)
		text = strings.TrimLeft(text, " ")
		p.noteEnd(p.parseNixnan(text), strings.HasPrefix(text, "error ["), next)
		return true
	}
	_, text, found := strings.Cut(line, fpxMark)
	if !found {
		return false
	}
	if text, found := strings.CutPrefix(text, "-ANA "); found {
		if p.Format == Detector && !p.Closed {
			p.Format = Analyzer // both have the same banner
		}
		p.noteEnd(p.parseAnalyzer(text), true, next)
	} else if text, found := strings.CutPrefix(text, " LOC-EXCEP INFO:"); found {
		p.noteEnd(p.parseDetector(text), true, next)
	} else {
		p.Closed = p.Closed && !strings.HasPrefix(text, ": kernel") // another process has begun
		p.noteEnd(false, false, next)
	}
	p.recognise(Detector)
	return true
}

// classOfReport reads the GPU tools' words for a value, of which there may be several.
func classOfReport(words string) (class event.Class, alsoInf bool) {
	inf := strings.Contains(words, "inf") || strings.Contains(words, "INF") || isDivision(words)
	switch {
	case hasNaN(words):
		return event.NaN, inf
	case inf:
		return event.Inf, false
	case strings.Contains(words, "sub") || strings.Contains(words, "SUB") || strings.Contains(words, "very small"):
		return event.Subnormal, false
	}
	return event.Unknown, false
}

func isDivision(words string) bool {
	return strings.Contains(words, "div0") || strings.Contains(words, "DIV0")
}

// DivisionByZero is the operation of a report that names no instruction.
const DivisionByZero = "division by zero"

// parseDetector reads "in kernel [k], NaN found @ file.cu:13 [FP32]".
func (p *Parser) parseDetector(text string) (whole bool) {
	_, text, _ = strings.Cut(text, "in kernel [")
	found := strings.Index(text, " found @ ")
	name := strings.LastIndex(text[:max(found, 0)], "], ")
	if name < 0 {
		return false
	}
	words, trace, precision := text[name+len("], "):found], &noTrace, ""
	end := strings.LastIndex(text, " [FP")
	if whole = end > found+len(" found @"); whole {
		precision, _, _ = strings.Cut(text[end+len(" ["):], "]")
		trace = p.traces.of(text[:end], func(trace *Trace, text string) {
			trace.Frames = append(trace.Frames, kernelFrame(text[:name], text[found+len(" found @ "):]))
		})
	}
	class, _ := classOfReport(words)
	r := p.begin(Detector, event.Seen, class, trace)
	if r.Remark = precision; isDivision(words) {
		r.Op = DivisionByZero
	}
	p.Closed = false
	p.emit(r)
	return whole
}

// kernelFrame reads a place, which without line information is "/unknown_path in [kernel]:0".
func kernelFrame(kernel, place string) event.Frame {
	file, line, _ := splitPlace(strings.TrimSpace(place))
	if rest, unknown := strings.CutPrefix(file, "/unknown_path"); unknown {
		if file = ""; kernel == "" {
			kernel = strings.TrimSuffix(strings.TrimPrefix(rest, " in ["), "]")
		}
	}
	return event.Frame{Function: kernel, File: file, Line: line}
}

// parseAnalyzer reads "TAG : words @ place Instruction: SASS ; We have 2 registers in total. Register 0 is INF. …".
func (p *Parser) parseAnalyzer(text string) (whole bool) {
	words, rest, ok := strings.Cut(text, " @ ")
	if !ok {
		return false
	}
	place, rest, located := strings.Cut(rest, " Instruction: ")
	instruction, registers, _ := strings.Cut(rest, " We have ")
	registers = registers[max(0, strings.Index(registers, registerWord)):]
	destination, _, _ := strings.Cut(strings.TrimPrefix(registers, "Register 0 is "), ".")
	trace := &noTrace
	if located {
		trace = p.traces.of(place, func(trace *Trace, text string) { trace.Frames = append(trace.Frames, kernelFrame("", text)) })
	}
	r := p.begin(Analyzer, event.Seen, "", trace)
	r.Op, r.Remark = opcode(instruction), instruction
	made, _ := classOfReport(destination)
	switch {
	case strings.HasPrefix(words, "APPEAR"):
		r.Kind = event.Gen
		made, _ = classOfReport(words)
	case strings.HasPrefix(words, "PRO"): // it is spelt PROGAGATION
		r.Kind = event.Prop
	case strings.HasPrefix(words, "COMPARE") && made != event.Unknown && (strings.Contains(r.Op, "SEL") || strings.Contains(r.Op, "MNMX")):
		r.Kind = event.Prop
	case strings.HasPrefix(words, "DISAPPEAR"), strings.HasPrefix(words, "COMPARE"):
		r.Kind, made = event.Kill, event.Unknown
	default:
		made = event.Unknown
	}
	if r.Class = made; made == event.Unknown {
		r.Class, r.AlsoInf = classOfReport(registers)
	}
	// A comparison's first register is no destination, so its registers can't be told as operands.
	if strings.HasPrefix(registers, registerWord) && !strings.HasPrefix(words, "COMPARE") {
		r.Operands, r.Result = registers, destination
	}
	p.emit(r)
	return strings.HasSuffix(registers, ".")
}

// sourceRegisters are the classes in "Register 0 is NaN. Register 1 is VAL.", from register 1 on.
func sourceRegisters(text string) (classes []string) {
	_, text, _ = strings.Cut(text, ".")
	for sentence := range strings.SplitSeq(text, ".") {
		if _, class, found := strings.Cut(sentence, " is "); found && len(classes) < mostOperands {
			switch class {
			case "VAL":
				class = "finite"
			case "INF":
				class = "Inf"
			}
			classes = append(classes, Clip(class))
		}
	}
	return classes
}

// opcode is an instruction's first word, after any predicate.
func opcode(instruction string) string {
	word, rest, _ := strings.Cut(strings.TrimLeft(instruction, " "), " ")
	if strings.HasPrefix(word, "@") {
		word, _, _ = strings.Cut(rest, " ")
	}
	return word
}

// parseFPXReport reads the detector's closing report, whose lines have no mark.
func (p *Parser) parseFPXReport(line string) bool {
	if line[0] == '-' && strings.Contains(line, " GPU-FPX Report ") {
		p.recognise(Detector)
		p.section = "All"
		return true
	}
	if p.section == "" || p.Format == Nixnan {
		return false
	}
	if strings.HasPrefix(line, "The total number of exceptions") {
		p.section, p.Closed = "", true
		return true
	}
	return p.parseReportLine(line, "Total ")
}

// parseReportLine reads "--- FP32 Operations ---", or a figure such as "NaN: 22 (100134 repeats)".
func (p *Parser) parseReportLine(line, prefix string) bool {
	if strings.HasPrefix(line, "--- ") {
		p.section = Clip(strings.Join(strings.Fields(strings.TrimSuffix(strings.Trim(line, "- "), "Operations")), " "))
		return true
	}
	line, prefixed := strings.CutPrefix(line, prefix)
	label, figures, _ := strings.Cut(line, ":")
	count, digits := leadingNumber(strings.TrimLeft(figures, " \t"))
	if !prefixed || digits == 0 {
		return false
	}
	if count > 0 {
		_, repeats, _ := strings.Cut(figures, "(")
		label = strings.TrimSuffix(label, " found")
		total := Total{Label: p.section + " " + label, Count: count}
		total.Fault = hasNaN(label) || strings.Contains(strings.ToLower(label), "inf") || strings.HasPrefix(label, "Div")
		total.Repeats, _ = leadingNumber(repeats)
		p.AddTotal(total)
	}
	return true
}

// parseNixnan reads "error [NaN] detected in operand 2 of instruction SASS ; in function f at file:3 of type f16", or the closing report.
func (p *Parser) parseNixnan(text string) (whole bool) {
	rest, isError := strings.CutPrefix(text, "error [")
	if !isError {
		switch {
		case strings.Contains(text, " nixnan Report "):
			p.section, p.Closed = "All", false
		case strings.HasPrefix(text, "running kernel"), strings.HasPrefix(text, "Initializing"):
			p.section, p.Closed = "", false // another process has begun
		case p.section != "" && p.parseReportLine(text, ""):
			// The widest precision is reported last.
			p.Closed = p.Closed || p.section == "FP64" && strings.HasPrefix(text, "Division")
			return true
		}
		return false
	}
	words, rest, ok := strings.Cut(rest, "]")
	if !ok {
		return false
	}
	rest = strings.TrimPrefix(rest, " detected in ")
	_, instruction, _ := strings.Cut(rest, "instruction ")
	_, function, _ := strings.Cut(instruction, " in function ")
	trace, end := &noTrace, strings.LastIndex(function, " of type ")
	if end > 0 {
		trace = p.traces.of(function[:end], fillNixnan)
	}
	class, alsoInf := classOfReport(words)
	r := p.begin(Nixnan, event.Seen, class, trace)
	r.AlsoInf, r.Op, r.Remark = alsoInf, opcode(instruction), rest
	p.section, p.Closed = "", false
	p.emit(r)
	return end > 0
}

func fillNixnan(trace *Trace, text string) {
	kernel, place, _ := strings.Cut(text, " at ")
	frame := kernelFrame(kernel, place)
	if number, older := strings.CutPrefix(place, "line "); older {
		_, frame.Line, _ = splitPlace(":" + number)
		frame.File = ""
	}
	trace.Frames = append(trace.Frames, frame)
}
