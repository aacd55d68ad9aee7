package logs

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
)

var kindWords = [...]struct {
	word string
	kind event.Kind
}{{"gens", event.Gen}, {"props", event.Prop}, {"kills", event.Kill}, {"injects", event.Injected}}

// KindOfName is the kind that a per-kind file's name gives, or empty.
func KindOfName(name string) event.Kind {
	words := strings.FieldsFunc(strings.ToLower(event.BaseName(name)), func(r rune) bool { return r < 'a' || r > 'z' })
	for i := len(words) - 1; i >= 0; i-- {
		for _, known := range kindWords {
			if words[i] == known.word || words[i]+"s" == known.word {
				return known.kind
			}
		}
	}
	return ""
}

// RunOfName is what the names of one FloatTracker run's files share, and the format that the rest of the name promises.
func RunOfName(name string) (run string, format Format) {
	folder := name[:len(name)-len(event.BaseName(name))]
	base := name[len(folder):]
	for _, ending := range []struct {
		text   string
		format Format
	}{{"cstg_", CSTG}, {"error_log", ErrorLog}} {
		if at := strings.LastIndex(base, ending.text); at >= 0 && (ending.format != CSTG || KindOfName(base[at:]) != "") {
			return folder + base[:at], ending.format
		}
	}
	return name, ""
}

// Sniff is the format of the log that starts with head, or empty.
func Sniff(name string, head []byte) Format {
	p := NewParser(name, "", &Traces{}, func(*Record) {})
	p.Parse(string(head), Break)
	return p.Format
}
