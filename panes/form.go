package panes

import (
	"context"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Form is how an analysis is set up and started from inside the workbench.
type Form struct {
	// Purpose is a sentence on what starting it does.
	Purpose string
	// Fields are filled in from an earlier request, which may be of any kind, or zero. It must not wait.
	Fields func(earlier finding.Request) []Field
	// Request checks the fields' values, in their order. It must not wait.
	Request func(values []string) (finding.Request, error)
}

// Field is one line of a [Form].
type Field struct {
	Label, Value string
	// Hint says what it takes.
	Hint string
	// File says that it names one, so that Tab completes it.
	File bool
	// Choices, if set, lists values to step through, given all the fields' values. It is called in the background.
	Choices func(ctx context.Context, values []string) []Choice
}

// Choice is a value that a [Field] offers, and what it means.
type Choice struct{ Value, Meaning string }
