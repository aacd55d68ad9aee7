package vectors

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// The symbols of files that have no verdict of their own.
const (
	notRunGlyph = "–"
	noFileGlyph = "·"
)

// glyph is the symbol and the pen that stand for some vectors.
func (p *pane) glyph(c testfloat.Counts) (string, styled.Pen) {
	switch {
	case c.Failed > c.Permitted:
		return theme.FailGlyph, p.pens.Fail
	case c.Failed > 0:
		return theme.ToleratedGlyph, p.pens.Tolerated
	case c.Cases == 0 && c.NotRun > 0:
		return notRunGlyph, p.pens.Muted
	case c.Cases == 0 || c.Disputed > 0:
		return theme.InconclusiveGlyph, p.pens.Tolerated
	default:
		return theme.PassGlyph, p.pens.Pass
	}
}

// unfinished is whether f may still be being checked, or was when the run stopped.
// Passing so far is no pass.
func (p *pane) unfinished(f *file) bool {
	return p.finding == nil && f.Failed == 0 && f == &p.files[len(p.files)-1]
}

func (p *pane) fileGlyph(f *file) styled.Line {
	if p.unfinished(f) {
		return styled.Text(p.pens.Muted, theme.Ellipsis)
	}
	glyph, pen := p.glyph(f.Counts)
	return styled.Text(pen, glyph)
}

// outcome says in a sentence or two how a file did.
func (p *pane) outcome(f *file) string {
	var text string
	switch cases := finding.Count(f.Cases); {
	case f.Cases == 0 && f.NotRun > 0:
		return sentence("Not run: " + f.NotRunReason)
	case p.unfinished(f):
		return cases + " checked so far."
	case f.Cases == 0:
		return "No vector was checked."
	case f.Failed == 0 && f.Cases == 1:
		text = "Its one vector passes."
	case f.Failed == 0:
		text = "All " + cases + " pass."
	case f.Cause == nil:
		text = finding.Count(f.Failed) + " of " + cases + " fail so far."
	case *f.Cause == testfloat.Unexplained:
		text = finding.Count(f.Failed) + " of " + cases + " fail, unexplained."
	default:
		text = finding.Count(f.Failed) + " of " + cases + " fail, explained by " + f.Explanation + "."
	}
	if f.Permitted > 0 {
		text += " Within " + p.rulesName() + ": " + finding.Count(f.Permitted) + "."
	}
	if !f.FlagsChecked {
		text += " Flags went unchecked."
	}
	if f.NotRun > 0 {
		text += sentence(" " + finding.Count(f.NotRun) + " more could not run: " + f.NotRunReason)
	}
	if f.Disputed > 0 {
		text += " The file's own result is wrong in " + finding.Plural(f.Disputed, "vector") + "."
	}
	return text
}

func (p *pane) rulesName() string {
	if p.figures.Rules == "" {
		return "the target's own rules"
	}
	return p.figures.Rules + "'s rules"
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

// findFile chooses the next file that is wanted, in the matrix's order.
func (p *pane) findFile(way int, wanted func(*file) bool) bool {
	order := p.inOrder()
	at, found := list.Find(len(order), slices.Index(order, p.chosen), way, func(i int) bool { return wanted(&p.files[order[i]]) })
	if found {
		p.choose(order[at])
	}
	return found
}

func (p *pane) nextFailingFile(way int) bool {
	return p.findFile(way, func(f *file) bool { return f.Failed > 0 })
}

func (p *pane) stepFile(way int) {
	if len(p.files) > 1 && !p.findFile(way, func(*file) bool { return true }) {
		p.notify("There is no further file that way.")
	}
}

// searchFiles goes round the end of the matrix if need be.
func (p *pane) searchFiles(way int, fresh bool) {
	order := p.inOrder()
	from := slices.Index(order, p.chosen)
	if !fresh {
		from += way
	}
	for steps := range order {
		index := order[(from+steps*way+2*len(order))%len(order)]
		f := &p.files[index]
		if slices.ContainsFunc([]string{f.Spec, f.Name, causeOf(f), f.Explanation}, p.search.Pattern.MatchString) {
			p.choose(index)
			return
		}
	}
	p.notify("No function, file or cause matches “" + p.search.Query() + "”.")
}

func causeOf(f *file) string {
	if f.Cause == nil {
		return ""
	}
	return *f.Cause
}
