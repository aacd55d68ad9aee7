package printout

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// line is a printed line cut into words and marks, less its spacing, which follows the widths of its numbers.
type line struct {
	text   string
	tokens []string
	// shape is the tokens with a # for each value.
	shape string
}

// blank stands for a value that is not compared.
const blank = "0~"

var patterns = sync.OnceValue(func() (p struct{ clock, timed, duration, benchmark *regexp.Regexp }) {
	p.clock = regexp.MustCompile(`\b\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?|\bm=\+[\d.]+`)
	p.timed = regexp.MustCompile(`^(ok|FAIL)\s|^\s*--- (PASS|FAIL|SKIP)|"Action":|(?i)\b(took|elapsed|wall|cpu|runtime|(done|finished|completed|ran) in)\b`)
	p.duration = regexp.MustCompile(`\b(\d+h)?(\d+m)?\d+(\.\d+)? ?(ns|µs|us|ms|s|secs?|seconds)\b|"Elapsed":[\d.]+`)
	p.benchmark = regexp.MustCompile(`^Benchmark\S*\s+\d+\s`)
	return p
})

// cut blanks what is plainly the time of day or of the run. A duration alone is not: it may be the result.
func cut(text string, ignore *regexp.Regexp) line {
	plain := text
	if ignore != nil {
		plain = ignore.ReplaceAllString(plain, " ")
	}
	if p := patterns(); strings.ContainsAny(plain, "0123456789") {
		if p.benchmark.MatchString(plain) {
			plain = strings.Fields(plain)[0]
		}
		if strings.ContainsAny(plain, ":+") {
			plain = p.clock.ReplaceAllString(plain, blank)
		}
		if p.duration.MatchString(plain) && p.timed.MatchString(plain) {
			plain = p.duration.ReplaceAllString(plain, blank)
		}
	}
	l := line{text: text, tokens: tokenize(plain)}
	shape := slices.Clone(l.tokens)
	for i, token := range shape {
		if strings.ContainsAny(token, "0123456789") || nonFinite(token) {
			shape[i] = "#"
		}
	}
	l.shape = strings.Join(shape, " ")
	return l
}

func tokenize(text string) (tokens []string) {
	start := -1
	for i, r := range text + " " {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._+-~", r) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			tokens, start = append(tokens, text[start:i]), -1
		}
		if !unicode.IsSpace(r) {
			tokens = append(tokens, string(r))
		}
	}
	return tokens
}

// nonFinite takes Go's spellings with a unit after them, as in NaNkg, and others' alone.
func nonFinite(token string) bool {
	if before, _, found := strings.Cut(token, "NaN"); found && !strings.ContainsFunc(before, unicode.IsLetter) ||
		strings.HasPrefix(token, "+Inf") || strings.HasPrefix(token, "-Inf") {
		return true
	}
	word := strings.Trim(token, "+-.")
	return strings.EqualFold(word, "nan") || strings.EqualFold(word, "inf") || strings.EqualFold(word, "infinity")
}

var timingWords = []string{
	"time", "took", "elapsed", "duration", "wall", "cpu", "runtime", "pid", "throughput", "speed",
	"ns", "µs", "us", "ms", "s", "sec", "secs", "seconds", "mflops", "gflops", "ops",
}

// incidental reports whether a value that varies looks like a timing or an address, and so is no result.
func (l *line) incidental(i int) bool {
	token := l.tokens[i]
	if patterns().duration.MatchString(token) || strings.HasPrefix(token, "0x") || i >= 2 && l.tokens[i-1] == "/" && l.tokens[i-2] == "tmp" {
		return true
	}
	says := func(word string) bool { return slices.Contains(timingWords, strings.ToLower(strings.Trim(word, "."))) }
	before := i - 1
	if before > 0 && (l.tokens[before] == ":" || l.tokens[before] == "=") {
		before--
	}
	// A word after the value is its unit, unless it labels the next one.
	unit := i+1 < len(l.tokens) && says(l.tokens[i+1]) && (i+2 == len(l.tokens) || !strings.ContainsAny(l.tokens[i+2], ":=0123456789"))
	rate := i+3 < len(l.tokens) && l.tokens[i+2] == "/" && says(l.tokens[i+3])
	return rate || before >= 0 && says(l.tokens[before]) || unit
}
