// Package engine says how an analysis is run. The analyses themselves are its
// subpackages; none of them knows anything of terminals.
package engine

import (
	"context"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// RunFunc carries out a request. An error is trouble: there is no verdict.
type RunFunc func(ctx context.Context, request finding.Request, env Env) (*finding.Finding, error)

// Env is what a run gets besides its request. The zero value reads files from
// disk and reports nothing. The callbacks may be called from any goroutine,
// one at a time, and must return quickly.
type Env struct {
	// Inputs opens the request's inputs. The caller closes it, once it has
	// finished browsing and saving. Nil opens and closes a set for this run.
	Inputs *input.Set
	// Progress is told how far the run has come.
	Progress func(Progress)
	// Browse, if set, is handed the analysis's live row source as soon as there
	// is one. The source grows during the run. Inputs must have been made with Keep.
	Browse func(source any)
	// Console, if set, goes to the user's program, where the request is to run one.
	// Otherwise that program is kept off the terminal.
	Console *Console
}

// Console is a program's standard streams.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Progress counts the work dealt with. Total is 0 where it is unknown.
type Progress struct {
	Done, Total int64
	// Unit is a regular noun for what is counted, such as "iteration". Empty is bytes of input.
	Unit string
}
