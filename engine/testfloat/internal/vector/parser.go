package vector

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// Parser reads blocks of lines. Runs of lines exactly as TestFloat writes them
// are decoded a column at a time; the others go through [Layout.Parse].
// The zero value is ready for use.
type Parser struct {
	// Vectors and Lines are what the latest Parse read: each vector, and the
	// number of lines before it in the block. The next Parse reuses them.
	Vectors []Vector
	Lines   []int32

	layout Layout
	// plans are for lines that end in LF, and in CRLF.
	plans [2]plan
}

// LineError is a malformed line.
type LineError struct {
	// Line counts the lines before it in the block.
	Line int
	Text []byte
	Err  error
}

func (e *LineError) Error() string { return e.Err.Error() }

// run is how many lines are decoded together, and so stay in the first-level cache.
const run = 128

// Parse reads whole lines; the last may lack its newline. Its error is a [*LineError].
func (p *Parser) Parse(layout Layout, text []byte) error {
	if layout != p.layout || p.plans[0].stride == 0 {
		p.layout, p.plans = layout, [2]plan{newPlan(layout, "\n"), newPlan(layout, "\r\n")}
		// A plan writes only the words that its layout has.
		clear(p.Vectors[:cap(p.Vectors)])
	}
	p.Vectors, p.Lines = p.Vectors[:0], p.Lines[:0]
	for line := 0; len(text) > 0; {
		count, length := p.decodeRun(text, line)
		if count > 0 {
			line, text = line+count, text[length:]
			continue
		}
		for end := line + run; line < end && len(text) > 0; line++ {
			var one []byte
			if one, text = lines.Cut(text); IsBlank(one) {
				continue
			}
			p.Vectors, p.Lines = append(p.Vectors, Vector{}), append(p.Lines, int32(line))
			if err := layout.Parse(one, &p.Vectors[len(p.Vectors)-1]); err != nil {
				return &LineError{Line: line, Text: one, Err: err}
			}
		}
	}
	return nil
}

// decodeRun reads the next lines if all of them are plain, and otherwise none.
func (p *Parser) decodeRun(text []byte, line int) (count, length int) {
	plan := &p.plans[0]
	if len(text) >= plan.stride && text[plan.stride-1] == '\r' {
		plan = &p.plans[1]
	}
	count = min(run, (len(text)-overread)/plan.stride) &^ 1
	if count <= 0 || text[count*plan.stride-1] != '\n' {
		return 0, 0
	}
	before := len(p.Vectors)
	p.Vectors = slices.Grow(p.Vectors, count)
	for i := range plan.columns {
		if !plan.columns[i].decode(text, plan.stride, p.Vectors[before:before+count]) {
			return 0, 0
		}
	}
	p.Vectors, p.Lines = p.Vectors[:before+count], slices.Grow(p.Lines, count)[:before+count]
	for i, numbers := 0, p.Lines[before:]; i < len(numbers); i++ {
		numbers[i] = int32(line + i)
	}
	return count, count * plan.stride
}
