package report

import (
	"strings"
)

// maxProse is the most bytes of one string that a Markdown report quotes.
// Escaped, it is at most six times as long, which still fits a block.
const maxProse = 2000

// clipped shortens long text between words, so that no number is cut.
func clipped(text string) string {
	if len(text) <= maxProse {
		return text
	}
	return text[:max(strings.LastIndexAny(text[:maxProse], " \n"), 0)] + " … (too long to quote)"
}

// markdownText makes visible text inert within a line or a table's cell.
func markdownText(text string) string {
	words := strings.Fields(clipped(text))
	for i, word := range words {
		// A pipe ends a cell even inside a code span, so it stays outside them.
		parts := strings.Split(word, "|")
		for j, part := range parts {
			parts[j] = markdownWord(part)
		}
		words[i] = strings.Join(parts, "&#124;")
	}
	return strings.Join(words, " ")
}

func markdownWord(word string) string {
	// Mentions, issue numbers, links, emoji and formulas are found after escapes
	// have been undone. Only a code span keeps them text.
	lower := strings.ToLower(word)
	isLink := strings.Contains(lower, "://") || strings.Contains(lower, "www.") || strings.Contains(lower, "gh-")
	if isLink || strings.ContainsAny(word, "@#$") || strings.Count(word, ":") > 1 {
		return markdownCode(word)
	}
	var escaped strings.Builder
	for _, r := range word {
		if strings.ContainsRune("\\`*_[]<>~&{}", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// markdownLine is markdownText for the start of a line, where a list or a heading could begin.
func markdownLine(text string) string {
	text = markdownText(text)
	rest := strings.TrimLeft(text, "0123456789")
	switch {
	case strings.IndexAny(text, "-+=") == 0:
		return `\` + text
	case rest != text && strings.IndexAny(rest, ".)") == 0 && (len(rest) == 1 || rest[1] == ' '):
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

// markdownCode is a code span, for anywhere but a table.
func markdownCode(text string) string {
	text = clipped(text)
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fenced is a code block whose fence is longer than any that its lines could make.
func fenced(language, lines string) string {
	fence := strings.Repeat("`", max(longestTicks(lines)+1, 3))
	return fence + language + "\n" + lines + fence + "\n\n"
}

func longestTicks(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
