package numtext

import "bytes"

// Hole stands for a number in a [Line]'s skeleton. No line holds it otherwise.
const Hole = '\n'

// Line is a scanned line. Scanning into it again reuses its memory.
type Line struct {
	Text    []byte
	Numbers []Number
	// Skeleton is the text with a Hole for each number, and with white space only
	// where it parts two words. Lines with equal skeletons differ in numbers at most.
	Skeleton []byte
	// Words counts the names in the text.
	Words int
	// padded is a copy of Text with room around it for wide loads.
	padded []byte
}

// Blank reports a line of white space.
func (l *Line) Blank() bool { return len(l.Skeleton) == 0 }

// SameText reports whether l and other differ at most in numbers and white space.
func (l *Line) SameText(other *Line) bool { return bytes.Equal(l.Skeleton, other.Skeleton) }

// Scan finds the numbers in text, which is one line. With comma, a comma
// between digits is a decimal mark.
func (l *Line) Scan(text []byte, comma bool) {
	l.Text, l.Numbers, l.Skeleton, l.Words = text, l.Numbers[:0], l.Skeleton[:0], 0
	l.padded = l.padded[:0]
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case isSpace(c):
			i++
		case isDigit(c) || isSign(c):
			if next := l.scanPlain(i, comma); next > i {
				i = next
			} else {
				i = l.scanNumber(i, comma)
			}
		default:
			i = l.scanOther(i, comma)
		}
	}
}

// scanNumber scans what may be a number at i, and returns where to go on.
func (l *Line) scanNumber(i int, comma bool) int {
	text := l.Text
	l.Numbers = append(l.Numbers, Number{})
	n := &l.Numbers[len(l.Numbers)-1]
	isDecimal := readDecimal(text, i, comma, n)
	if c := at(text, int(n.End)); isDecimal && (c <= ' ' || c == ',') {
		l.Skeleton = append(l.Skeleton, Hole)
		return int(n.End)
	}
	decimal := *n
	l.Numbers = l.Numbers[:len(l.Numbers)-1]

	var special Number
	_, first := signAt(text, i)
	switch {
	case readSpecial(text, i, &special):
		return l.addNumber(special)
	case isDecimal:
		if end := disguisedEnd(text, &decimal); end > 0 {
			return l.addName(i, timestampEnd(text, end))
		}
		return l.addNumber(decimal)
	case isDigit(at(text, first)):
		return l.addName(i, nameEnd(text, first))
	}
	return l.addText(i, max(first, i+1))
}

func (l *Line) scanOther(i int, comma bool) int {
	text := l.Text
	switch c := text[i]; {
	case isWordAt(text, i):
		return l.scanWord(i)
	case c == '.' && at(text, i-1) != '.':
		return l.scanNumber(i, comma)
	case c == '#' && isColourAt(text, i+1):
		return l.addName(i, nameEnd(text, i+1))
	case c < 0x80:
		l.Skeleton = append(l.Skeleton, c)
		return i + 1
	case hasPrefixAt(text, i, unicodeMinus), hasPrefixAt(text, i, infinitySign):
		return l.scanNumber(i, comma)
	case spaceWidth(text, i) > 0:
		return i + spaceWidth(text, i)
	}
	return l.addText(i, i+widthAmong(text, i, wideSymbols[:]))
}

func isColourAt(text []byte, i int) bool {
	end := skipWhile(text, i, isHex)
	return end == i+6 && at(text, end) != '.'
}

func (l *Line) scanWord(start int) int {
	text := l.Text
	if l.followsNumber(start) {
		// A unit ends at a sign: 5ms-3ms and 1+2i-3 hold further numbers.
		end := skipWord(text, start)
		if !isDigit(at(text, end+1)) {
			end = nameEnd(text, end)
		}
		return l.addName(start, end)
	}
	var special Number
	if readSpecial(text, start, &special) {
		return l.addNumber(special)
	}
	end := nameEnd(text, start)
	if isMonth(text[start:end]) {
		if dateEnd := spelledDateEnd(text, end); dateEnd > end {
			return l.addName(l.takeBackDay(start), dateEnd)
		}
	}
	return l.addName(start, labelledNameEnd(text, start, end))
}

func (l *Line) followsNumber(i int) bool {
	return len(l.Numbers) > 0 && int(l.Numbers[len(l.Numbers)-1].End) == i
}

// takeBackDay returns where the date with its month at i starts. In
// "18 Feb 2013" that is at what was just taken for a number.
func (l *Line) takeBackDay(month int) int {
	if !l.followsNumber(month-1) || l.Text[month-1] != ' ' {
		return month
	}
	day := l.Numbers[len(l.Numbers)-1]
	if !day.Integer || day.End-day.Start > 2 {
		return month
	}
	l.Numbers, l.Skeleton = l.Numbers[:len(l.Numbers)-1], l.Skeleton[:len(l.Skeleton)-1]
	return int(day.Start)
}

func (l *Line) addNumber(n Number) int {
	l.Numbers, l.Skeleton = append(l.Numbers, n), append(l.Skeleton, Hole)
	return int(n.End)
}

func (l *Line) addName(start, end int) int {
	l.Words++
	return l.addText(start, end)
}

// addText copies Text[start:end] to the skeleton and returns end.
func (l *Line) addText(start, end int) int {
	for i := start; i < end; {
		piece := skipWhile(l.Text[:end], i, func(c byte) bool { return !isSpace(c) })
		if piece > i && isWordAt(l.Text, i) && isWordAt(l.Skeleton, len(l.Skeleton)-1) {
			l.Skeleton = append(l.Skeleton, ' ')
		}
		l.Skeleton = append(l.Skeleton, l.Text[i:piece]...)
		i = piece + 1
	}
	return end
}

// Parse reads text that is one number and nothing else.
func Parse(text []byte, comma bool) (Number, bool) {
	var n Number
	found := readSpecial(text, 0, &n) || readDecimal(text, 0, comma, &n)
	return n, found && int(n.End) == len(text)
}

// PlainBytes are all that a line of plain numbers is made of.
const PlainBytes = "0123456789+-.eEdD,; \t\r\n"

// IsBlank reports whether text is all white space, without scanning the rest.
func IsBlank(text []byte) bool {
	for i := 0; i < len(text); {
		width := spaceWidth(text, i)
		if width == 0 {
			return false
		}
		i += width
	}
	return true
}
