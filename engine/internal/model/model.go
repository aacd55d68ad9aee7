// Package model takes a Stan program from a request's inputs to a backend that runs it.
package model

import (
	"context"
	"fmt"
	"io"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/stan"
)

// maxSource bounds what is held of an input that may never end.
const maxSource = 1 << 30

// Files names a model's inputs. Only Program is needed.
type Files struct {
	Program, Data, Init string
}

// Names lists the files that there are, as a request's inputs.
func (f Files) Names() []string {
	names := []string{f.Program}
	for _, name := range []string{f.Data, f.Init} {
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Loaded is a compiled model and what it was made from.
type Loaded struct {
	*stan.Model
	// Init is the zero value if there is no file of initial values.
	Init   stan.Source
	Inputs []finding.Input
}

// Load reads and compiles a request's model. The request's inputs say where the
// files are; hasData and hasInit say which there are. With nil inputs, it opens its own.
func Load(ctx context.Context, request finding.Request, inputs *input.Set, hasData, hasInit bool) (*Loaded, error) {
	var program, data stan.Source
	var loaded Loaded
	sources := []*stan.Source{&program}
	if hasData {
		sources = append(sources, &data)
	}
	if hasInit {
		sources = append(sources, &loaded.Init)
	}
	if len(request.Inputs) != len(sources) {
		return nil, fmt.Errorf("the request has %s, and its options call for %d", finding.Plural(int64(len(request.Inputs)), "input"), len(sources))
	}
	if inputs == nil {
		inputs = input.NewSet(input.Options{Dir: request.Dir})
		defer inputs.Close() //nolint:errcheck // they were only read
	}
	files, err := inputs.OpenAll(ctx, request.Inputs...)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if *sources[i], err = read(ctx, file); err != nil {
			return nil, err
		}
		loaded.Inputs = append(loaded.Inputs, file.Info())
	}
	loaded.Model, err = stan.Compile(ctx, program, data)
	return &loaded, err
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
	content, err := io.ReadAll(io.LimitReader(text, maxSource+1))
	if len(content) > maxSource {
		err = fmt.Errorf("%s: is over %d GB, which is too large for a model or its data", name, maxSource>>30)
	}
	return stan.Source{Name: name, Text: string(content)}, err
}
