package report

import (
	"bytes"
	_ "embed" // for the page and its style sheet
	"fmt"
	"html/template"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	// openExcerpts is how many further excerpts a reader sees without unfolding the rest.
	openExcerpts = 2
	// openProblems is how many of a finding's many children are listed without unfolding the rest.
	openProblems = 50
	// sideBySideColumns is the longest line that fits half the page.
	sideBySideColumns = 64
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

// pageTemplate is parsed on first use, so that other commands don't pay for it.
var pageTemplate = sync.OnceValues(func() (*template.Template, error) {
	return template.New("page").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(pageStyle) },
		"figure":     newFigure,
		"diagram":    newDiagram,
		"brood":      newBrood,
		"count":      finding.Count[int64],
		"plural":     func(n int, noun string) string { return finding.Plural(int64(n), noun) },
		"symbol":     statusSymbol,
		"lineNumber": lineNumber,
		"listed":     listed,
		"arrange":    arrange,
		"sideBySide": fitsSideBySide,
		"isContext":  excerptRow.isContext,
		"digits":     func(e excerpt) int { return gutterOf(e).numberWidth },
	}).Parse(pageSource)
})

func renderHTML(d *document) ([]byte, error) {
	out := bytes.NewBufferString(htmlStart)
	page, err := pageTemplate()
	if err == nil {
		err = page.Execute(out, d)
	}
	if err != nil {
		return nil, fmt.Errorf("making the HTML report: %w", err)
	}
	return out.Bytes(), nil
}

// listed puts the worst of a session's findings first. A finding's few children are steps, and keep their order.
func listed(sections []*section) []*section {
	if sections[0].Depth > 0 {
		return sections
	}
	return worstFirst(sections)
}

// brood sorts a finding's children by how the page shows them. A few are listed, and
// each is then shown in full. Of many, each is one line that unfolds, and the passes are folded away.
type brood struct {
	Few, Problems, MoreProblems, Passes []*section
}

func newBrood(s *section) brood {
	if len(s.Children) <= fewChildren {
		return brood{Few: s.Children}
	}
	sorted := worstFirst(s.Children)
	problems := len(sorted) - countPasses(sorted)
	open := min(problems, openProblems)
	return brood{Problems: sorted[:open], MoreProblems: sorted[open:problems], Passes: sorted[problems:]}
}

// arrangement sorts a section's excerpts by where the page puts them.
type arrangement struct {
	First, Open, Folded []excerpt
}

func arrange(s *section) arrangement {
	first, others := s.excerpts()
	open, folded := split(others, openExcerpts)
	return arrangement{first, open, folded}
}

// fitsSideBySide reports whether e quotes a and b, in lines short enough for
// two columns. Longer lines are easier to compare one above the other.
func fitsSideBySide(e excerpt) bool {
	var seen [2]bool
	for _, row := range e.Rows {
		for _, l := range row.Lines {
			if l.Input < 0 || l.Input > 1 || width(l.String()) > sideBySideColumns {
				return false
			}
			seen[l.Input] = true
		}
	}
	return seen[0] && seen[1]
}
