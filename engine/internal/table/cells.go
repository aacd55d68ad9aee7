package table

import (
	"bytes"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// space as a delimiter is any run of white space.
const space = ' '

type cellKind uint8

const (
	emptyCell cellKind = iota
	numberCell
	textCell
)

type cell struct {
	kind   cellKind
	text   []byte
	number numtext.Number
}

// cells is a line cut at its delimiter.
type cells struct {
	all       []cell
	delimiter byte
	// comma says that a comma is the decimal mark.
	comma          bool
	numbers, texts int
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func isDigit(c byte) bool { return c-'0' < 10 }

// split cuts line at a delimiter, except inside quotes, and trims the parts.
func split(line []byte, delimiter byte) [][]byte {
	var parts [][]byte
	start, quoted := 0, false
	for i := 0; i <= len(line); i++ {
		if i < len(line) {
			c := line[i]
			if quoted = quoted != (c == '"'); quoted || c != delimiter && (delimiter != space || !isBlank(c)) {
				continue
			}
		}
		if part := bytes.TrimSpace(line[start:i]); len(part) > 0 || delimiter != space {
			parts = append(parts, bytes.TrimSpace(bytes.Trim(part, `"'`)))
		}
		start = i + 1
	}
	return parts
}

// delimiterOf tells what parts the cells of a line.
func delimiterOf(line []byte) byte {
	for _, delimiter := range []byte{';', '|', ','} {
		if bytes.IndexByte(line, delimiter) < 0 || len(split(line, delimiter)) < 2 {
			continue
		}
		// In "0 1,5 2,25" the commas are decimal marks.
		if words := split(line, space); delimiter == ',' && len(words) > 1 && !slices.ContainsFunc(words, isNoCommaNumber) {
			break
		}
		return delimiter
	}
	return space
}

func isNoCommaNumber(word []byte) bool {
	_, ok := numtext.Parse(ungrouped(word, ','), true)
	_, point := numtext.Parse(ungrouped(word, '.'), false)
	return bytes.IndexByte(word, ',') >= 0 && (!ok && !point || word[0] == ',' || word[len(word)-1] == ',')
}

// read cuts line into cells. With comma, earlier rows had decimal commas.
func (c *cells) read(line []byte, delimiter byte, comma bool) {
	parts := split(line, delimiter)
	*c = cells{all: c.all[:0], delimiter: delimiter, comma: comma || hasDecimalComma(parts)}
	for _, text := range parts {
		c.add(text)
	}
}

// hasDecimalComma reports a comma that can't be grouping thousands, or any where no cell has a point.
func hasDecimalComma(parts [][]byte) bool {
	commas, points := false, false
	for _, part := range parts {
		if bytes.IndexByte(part, ',') < 0 {
			_, number := numtext.Parse(part, false)
			points = points || number && bytes.IndexByte(part, '.') >= 0
			continue
		}
		_, asComma := numtext.Parse(ungrouped(part, ','), true)
		_, asPoint := numtext.Parse(ungrouped(part, '.'), false)
		if asComma && !asPoint {
			return true
		}
		commas, points = commas || asComma, points || asPoint && !asComma
	}
	return commas && !points
}

func (c *cells) add(text []byte) {
	mark := byte('.')
	if c.comma {
		mark = ','
	}
	next := cell{kind: numberCell, text: ungrouped(text, mark)}
	var ok bool
	if next.number, ok = numtext.Parse(next.text, c.comma); !ok {
		switch string(bytes.ToLower(text[:min(len(text), 8)])) {
		case "", "na", "n/a", "#n/a", "-", "--", "---", "null", "none":
			next.kind = emptyCell
		case "true":
			next.number = numtext.Number{Digits: 1, Integer: true}
		case "false":
			next.number = numtext.Number{Integer: true}
		default:
			next.kind = textCell
		}
	}
	// Fortran fills a field with stars when its value doesn't fit.
	if next.kind == textCell && c.numbers > 0 && len(text) > 2 && len(bytes.Trim(text, "*")) == 0 {
		next.kind, next.number = numberCell, numtext.Number{Kind: numtext.NaN}
	}
	switch next.kind {
	case numberCell:
		c.numbers++
	case textCell:
		c.texts++
	}
	c.all = append(c.all, next)
}

// ungrouped is a number without its thousands separators, given its decimal mark. Other text is left alone.
func ungrouped(text []byte, mark byte) []byte {
	i := 0
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		i++
	}
	first := i
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	if i == first || i > first+3 || text[first] == '0' {
		return text
	}
	plain := text[:i:i]
	for {
		rest := text[i:]
		for _, separator := range []string{string('.' + ',' - mark), "'", " ", "\u00a0", "\u202f", "’"} {
			if after, ok := bytes.CutPrefix(text[i:], []byte(separator)); ok {
				rest = after
			}
		}
		if len(rest) == len(text)-i || len(rest) < 3 || !isDigit(rest[0]) || !isDigit(rest[1]) || !isDigit(rest[2]) {
			break
		}
		plain, i = append(plain, rest[:3]...), len(text)-len(rest)+3
	}
	if len(plain) == i || i < len(text) && text[i] != mark {
		return text
	}
	return append(plain, text[i:]...)
}

// separate reads numbers that run together in fixed-width fields, as in 10.25-120.50.
func (c *cells) separate(scanned *numtext.Line) {
	*c = cells{all: c.all[:0], delimiter: space, numbers: len(scanned.Numbers)}
	for _, n := range scanned.Numbers {
		c.all = append(c.all, cell{numberCell, scanned.Text, n})
	}
}

// labelled reports cells such as "x = 1.5", or several such as "CFL 0.02".
func (c *cells) labelled() bool {
	count := 0
	for _, cell := range c.all {
		if cell.kind != textCell {
			continue
		}
		_, ends := numtext.Parse(cell.text[bytes.LastIndexAny(cell.text, " =")+1:], false)
		if ends {
			count++
		}
		if count > 1 || bytes.IndexByte(cell.text, '=') >= 0 || ends && bytes.Contains(cell.text, []byte(": ")) {
			return true
		}
	}
	return false
}

// uncoloured is line without a terminal's colour codes.
func uncoloured(line []byte) []byte {
	before, code, found := bytes.Cut(line, []byte("\x1b["))
	if !found {
		return line
	}
	var plain []byte
	for found {
		rest := bytes.TrimLeft(code, "0123456789;")
		plain = append(plain, before...)
		before, code, found = bytes.Cut(rest[min(1, len(rest)):], []byte("\x1b["))
	}
	return append(plain, before...)
}
