package numdiff

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// labelsOf names the numbers of a line from first up to end: by the words
// before each, or by a heading above, or failing both by position.
func labelsOf(line *numtext.Line, above headings, first, end int) []string {
	labels := make([]string, 0, end-first)
	headed := headedColumns(line, above)
	base, baseAt := "column ", 0
	for i := range end {
		label, explicit := "", false
		if line.Words > 0 {
			label, explicit = wordsBefore(line, i)
		}
		if !explicit && headed != nil && headed[i] != "" {
			label = headed[i]
		}
		if label == "" && i == 0 && line.Words > 0 {
			label = wordsAfter(line)
		} else if label == "" && i == 0 && headed == nil {
			label = listName(above)
		}
		if label != "" {
			base, baseAt = label+" #", i
		}
		if i < first {
			continue
		}
		if label == "" {
			label = base + strconv.Itoa(i-baseAt+1)
		}
		labels = append(labels, label)
	}
	return labels
}

const (
	maxLabelWords  = 5
	maxLabelLength = 32
)

// wordsBefore is the phrase that leads up to number i, and whether "=" or ":" ties it to the number.
func wordsBefore(line *numtext.Line, i int) (label string, explicit bool) {
	const lookBack = 120
	start, end := 0, int(line.Numbers[i].Start)
	if i > 0 {
		start = int(line.Numbers[i-1].End)
	}
	gap := strings.TrimRight(string(line.Text[max(start, end-lookBack):end]), " \t([{<\"'")
	phrase := strings.TrimRight(gap, " \t=:,;\"'>")
	explicit = strings.ContainsAny(gap[len(phrase):], "=:")
	if i > 0 && !explicit {
		// What touches the number before is its unit.
		phrase = strings.TrimLeftFunc(phrase, func(r rune) bool { return !unicode.IsSpace(r) && r != ',' && r != ';' })
	}
	for _, boundary := range []string{",", ";", "::", "\t", " | "} {
		if at := strings.LastIndex(phrase, boundary); at >= 0 {
			phrase = phrase[at+len(boundary):]
		}
	}
	words := strings.Fields(phrase)
	words = words[max(0, len(words)-maxLabelWords):]
	// A number in mid-sentence is better named after the one before it than "on" or "is".
	if i > 0 && !explicit && len(words) == 1 && (isFillerWord(words[0]) || namesFollow(line, words[0])) {
		return "", false
	}
	return tidyLabel(words), explicit
}

// wordsAfter names a number that starts its line by the words that end it, as
// in "4000 atoms" or "1 by 2 by 2 grid".
func wordsAfter(line *numtext.Line) string {
	rest := line.Text[line.Numbers[len(line.Numbers)-1].End:]
	words := strings.Fields(string(rest[:min(len(rest), maxLabelLength)]))
	if len(line.Numbers) > 1 && len(words) < 2 { // more likely the last number's unit
		return ""
	}
	return tidyLabel(words[:min(len(words), maxLabelWords)])
}

// namesFollow reports a statistic's name in a line such as "1000 ave 1010 max 982 min", where names follow their numbers.
func namesFollow(line *numtext.Line, word string) bool {
	isStatistic := func(word string) bool { return word == "ave" || word == "avg" || word == "max" || word == "min" }
	return isStatistic(word) && isStatistic(string(bytes.TrimSpace(line.Text[line.Numbers[len(line.Numbers)-1].End:])))
}

// listName is the name that a line such as `"forces": [` gives to the numbers below it.
func listName(above headings) string {
	if len(above) == 0 {
		return ""
	}
	heading := string(bytes.TrimSpace(above[0]))
	name := strings.TrimRight(heading, " :=[(")
	if words := strings.Fields(name); name != heading && len(words) <= maxLabelWords {
		return tidyLabel(words)
	}
	return ""
}

func isFillerWord(word string) bool {
	switch word {
	case "of", "on", "by", "for", "with", "is", "and", "to", "at", "in", "the", "a", "are", "was":
		return true
	}
	return false
}

// tidyLabel joins words, without ornaments and filler at either end.
func tidyLabel(words []string) string {
	isNoise := func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }
	for len(words) > 0 && (isNoise(words[0]) && !strings.HasPrefix(words[0], "|") || len(words) > 1 && isFillerWord(words[0])) {
		words = words[1:]
	}
	for len(words) > 1 && isFillerWord(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	label := strings.Trim(strings.Join(words, " "), "\"' .:#")
	if strings.Count(label, "(") != strings.Count(label, ")") {
		label = strings.NewReplacer("(", "", ")", "").Replace(label)
	}
	if isNoise(label) {
		return ""
	}
	if label = finding.Visible(label); utf8.RuneCountInString(label) > maxLabelLength {
		runes := []rune(label)
		return "…" + string(runes[len(runes)-maxLabelLength+1:])
	}
	return label
}

// headedColumns names the numbers of a line from the nearest heading with as many fields.
func headedColumns(line *numtext.Line, above headings) []string {
	for _, original := range above {
		heading := bytes.TrimLeft(original, "#%! \t")
		separator := separatorOf(heading)
		names, fields := splitFields(heading, separator), splitFields(line.Text, separator)
		// pandas and R print no name above the index.
		if len(names) > 1 && len(names)+1 == len(fields) && original[0] == ' ' && line.Numbers[0].Integer {
			names = slices.Insert(names, 0, field{})
		}
		if len(names) != len(fields) || isUnitsRow(heading, names) || separator == ' ' && line.Words >= len(line.Numbers) || listName(headings{heading}) != "" {
			continue
		}
		labels := make([]string, len(line.Numbers))
		at := 0
		for i, n := range line.Numbers {
			for at < len(fields)-1 && fields[at].end <= int(n.Start) {
				at++
			}
			// A field such as "En 4.5E-06" names its number itself.
			if len(bytes.Trim(line.Text[min(fields[at].start, int(n.Start)):n.Start], " \t\"'(")) == 0 {
				labels[i] = tidyLabel(strings.Fields(string(heading[names[at].start:names[at].end])))
			}
		}
		return labels
	}
	return nil
}

// separatorOf is the character between a heading's fields, or a space for any white space.
func separatorOf(heading []byte) byte {
	for _, separator := range []byte("|;,") {
		if bytes.IndexByte(heading, separator) >= 0 {
			return separator
		}
	}
	if bytes.ContainsRune(bytes.TrimSpace(heading), '\t') && !bytes.Contains(heading, []byte("\t\t")) {
		return '\t'
	}
	return ' '
}

// field is a range of bytes in a line.
type field struct{ start, end int }

// splitFields splits text at separator, but not within quotes or square brackets.
func splitFields(text []byte, separator byte) []field {
	var fields []field
	text = bytes.TrimRight(text, " \r\n")
	start, quoted, bracketed := 0, false, false
	for i, c := range text {
		switch {
		case c == '"':
			quoted = !quoted
		case c == '[' || c == ']':
			bracketed = c == '['
		case quoted || bracketed:
		case c == separator || separator == ' ' && c == '\t':
			if i > start || separator != ' ' {
				fields = append(fields, field{start, i})
			}
			start = i + 1
		}
	}
	return append(fields, field{start, len(text)})
}

func isUnitsRow(heading []byte, names []field) bool {
	units := 0
	for _, name := range names {
		if word := bytes.TrimSpace(heading[name.start:name.end]); len(word) == 0 || word[0] == '[' || word[0] == '(' {
			units++
		}
	}
	return 2*units > len(names)
}
