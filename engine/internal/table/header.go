package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// heading is a line of text that may turn out to head a table.
type heading struct {
	text    []byte
	comment bool
}

// headings are the latest lines of text, the nearest last.
type headings []heading

// add keeps a few comments and a few other lines, since many of one may follow a header of the other.
func (h *headings) add(text []byte, comment bool) {
	const kept = 5
	// PLUMED and LAMMPS put a keyword before the names.
	for _, keyword := range []string{"FIELDS ", "ITEM: ATOMS ", "ITEM: "} {
		text = bytes.TrimPrefix(text, []byte(keyword))
	}
	var room []byte
	same := 0
	for i := len(*h) - 1; i >= 0; i-- {
		if (*h)[i].comment == comment {
			if same++; same == kept {
				room, *h = (*h)[i].text[:0], slices.Delete(*h, i, i+1)
			}
		}
	}
	*h = append(*h, heading{append(room, text...), comment})
}

// header is the names over a row.
type header struct {
	names []string
	// delimited says that the row's own delimiter parts them.
	delimited bool
}

// find picks the likeliest names for the cells of row.
func (h headings) find(row *cells) (best header) {
	top := -1 << 10
	for _, line := range h {
		found := line.cut(row)
		if found.names == nil {
			continue
		}
		score := 0
		if anyCounts(found.names) {
			score += 4
		}
		if found.delimited {
			score += 2
		}
		if line.comment {
			score--
		}
		if slices.Contains(found.names[1:], "") {
			score -= 3 // a title that a spreadsheet has padded
		}
		if areUnits(found.names) && best.names != nil {
			continue
		}
		if score >= top {
			best, top = found, score
		}
	}
	return best
}

// cut tries the ways of cutting a line into as many names as row has cells.
func (h heading) cut(row *cells) header {
	width, filled := len(row.all), len(row.all)
	for filled > 1 && len(row.all[filled-1].text) == 0 {
		filled--
	}
	ways := []func() [][]byte{
		func() [][]byte { return split(h.text, row.delimiter) },
		func() [][]byte { return split(h.text, '\t') },
		func() [][]byte { return withUnits(split(h.text, space)) },
		func() [][]byte { return wideApart(h.text) },
		func() [][]byte { return split(h.text, ',') },
	}
	for i, way := range ways {
		parts := way()
		for len(parts) > width && len(parts[len(parts)-1]) == 0 {
			parts = parts[:len(parts)-1]
		}
		if i == 0 && len(parts) == width-1 && filled == width && bytes.Count(h.text, []byte{'"'}) == 2*len(parts) && width > 2 {
			parts = slices.Insert(parts, 0, nil) // R has no heading over its row names
		}
		if len(parts) < filled || len(parts) > width || width == 1 && i > 0 {
			continue
		}
		if names := namesOf(parts); names != nil {
			return header{append(names, make([]string, width-len(names))...), i == 0}
		}
	}
	return header{}
}

// namesOf is nil unless parts can be names. Numbers can, but only after a step or a time.
func namesOf(parts [][]byte) []string {
	names, lettered := make([]string, len(parts)), false
	for i, part := range parts {
		names[i] = unnumbered(strings.TrimRight(string(part), ",;"), i+1)
		_, number := numtext.Parse(part, true)
		if number && (i == 0 || len(parts) < 3 || Counts(names[0]) == Nothing) || names[i] == "=" {
			return nil
		}
		lettered = lettered || len(Words(names[i])) > 0
	}
	if !lettered {
		return nil
	}
	return names
}

// unnumbered is a name without its column's number, as in "2:x" and "[2]=x".
func unnumbered(name string, number int) string {
	n := strconv.Itoa(number)
	for _, prefix := range []string{n + ":", "[" + n + "]="} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && strings.ContainsFunc(rest, unicode.IsLetter) {
			return rest
		}
	}
	return name
}

func isBracketed(name string) bool { return name != "" && strings.IndexByte("([{", name[0]) >= 0 }

// withUnits joins "time" and "(s)".
func withUnits(words [][]byte) (names [][]byte) {
	for _, word := range words {
		if n := len(names); n > 0 && isBracketed(string(word)) {
			names[n-1] = slices.Concat(names[n-1], []byte{' '}, word)
		} else {
			names = append(names, word)
		}
	}
	return names
}

// wideApart cuts at two spaces or more, for names that hold single ones.
func wideApart(line []byte) (names [][]byte) {
	for part := range bytes.SplitSeq(bytes.ReplaceAll(line, []byte{'\t'}, []byte("  ")), []byte("  ")) {
		if part = bytes.TrimSpace(part); len(part) > 0 {
			names = append(names, part)
		}
	}
	return names
}

func areUnits(names []string) bool {
	common := strings.Fields("- s ms ns ps fs h min m cm mm km nm kg g K J W N V A Pa Hz eV rad deg % sec days unit units")
	units := 0
	for _, name := range names {
		if name == "" || isBracketed(name) || strings.ContainsAny(name, "/^°") || slices.Contains(common, name) {
			units++
		}
	}
	return 2*units > len(names)
}
