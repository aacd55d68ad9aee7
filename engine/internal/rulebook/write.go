package rulebook

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// VersionLine starts a new file.
const VersionLine = "version = 1\n"

const lineWidth = 100

// entry is a key and its values, as TOML.
type entry struct {
	key    string
	values []string
}

func (r *Rule) selectors() []entry {
	entries := []entry{{key: "files"}, {"line", r.Line.quoted()}, {"from", r.From.quoted()}, {"to", r.To.quoted()}, {key: "label"}, {key: "column"}}
	for _, glob := range r.Files {
		entries[0].values = append(entries[0].values, quote(string(glob)))
	}
	for _, label := range r.Labels {
		entries[4].values = append(entries[4].values, quote(label))
	}
	for _, column := range r.Columns {
		entries[5].values = append(entries[5].values, strconv.Itoa(column))
	}
	return entries
}

func (r *Rule) actions() []entry {
	flag := func(set bool) []string {
		if set {
			return []string{"true"}
		}
		return nil
	}
	entries := []entry{{"last", flag(r.Last)}, {"ignore", append(flag(r.Ignore), r.Mask.quoted()...)}, {"exact", flag(r.Exact)}}
	tolerance := r.Tolerance
	for _, l := range tolerance.limits() {
		if *l.text != "" {
			entries = append(entries, entry{l.key, []string{numeral(*l.text)}})
		}
	}
	return entries
}

// Selects says in one line what r selects: "line '^Step' column 2".
func (r *Rule) Selects() string { return summarise(r.selectors()) }

// Does says in one line what r does: "abs 1e-12 rel 1e-9", "ignore".
func (r *Rule) Does() string { return summarise(r.actions()) }

func summarise(entries []entry) string {
	var words []string
	for _, e := range entries {
		switch joined := strings.Join(e.values, ", "); joined {
		case "":
		case "true":
			words = append(words, e.key)
		default:
			words = append(words, e.key+" "+joined)
		}
	}
	return strings.Join(words, " ")
}

// TOML is r as a table, after a blank line.
func (r *Rule) TOML() string {
	var text strings.Builder
	text.WriteString("\n[[rule]]\n")
	entries := append(r.selectors(), r.actions()...)
	if r.Name != "" {
		entries = append([]entry{{"name", []string{quote(r.Name)}}}, entries...)
	}
	if r.Reason != "" {
		entries = append(entries, entry{"reason", []string{quote(r.Reason)}})
	}
	for _, e := range entries {
		switch joined := strings.Join(e.values, ", "); {
		case len(e.values) == 0:
		case len(e.values) == 1:
			fmt.Fprintf(&text, "%s = %s\n", e.key, joined)
		case len(e.key)+len(joined) < lineWidth-len(" = []"):
			fmt.Fprintf(&text, "%s = [%s]\n", e.key, joined)
		default:
			fmt.Fprintf(&text, "%s = [\n%s]\n", e.key, wrap("  ", e.values, ","))
		}
	}
	return text.String()
}

// Comment wraps text as comment lines. It may be users' text.
func Comment(text string) string {
	return wrap("# ", strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), "")
}

func wrap(indent string, words []string, suffix string) string {
	var text strings.Builder
	width := 0
	for i, word := range words {
		gap := " "
		switch {
		case i == 0:
			gap = indent
		case width+len(word)+len(suffix) >= lineWidth:
			gap, width = "\n"+indent, 0
		}
		text.WriteString(gap + word + suffix)
		width += utf8.RuneCountInString(gap + word + suffix)
	}
	return text.String() + "\n"
}

func (p *Pattern) quoted() []string {
	if p == nil {
		return nil
	}
	return []string{quote(p.String())}
}

// quote prefers a literal string, in which patterns need no second level of escapes.
func quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || r == utf8.RuneError || unicode.IsControl(r) }) {
		return "'" + text + "'"
	}
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// numeral quotes a limit that TOML has no number for, such as .5 or f32.
func numeral(text string) string {
	if regexp.MustCompile(`^(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`).MatchString(text) {
		return text
	}
	return quote(text)
}

// LinesLike is a pattern for the lines that start with the same words as
// this one, whatever their numbers. A line without words stands for itself.
func LinesLike(line string) string {
	const enoughWords = 4
	line = string([]rune(line)) // U+FFFD for each byte that is not UTF-8, which it matches
	var parts []string
	words, end := 0, 0
	for _, field := range fieldsOf(line) {
		digit := strings.IndexFunc(field, unicode.IsDigit)
		fixed, rest := field, ""
		if digit >= 0 {
			fixed, rest = strings.TrimRight(field[:digit], "+-."), `\S+`
		}
		if parts = append(parts, regexp.QuoteMeta(fixed)+rest); strings.ContainsFunc(fixed, unicode.IsLetter) {
			words, end = words+1, len(parts)
		}
		if words == enoughWords {
			break
		}
	}
	if words == 0 {
		return `^\s*` + strings.Join(fieldsOf(regexp.QuoteMeta(line)), `\s+`) + `\s*$`
	}
	return `^\s*` + strings.Join(parts[:end], `\s+`)
}

// fieldsOf splits at what \s matches, which a no-break space is not.
func fieldsOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) })
}
