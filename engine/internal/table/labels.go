package table

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// shape is the lines of a log that differ only in their numbers, such as "3 KSP Residual norm 1.2e-3".
type shape struct {
	part
	id int32
	// lead is the text before the first label, which tells alike labels of several lines apart.
	lead string
}

// shapeFor scans a line that is no row, and finds or starts its shape. It is nil if there is no number.
func (s *scanner) shapeFor(line []byte) *shape {
	const longest = 64 << 10
	if len(line) > longest {
		return nil
	}
	s.scanLabelled(line)
	if len(s.scanned.Numbers) == 0 {
		return nil
	}
	known := s.shapes[string(s.scanned.Skeleton)]
	if known != nil || s.room <= 0 {
		return known
	}
	columns, lead := s.labels()
	known = &shape{id: int32(len(s.shapeList)), lead: lead}
	known.part = newPart(string(s.scanned.Skeleton), columns, s.line)
	s.room -= len(columns) + len(line)/32
	s.shapes[known.key], s.shapeList = known, append(s.shapeList, known)
	return known
}

// scanLabelled scans a line without the time stamp that a logger has put before it, which would give every line a shape of its own.
func (s *scanner) scanLabelled(line []byte) {
	rest := bytes.TrimLeft(line, " [")
	for {
		word, after, _ := bytes.Cut(rest, []byte{' '})
		if len(word) < len("0:00:00") || !isDigit(word[0]) || len(bytes.Trim(word, "0123456789-/:.,+TZ]")) > 0 {
			break
		}
		if rest = after; bytes.Count(word, []byte{':'}) >= 2 {
			line = rest
			break
		}
	}
	s.scanned.Scan(line, hasOnlyCommas(line))
}

// hasOnlyCommas reports a line such as "t = 0,5  x = 1,25", whose commas are decimal marks.
func hasOnlyCommas(line []byte) bool {
	if bytes.IndexByte(line, '.') >= 0 || bytes.ContainsAny(line, "([") {
		return false
	}
	for i := 1; i+1 < len(line); i++ {
		if line[i] == ',' && isDigit(line[i-1]) && isDigit(line[i+1]) {
			return true
		}
	}
	return false
}

// labels names each number of s.scanned by the text before it, or else by a heading.
func (s *scanner) labels() (columns []Column, lead string) {
	text, numbers := s.scanned.Text, s.scanned.Numbers
	headings, fit := s.headingsOver(text)
	end, label := 0, ""
	for i, n := range numbers {
		before := string(text[end:n.Start])
		end = int(n.End)
		cut := strings.LastIndexAny(before, ",;|") + 1
		if i == 0 {
			lead = trimLabel(before[:cut])
		}
		if i > 0 && cut == 0 {
			before = strings.TrimPrefix(strings.TrimLeft(before, " "), durationUnit([]byte(before)))
		}
		name := strings.TrimPrefix(trimLabel(before[cut:]), "At ")
		if unit, rest, ok := strings.Cut(name, " "); ok && i > 0 && cut == 0 && len(unit) > 0 && areUnits([]string{unit}) && trimLabel(rest) != "" {
			name = trimLabel(rest) // the unit of the number before
		}
		heading := ""
		if field := bytes.Count(text[:n.Start], []byte{','}); field < len(headings) && (fit || Counts(headings[field]) != Nothing) {
			heading = headings[field]
		}
		if isDuration(name, text[end:]) {
			heading = "elapsed"
		}
		switch {
		case name != "":
			label = name
			columns = append(columns, Column{Name: name, Title: heading})
		case i > 0 && durationUnit(text[end:]) != "":
			columns = append(columns, Column{Name: "elapsed (" + durationUnit(text[end:]) + ")"})
		case label != "":
			columns = append(columns, Column{Name: label})
		case heading == "" && i == 0 && n.Integer && len(numbers) > 1 && !bytes.HasPrefix(bytes.TrimSpace(text[end:]), []byte{'='}):
			columns = append(columns, Column{Name: "iteration"})
		default:
			columns = append(columns, Column{Name: heading})
		}
	}
	return columns, lead
}

// isDuration reports a number between words such as "finished in" and "seconds".
func isDuration(label string, after []byte) bool {
	if !strings.HasSuffix(label, " in") {
		return false
	}
	words := Words(string(after[:min(len(after), 16)]))
	return len(words) > 0 && slices.Contains([]string{"s", "ms", "sec", "secs", "seconds"}, words[0])
}

// durationUnit is the unit at the start of text, if it is one in which a progress report gives its pace.
func durationUnit(text []byte) string {
	word := bytes.TrimLeft(text, " ")
	glued := len(word) == len(text)
	if i := bytes.IndexAny(word, " ,;])"); i >= 0 {
		word = word[:i]
	}
	switch unit := string(word); unit {
	case "s", "ms":
		if glued {
			return unit
		}
	case "it/s", "s/it", "s/step", "ms/step", "us/step", "s/epoch", "ms/epoch", "steps/s":
		return unit
	}
	return ""
}

func trimLabel(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '|' && r != '(' && r != '[' })
	if strings.IndexFunc(text, unicode.IsLetter) < 0 {
		return ""
	}
	if strings.Count(text, "(")+strings.Count(text, "[") != strings.Count(text, ")")+strings.Count(text, "]") {
		text = strings.Trim(text, "()[] ")
	}
	return strings.TrimRight(text, ` =:-#>,;"'`)
}

// headingsOver finds a header with commas that starts with a step or a time, and says if it has as many fields as line.
func (s *scanner) headingsOver(line []byte) (names []string, fit bool) {
	for _, h := range slices.Backward(s.headings) {
		if names := namesOf(split(h.text, ',')); len(names) > 1 && Counts(names[0]) != Nothing {
			return names, len(names) == bytes.Count(line, []byte{','})+1
		}
	}
	return nil, false
}

// blocks groups the shapes that recur together: each group's first starts a record, and the others follow it once.
func (s *scanner) blocks() (groups [][]*shape) {
	places := make([][]int, len(s.shapeList))
	for at, id := range s.sequence {
		places[id] = append(places[id], at)
	}
	const most = 500 // since each is tried with each
	recurring := slices.DeleteFunc(slices.Clone(s.shapeList), func(sh *shape) bool { return sh.rows < 2 })
	slices.SortStableFunc(recurring, func(x, y *shape) int { return int(y.rows - x.rows) })
	recurring = recurring[:min(len(recurring), most)]
	slices.SortFunc(recurring, func(x, y *shape) int { return int(x.id - y.id) })
	taken := make([]bool, len(s.shapeList))
	for i, leader := range recurring {
		if taken[leader.id] {
			continue
		}
		group := []*shape{leader}
		for _, other := range recurring[i+1:] {
			if !taken[other.id] && follows(places[other.id], places[leader.id]) {
				group, taken[other.id] = append(group, other), true
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// follows reports that a line comes at most once after each of the leader's, and after nearly all.
func follows(places, leaders []int) bool {
	if len(places) < 2 || len(places) > len(leaders) || len(leaders)-len(places) > max(1, len(leaders)/5) {
		return false
	}
	next := 0
	for _, at := range places {
		passed := next
		for next < len(leaders) && leaders[next] < at {
			next++
		}
		if next == passed {
			return false
		}
	}
	return true
}

// blockColumns joins the columns of a block's lines.
func blockColumns(block []*shape) (columns []Column) {
	uses := map[string]int{}
	for _, sh := range block {
		for _, c := range sh.columns {
			uses[c.Name]++
		}
	}
	for _, sh := range block {
		for _, c := range sh.columns {
			if c.Unnamed {
				c.Name = ""
			} else if uses[c.Name] > 1 && sh.lead != "" {
				c.Name = sh.lead + " " + c.Name
			}
			columns = append(columns, c)
		}
	}
	return distinct(columns)
}
