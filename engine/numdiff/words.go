package numdiff

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// differingWords finds the words that one line has and the other lacks, numbers aside.
func differingWords(lines *[2]numtext.Line) (spans [2][]finding.Span, focus [2]int) {
	words := [2][]word{wordsOf(&lines[sideA]), wordsOf(&lines[sideB])}
	for len(words[sideA]) > 0 && len(words[sideB]) > 0 && words[sideA][0].key == words[sideB][0].key {
		words = [2][]word{words[sideA][1:], words[sideB][1:]}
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
		if focus[side] = len(lines[side].Text); len(spans[side]) > 0 {
			focus[side] = spans[side][0].Start
		}
	}
	return spans, focus
}

// word is a number, whose key is empty, or a run of other characters that are not spaces.
type word struct {
	field
	key string
}

func wordsOf(line *numtext.Line) []word {
	var words []word
	text, at := string(line.Text), 0
	addText := func(end int) {
		for piece := range strings.FieldsSeq(text[at:end]) {
			at += strings.Index(text[at:], piece)
			words = append(words, word{field{at, at + len(piece)}, piece})
			at += len(piece)
		}
	}
	for _, n := range line.Numbers {
		addText(int(n.Start))
		words, at = append(words, word{field: field{int(n.Start), int(n.End)}}), int(n.End)
	}
	addText(len(text))
	return words
}
