package numdiff

import (
	"bytes"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// linePair scans a line of each side under the rules. It reuses its memory, so
// each goroutine has its own.
type linePair struct {
	*rules
	// raw holds the lines as they are in the inputs, and lines what is compared of them.
	raw   [2][]byte
	lines [2]numtext.Line
	// ignored marks a line with text that is set aside, and byOption one where Ignore matched.
	ignored, byOption [2]bool
	scratch           [2][]byte

	// at holds the lines' numbers, which rules may depend on.
	at          [2]int64
	selections  [2]selection
	assigned    *assignment
	assignments assignments
}

// Scan scans what is compared of a line. Under rules, at must be set first.
func (p *linePair) Scan(side int, raw []byte) *numtext.Line {
	text := raw
	if p.ignore != nil || p.perLine {
		text = p.visible(side, raw)
	}
	p.raw[side] = raw
	p.lines[side].Scan(text, p.comma[side])
	return &p.lines[side]
}

// visible is a line without what the options and the rules ignore.
func (p *linePair) visible(side int, raw []byte) []byte {
	text := raw
	if p.ignore != nil {
		text, p.byOption[side] = p.ignore.mask(raw, &p.scratch[side])
	}
	if p.perLine {
		text = p.applyRules(side, raw, text)
	}
	p.ignored[side] = p.byOption[side] || p.selections[side].ignorer() != nil
	return text
}

// scanRow scans both lines of a row.
func (p *linePair) scanRow(row *rawRow) {
	p.at = row.line
	p.Scan(sideA, row.text[sideA])
	p.Scan(sideB, row.text[sideB])
}

func (p *linePair) number(side, i int) number {
	return number{&p.lines[side].Numbers[i], p.lines[side].Text}
}

// comparable reports whether the scanned lines have the same text, so that their numbers pair up.
func (p *linePair) comparable() bool {
	a, b := &p.lines[sideA], &p.lines[sideB]
	if !a.SameText(b) || p.cutShort(sideA) || p.cutShort(sideB) || p.movesCell() {
		return false
	}
	// Every comma is between two holes only in a CSV row or in decimals read wrongly.
	return len(a.Skeleton) == len(a.Numbers) || !p.hidesDecimalComma()
}

// cutShort reports that the side's last line stops short of the other's, as when
// a run is killed while it writes. What is left of a number may pass any tolerance.
func (p *linePair) cutShort(side int) bool {
	if endsLine(p.raw[side]) || !endsLine(p.raw[1-side]) || p.lines[side].Blank() {
		return false
	}
	short, long := &p.lines[side], &p.lines[1-side]
	if !short.SameText(long) {
		// A number cut after its sign or its e leaves those as text.
		return bytes.HasPrefix(p.raw[1-side], p.raw[side]) || bytes.HasPrefix(long.Skeleton, bytes.TrimRight(short.Skeleton, "+-eEdD"))
	}
	last := len(short.Numbers) - 1
	if last < 0 || int(short.Numbers[last].End) < len(short.Text) {
		return false
	}
	a, b := p.number(side, last), p.number(1-side, last)
	if !a.Finite() || !b.Finite() || distanceBetween(a, b).Abs == 0 {
		return false
	}
	// %g drops a digit now and then, and one side may print fewer throughout.
	lost := func(i int) int { return len(p.number(1-side, i).text()) - len(p.number(side, i).text()) }
	return bytes.HasPrefix(b.text(), a.text()) || lost(last) >= 2 && (last == 0 || lost(last-1) < lost(last)-1)
}

// movesCell reports rows of a tab-separated table with an empty cell in
// different places. There, tabs are not just white space.
func (p *linePair) movesCell() bool {
	a, b := &p.lines[sideA], &p.lines[sideB]
	tabs := func(text []byte) int { return bytes.Count(text, []byte{'\t'}) }
	if !hasEmptyCell(a.Text) || tabs(a.Text) != tabs(b.Text) {
		return false
	}
	var fromA, fromB int32
	for i := range a.Numbers {
		toA, toB := a.Numbers[i].Start, b.Numbers[i].Start
		if tabs(a.Text[fromA:toA]) != tabs(b.Text[fromB:toB]) {
			return true
		}
		fromA, fromB = toA, toB
	}
	return false
}

func hasEmptyCell(line []byte) bool {
	first := bytes.IndexByte(line, '\t')
	return first == 0 || first > 0 && (bytes.Contains(line[first:], []byte("\t\t")) || bytes.HasSuffix(withoutEnding(line), []byte("\t")))
}

// mismatchReason says how the scanned lines differ in text, where that is easily missed.
func (p *linePair) mismatchReason() string {
	a, b := &p.lines[sideA], &p.lines[sideB]
	without := func(line *numtext.Line, chars string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(chars, r) {
				return -1
			}
			return r
		}, string(line.Skeleton))
	}
	const separators = ",;| "
	switch {
	case a.SameText(b) && p.movesCell():
		return "an empty cell is elsewhere"
	case a.SameText(b):
		return ""
	case without(a, separators) == without(b, separators):
		return "in the separators"
	case without(a, separators+string(numtext.Hole)) == without(b, separators+string(numtext.Hole)):
		return finding.Plural(int64(len(a.Numbers)), "number") + " against " + finding.Count(int64(len(b.Numbers)))
	}
	return ""
}

func endsLine(raw []byte) bool { return len(raw) > 0 && raw[len(raw)-1] == '\n' }

// hidesDecimalComma reports lines such as "1,05" and "1,5", or "-0,5" and "0,5",
// that are equal as pairs of integers but not as decimals.
func (p *linePair) hidesDecimalComma() bool {
	a, b := &p.lines[sideA], &p.lines[sideB]
	for i := 1; i < len(a.Numbers); i++ {
		whole, fraction := &a.Numbers[i-1], &a.Numbers[i]
		if !whole.Integer || fraction.Start != whole.End+1 || a.Text[whole.End] != ',' {
			continue
		}
		otherWhole, otherFraction := &b.Numbers[i-1], &b.Numbers[i]
		sameDigits := otherWhole.Integer && whole.Digits == otherWhole.Digits && fraction.Digits == otherFraction.Digits
		respelled := whole.Negative != otherWhole.Negative && whole.Digits == 0 ||
			fraction.Integer && otherFraction.Integer && fraction.End-fraction.Start != otherFraction.End-otherFraction.Start
		if sameDigits && respelled && fraction.Digits != 0 && usesDecimalComma(a.Text) {
			return true
		}
	}
	return false
}

// usesDecimalComma reports a line with no decimal point and with commas that
// stand between digits, at most one to a field.
func usesDecimalComma(text []byte) bool {
	var asIntegers, asDecimals numtext.Line
	asIntegers.Scan(text, false)
	asDecimals.Scan(text, true)
	for _, n := range asIntegers.Numbers {
		if bytes.ContainsRune(n.Text(text), '.') {
			return false
		}
	}
	return len(asDecimals.Numbers) < len(asIntegers.Numbers) && !bytes.Contains(asDecimals.Skeleton, []byte{numtext.Hole, ',', numtext.Hole})
}
