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
		"count":      finding.Count,
		"plural":     func(n int, noun string) string { return finding.Plural(int64(n), noun) },
		"symbol":     statusSymbol,
		"lineNumber": lineNumber,
		"worstFirst": worstFirst,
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
