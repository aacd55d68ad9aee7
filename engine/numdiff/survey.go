package numdiff

import (
	"bytes"
	"math"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/suggest"
)

// surveyor shows a survey every pair of a comparison.
type surveyor struct {
	suggest.Survey
	// byShape has the columns of the lines seen under the headings above.
	above   headings
	byShape map[string]*surveyedShape
	shape   []byte
	size    int
	// previous is the role of the first number of the last line.
	previous suggest.Role
	// extra is the first line that one side lacks.
	extra string
}

type surveyedShape struct {
	columns []*suggest.Column
	roles   []suggest.Role
}

func (s *surveyor) observe(v *blockView) {
	p := v.pair
	for row := range v.from(0) {
		p.scanRow(&row)
		switch {
		case row.op != align.Both:
			if s.extra == "" {
				text := bytes.TrimSpace(append(bytes.Clone(p.lines[sideA].Text), p.lines[sideB].Text...))
				s.extra = string(text[:min(len(text), quotedLineBytes)])
			}
		case !p.comparable():
			s.AddMismatch(row.line[sideA], withoutEnding(row.text[sideA]), withoutEnding(row.text[sideB]))
		case len(p.lines[sideA].Numbers) > 0:
			s.addNumbers(p, s.shapeOf(p, v.log.at(row.index, v.inherited)))
		}
	}
}

func (s *surveyor) shapeOf(p *linePair, above headings) *surveyedShape {
	const mostBytes = 4 << 20
	if s.byShape == nil || s.size > mostBytes || !s.above.equal(above) {
		s.above, s.byShape, s.size = above.clone(), map[string]*surveyedShape{}, 0
	}
	line := &p.lines[sideA]
	s.shape = append(appendShape(s.shape[:0], line), byte(s.previous))
	shape := s.byShape[string(s.shape)]
	if shape == nil {
		labels := labelsOf(line, above, 0, len(line.Numbers))
		shape = &surveyedShape{roles: suggest.Roles(line, labels, roleOfLabel, s.previous)}
		for _, label := range labels {
			shape.columns = append(shape.columns, s.Column(label))
		}
		s.byShape[string(s.shape)], s.size = shape, s.size+8*len(s.shape)+256
	}
	s.previous = shape.roles[0]
	return shape
}

func roleOfLabel(label string) suggest.Role {
	switch resourceIn(label) {
	case asideTimings:
		return suggest.Timing
	case asideMemory:
		return suggest.Memory
	}
	return suggest.Result
}

func (s *surveyor) addNumbers(p *linePair, shape *surveyedShape) {
	var a, b number
	quote := func() (suggest.Example, []byte) {
		return suggest.Example{Line: p.at[sideA], A: string(a.text()), B: string(b.text())}, p.raw[sideA]
	}
	for i, column := range shape.columns {
		a, b = p.number(sideA, i), p.number(sideB, i)
		pair := p.measure(a, b)
		s.Add(column, shape.roles[i], &pair, quote)
	}
}

func (r *rules) measure(a, b number) suggest.Pair {
	var j judgement
	r.judge(a, b, &j)
	inf := math.Inf(1)
	pair := suggest.Pair{Integers: a.Integer && b.Integer, ULPs64: inf, ULPs32: inf}
	switch {
	case j.failing && (j.outcome != finiteDifference || math.IsInf(j.Size, 0) || math.IsInf(j.Abs, 0)):
		pair.Abs, pair.Rel = inf, inf
		return pair
	case !j.failing && a.Finite():
		pair.Size = math.Abs(a.Approx())
		fallthrough
	case !j.failing:
		return pair
	}
	pair.Abs, pair.Rel, pair.Size, pair.LastDigits = j.Abs, j.Rel, j.Size, j.lastDigits
	pair.Higher, pair.Larger, pair.Crosses = b.Approx() > a.Approx(), math.Abs(b.Approx()) > math.Abs(a.Approx()), j.Rel >= 1
	in64, in32 := suggest.FewULPs(j.Rel)
	// Any seven digits could be a float32's, so it takes more to show that one was printed.
	const telling = 1e7
	if in64 {
		if ulps, ok := ulpsApart(a, b, ieee.F64); ok {
			pair.ULPs64 = float64(ulps)
		}
	} else if in32 && j.lastDigits > 1 && max(a.Digits, b.Digits) >= telling && a.couldBeFloat32() && b.couldBeFloat32() {
		if ulps, ok := ulpsApart(a, b, ieee.F32); ok {
			pair.ULPs32 = float64(ulps)
		}
	}
	return pair
}
