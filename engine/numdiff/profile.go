package numdiff

import "github.com/ulpscope/ulpscope/engine/finding"

// profile is the error along the file, in stretches of 2^shift lines of a. They
// double in length as the file grows, so that their number stays bounded.
type profile struct {
	stretches [256]Stretch
	shift     uint
}

func (p *profile) add(rows []differingRow) {
	for i := range rows {
		row := &rows[i]
		line := row.line[sideA]
		for (line-1)>>p.shift >= int64(len(p.stretches)) {
			p.halve()
		}
		s := &p.stretches[(line-1)>>p.shift]
		if s.FirstLine == 0 || row.maxRel > float64(s.MaxRel) || row.maxAbs > float64(s.MaxAbs) {
			s.extend(&Stretch{FirstLine: line, MaxAbs: finding.Float(row.maxAbs), MaxRel: finding.Float(row.maxRel), WorstLine: line})
		}
		if s.LastLine = line; row.failing {
			s.Failing, s.FirstFailing, s.NonFinite = s.Failing+1, earliest(s.FirstFailing, line), s.NonFinite+int64(row.nonFinite)
		}
	}
}

func (p *profile) halve() {
	old := p.stretches
	clear(p.stretches[:])
	for i := range old {
		p.stretches[i/2].extend(&old[i])
	}
	p.shift++
}

// extend merges a later stretch into s. An empty one has FirstLine 0.
func (s *Stretch) extend(later *Stretch) {
	if s.FirstLine == 0 {
		*s = *later
		return
	}
	if later.MaxRel > s.MaxRel {
		s.MaxRel, s.WorstLine = later.MaxRel, later.WorstLine
	}
	if later.MaxAbs > s.MaxAbs {
		s.MaxAbs = later.MaxAbs
	}
	s.LastLine = max(s.LastLine, later.LastLine)
	s.Failing, s.FirstFailing = s.Failing+later.Failing, earliest(s.FirstFailing, later.FirstFailing)
	s.NonFinite += later.NonFinite
}

func (p *profile) firstFailing() (line int64) {
	for _, s := range p.stretches {
		line = earliest(line, s.FirstFailing)
	}
	return line
}

// figures lists the stretches with differences. Lines of b beyond the end of a count at its last line.
func (p *profile) figures(length int64) []Stretch {
	kept, last := []Stretch{}, max(1, length)
	for _, s := range p.stretches {
		if s.FirstLine > 0 {
			s.FirstLine, s.LastLine, s.WorstLine = min(s.FirstLine, last), min(s.LastLine, last), min(s.WorstLine, last)
			s.FirstFailing = min(s.FirstFailing, last)
			kept = append(kept, s)
		}
	}
	return kept
}
