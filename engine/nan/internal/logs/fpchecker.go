package logs

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

// jsonHead is enough of an FPChecker log to hold its first record.
const jsonHead = 16 << 10

func mayOpenJSON(content string) bool {
	rest := strings.TrimLeft(content[1:], " \t\r\n")
	return rest == "" || rest[0] == '{' || rest[0] == ']'
}

// fpcheckerKey is in every record.
const fpcheckerKey = `"infinity_pos"`

// mayBecomeFPChecker reports whether it is too early to tell.
func mayBecomeFPChecker(content string) bool {
	return content[0] == '[' && len(content) < jsonHead && mayOpenJSON(content) && !strings.Contains(content, fpcheckerKey)
}

// isFPChecker goes by the name only for a log with no whole record.
func isFPChecker(name, content string) bool {
	if content[0] != '[' || !mayOpenJSON(content) {
		return false
	}
	head := content[:min(len(content), jsonHead)]
	return strings.Contains(head, fpcheckerKey) || strings.HasPrefix(event.BaseName(name), "fpc_") && !strings.Contains(head, "}")
}

// parseFPChecker reads flat objects. It is written by hand because FPChecker
// escapes nothing, a crash leaves the array open, and encoding/json is too slow.
func (p *Parser) parseFPChecker() {
	for p.at < len(p.text) && p.Err == nil {
		switch p.text[p.at] {
		case '{':
			if !p.parseCounters() {
				return
			}
			continue
		case '[':
			p.Closed = false
		case ']':
			p.Closed = true
		case '\n':
			p.Lines++
		}
		p.at++
	}
}

// lesserCounters are those that count no NaN and no Inf.
var lesserCounters = [...]string{"cancellation", "comparison", "underflow", "latent_infinity_pos", "latent_infinity_neg", "latent_underflow"}

type counters struct {
	file                string
	line                uint64
	nan, inf, divisions uint64
	lesser              [len(lesserCounters)]uint64
	hasNaN              bool
}

func (c *counters) set(key string, n uint64) {
	switch key {
	case "line":
		c.line = n
	case "nan":
		c.nan, c.hasNaN = n, true
	case "infinity_pos", "infinity_neg":
		c.inf = Sum(c.inf, n)
	case "division_zero":
		c.divisions = n
	default:
		for i, name := range &lesserCounters {
			if name == key {
				c.lesser[i] = n
			}
		}
	}
}

// parseCounters reads one object, and fails if it may go on beyond the text.
func (p *Parser) parseCounters() bool {
	c, length, whole := scanCounters(p.text[p.at:])
	switch {
	case !whole && p.ending == More:
		return false
	case whole && !c.hasNaN:
		p.Err = fmt.Errorf(`line %d: this record of an FPChecker log has no count under "nan"`, p.Lines+1)
		return false
	}
	frame := event.Frame{File: c.file, Line: int(min(c.line, 1<<31-1))}
	if strings.Contains(c.file, `\`) {
		_ = json.Unmarshal([]byte(`"`+c.file+`"`), &frame.File) // a path that was not escaped stays as it is
	}
	report := func(class event.Class, op string, count uint64) {
		if count > 0 {
			r := p.begin(FPChecker, event.Seen, class, p.traces.passing("", func(trace *Trace, _ string) { trace.Frames = append(trace.Frames, frame) }))
			r.Op, r.Count = op, count
			p.emit(r)
		}
	}
	report(event.NaN, "", c.nan)
	report(event.Inf, "", c.inf)
	// A division by zero gives a NaN or an Inf, which is counted already unless the checks were partial.
	report(event.Inf, DivisionByZero, c.divisions-min(c.divisions, Sum(c.nan, c.inf)))
	p.AddTotal(Total{Label: "division_zero", Count: c.divisions, Fault: true})
	for i, name := range &lesserCounters {
		p.AddTotal(Total{Label: name, Count: c.lesser[i]})
	}
	p.skip(length)
	return true
}

func scanCounters(text string) (c counters, length int, whole bool) {
	key, wantsValue := "", false
	for i := 1; i < len(text); i++ {
		switch b := text[i]; {
		case b <= ' ':
		case b == '}':
			return c, i + 1, true
		case b == ':':
			wantsValue = true
		case b == ',':
			wantsValue = false
		case b == '"':
			end := closingQuote(text, i+1, wantsValue)
			if end < 0 {
				return c, len(text), false
			}
			if !wantsValue {
				key = text[i+1 : end]
			} else if key == "file" {
				c.file = text[i+1 : end]
			}
			i = end
		case wantsValue && (b-'0' <= 9 || b == '-'):
			start := i
			if b == '-' { // a counter that overflowed a signed integer
				start++
			}
			n, digits := leadingNumber(text[start:])
			if b == '-' {
				n = -n
			}
			if i = start + digits - 1; i+1 < len(text) {
				c.set(key, n)
			}
			wantsValue = false
		}
	}
	return c, len(text), false
}

// closingQuote finds a string's end. A value may hold quotes, so its end must come before a comma, a brace or a newline.
func closingQuote(text string, from int, isValue bool) int {
	for {
		quote := strings.IndexByte(text[from:], '"')
		if quote < 0 {
			return -1
		}
		from += quote + 1
		if !isValue {
			return from - 1
		}
		after := strings.TrimLeft(text[from:], " ")
		if text[from-2] != '\\' && after != "" && strings.IndexByte(",}\r\n", after[0]) >= 0 {
			return from - 1
		}
	}
}
