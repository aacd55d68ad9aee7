package vectors

import (
	"encoding/json"
	"slices"

	"github.com/ulpscope/ulpscope/engine/testfloat"
)

// state is what a session keeps of the pane.
type state struct {
	View view `json:"view"`
	File int  `json:"file"`
	// Line is the cursor's in the file, and Y its place on the screen.
	Line      int64 `json:"line,omitempty"`
	Y         int   `json:"y,omitempty"`
	Explained bool  `json:"explained,omitempty"`

	Failing          bool            `json:"failing,omitempty"`
	Breaching        bool            `json:"breaching,omitempty"`
	Class            testfloat.Class `json:"class,omitempty"`
	Cause            string          `json:"cause,omitempty"`
	FailingFunctions bool            `json:"failing_functions,omitempty"`
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	if p.opening {
		return nil
	}
	r, line := &p.rows, p.cursorLine()
	if r.restored != nil {
		line = r.line
	}
	encoded, _ := json.Marshal(state{ // it holds only strings, integers and booleans
		View: p.view, File: p.chosen, Line: line, Y: r.cursor.Index - r.cursor.Top, Explained: p.sheet.open,
		Failing: r.filter.Failing, Breaching: r.filter.Breaching, Class: r.filter.Class, Cause: r.filter.Cause,
		FailingFunctions: p.matrix.failingOnly,
	})
	return encoded
}

// restore ignores a state that doesn't suit the finding.
func (p *pane) restore(encoded json.RawMessage) {
	var s state
	if json.Unmarshal(encoded, &s) != nil || !slices.Contains(p.views(), s.View) || s.File < 0 || s.File >= len(p.files) {
		return
	}
	p.choose(s.File)
	p.setView(s.View)
	p.opening, p.sheet.open, p.matrix.failingOnly = false, s.Explained, s.FailingFunctions
	p.rows.line, p.rows.restored = min(max(s.Line, 0), lastLine), &s
	p.rows.filter = testfloat.Filter{}
	if s.Failing {
		p.rows.filter = testfloat.Filter{Failing: true, Breaching: s.Breaching, Class: s.Class, Cause: s.Cause}
	}
	p.forgetDrawings()
}
