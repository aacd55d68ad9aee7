package numdiff

import (
	"math"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// differingWords finds the words that one line has and the other lacks, numbers aside.
func differingWords(lines *[2]numtext.Line) (spans [2][]finding.Span, focus [2]int) {
	words := [2][]word{wordsOf(&lines[sideA]), wordsOf(&lines[sideB])}
	// Any number matches any other, unless one is missing: then only the values can show which.
	uneven := len(lines[sideA].Numbers) != len(lines[sideB].Numbers)
	leadsAlike := func(a, b word) bool {
		return a.key == b.key && (!uneven || math.Abs(a.value-b.value) <= 1e-3*math.Abs(a.value))
	}
	for len(words[sideA]) > 0 && len(words[sideB]) > 0 && leadsAlike(words[sideA][0], words[sideB][0]) {
		words = [2][]word{words[sideA][1:], words[sideB][1:]}
	}
	for side := range words {
		if focus[side] = len(lines[side].Text); len(words[side]) > 0 {
			focus[side] = words[side][0].start
		}
	}
	for a, b := words[sideA], words[sideB]; len(a) > 0 && len(b) > 0 && a[len(a)-1].key == b[len(b)-1].key; a, b = words[sideA], words[sideB] {
		words = [2][]word{a[:len(a)-1], b[:len(b)-1]}
	}
	inStep := len(words[sideA]) == len(words[sideB])
	for side := range words {
		for i, w := range words[side] {
			if !inStep || w.key != words[1-side][i].key {
				spans[side] = append(spans[side], finding.Span{Start: w.start, End: w.end, Status: finding.Failing})
			}
		}
	}
	return spans, focus
}

// word is a number, whose key is empty, or a run of other characters that are not spaces.
type word struct {
	field
	key   string
	value float64
}

func wordsOf(line *numtext.Line) []word {
	var words []word
	text, at := string(line.Text), 0
	addText := func(end int) {
		for piece := range strings.FieldsSeq(text[at:end]) {
			at += strings.Index(text[at:], piece)
			words = append(words, word{field{at, at + len(piece)}, piece, 0})
			at += len(piece)
		}
	}
	for _, n := range line.Numbers {
		addText(int(n.Start))
		words, at = append(words, word{field{int(n.Start), int(n.End)}, "", n.Approx()}), int(n.End)
	}
	addText(len(text))
	return words
}
