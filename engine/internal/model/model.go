// Package model takes a Stan program from a request's inputs to a backend that runs it.
package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/internal/stan"
	"github.com/ulpscope/ulpscope/engine/memory"
)

// maxSource bounds what is held of an input that may never end.
const maxSource = 1 << 30

// The roles of a request's inputs.
const (
	programRole = "Model"
	dataRole    = "Data"
	initRole    = "Start"
)

// Files names a model's inputs. Only Program is needed.
type Files struct {
	Program, Data, Init string
}

// Request starts a request that has the files as its inputs.
func (f Files) Request(kind string) finding.Request {
	r := finding.Request{Kind: kind, Inputs: []string{f.Program}, Roles: []string{programRole}}
	if f.Data != "" {
		r.Inputs, r.Roles = append(r.Inputs, f.Data), append(r.Roles, dataRole)
	}
	if f.Init != "" {
		r.Inputs, r.Roles = append(r.Inputs, f.Init), append(r.Roles, initRole)
	}
	return r
}

// Loaded is a compiled model and what it was made from.
type Loaded struct {
	*stan.Model
	// Init is the zero value if there is no file of initial values.
	Init   stan.Source
	Inputs []finding.Input

	initMu sync.Mutex
}

// Load reads and compiles the model of a request from [Files.Request]. With nil inputs, it opens its own.
func Load(ctx context.Context, request finding.Request, inputs *input.Set) (*Loaded, error) {
	if len(request.Roles) != len(request.Inputs) || slices.Index(request.Roles, programRole) != 0 {
		return nil, errors.New("the request doesn't say which of its inputs is the model")
	}
	if inputs == nil {
		inputs = input.NewSet(input.Options{Dir: request.Dir})
		defer inputs.Close() //nolint:errcheck // they were only read
	}
	files, err := inputs.OpenAll(ctx, request.Inputs...)
	if err != nil {
		return nil, err
	}
	var loaded Loaded
	sources := map[string]stan.Source{}
	for i, file := range files {
		if !slices.Contains([]string{programRole, dataRole, initRole}, request.Roles[i]) {
			continue // the analysis reads it
		}
		if sources[request.Roles[i]], err = read(ctx, file); err != nil {
			return nil, err
		}
		loaded.Inputs = append(loaded.Inputs, file.Info())
	}
	loaded.Init = sources[initRole]
	if loaded.Model, err = stan.Compile(ctx, sources[programRole], sources[dataRole]); err != nil {
		return nil, err
	}
	// Scheduling and evaluating take tables as long as the graph, and can't be stopped once they have begun.
	// Each operation in the text has an instruction of its own, which counts in a generated model.
	const nodeBytes, textBytes = 40, 400
	if err := memory.Afford(ctx, nodeBytes*int64(loaded.Graph.Len())+textBytes*int64(len(loaded.Source.Text))); err != nil {
		return nil, fmt.Errorf("%s: %w", loaded.Source.Name, err)
	}
	if slices.Contains(request.Roles, initRole) {
		notices, err := loaded.CheckInit(loaded.Init)
		if err != nil {
			return nil, err
		}
		loaded.Notices = append(loaded.Notices, notices...)
	}
	return &loaded, nil
}

// Initialise overwrites the elements of point that the file of initial values gives, and counts them. It is safe for goroutines.
func (l *Loaded) Initialise(ctx context.Context, point []float64) (given int, err error) {
	l.initMu.Lock()
	defer l.initMu.Unlock()
	if given, err = l.Unconstrain(ctx, l.Init, point); err != nil {
		return 0, initError{err}
	}
	return given, nil
}

// initError is a fault in the file of initial values, and not in the chain that met it first.
type initError struct{ error }

func (e initError) Unwrap() error { return e.error }

// ExplainStart adds the place in the program and some advice to a [nuts.StartError]. It leaves other errors alone.
func (l *Loaded) ExplainStart(ctx context.Context, err error, advice string) error {
	if fault, found := errors.AsType[initError](err); found {
		return fault.error
	}
	noStart, found := errors.AsType[*nuts.StartError](err)
	if !found {
		return err
	}
	if place := l.Explain(ctx, noStart.Point); place != "" {
		return fmt.Errorf("%w\n%s\nCorrect that, or %s", noStart, place, advice)
	}
	return fmt.Errorf("%w; check that each parameter's bounds match its distribution, or %s", noStart, advice)
}

func read(ctx context.Context, file *input.File) (stan.Source, error) {
	name := file.Info().Name
	if name == "-" {
		name = "standard input"
	}
	text, err := file.Text(ctx)
	if err != nil {
		return stan.Source{}, err
	}
	content, err := memory.ReadAll(ctx, io.LimitReader(text, maxSource+1))
	if errors.Is(err, memory.ErrExceeded) {
		err = fmt.Errorf("%s: %w", name, err)
	} else if len(content) > maxSource {
		err = fmt.Errorf("%s: is over %d GB, which is too large for a model or its data", name, maxSource>>30)
	}
	return stan.Source{Name: name, Text: content}, err
}
