package folders

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "diff-folders"

// Options are the settings of a comparison of folders. The zero value asks for equal values in every file.
type Options struct {
	// Options apply to each pair of files. Their Names are those of the folders.
	numdiff.Options
	// Raw, if it has a type, describes the files that are neither text nor .npy nor .npz.
	Raw arrays.Raw `json:"raw,omitzero"`
	// Include and Exclude are globs over the names below the folders. A file takes
	// part if it matches no Exclude, and some Include or there is none.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Shard is I/N, for the files whose place in order of name leaves I when divided by N, or auto under Slurm.
	Shard string `json:"shard,omitempty"`
}

// NewRequest checks options and builds the request to compare folder a, the baseline, with b.
func NewRequest(a, b string, options Options) (finding.Request, error) {
	var err error
	if options.Shard, err = shard.Resolve(options.Shard); err != nil {
		return finding.Request{}, err
	}
	if _, err := shard.Parse(options.Shard); err != nil {
		return finding.Request{}, err
	}
	if _, err := newFilter(options); err != nil {
		return finding.Request{}, err
	}
	if options.Rules != nil && options.Names == nil {
		options.Names = options.Rules.NamesOf(a, b)
	}
	request, err := arrays.NewRequest(a, b, arrays.Options{Options: options.Options, Raw: options.Raw})
	if err != nil {
		return finding.Request{}, err
	}
	const afterDiff = 2
	request.Kind, request.Command = Kind, slices.Insert(request.Command, afterDiff, options.flags()...)
	if request.Options, err = json.Marshal(options); err != nil {
		return finding.Request{}, fmt.Errorf("encoding the options: %w", err)
	}
	return request, nil
}

func (o Options) flags() []string {
	var words []string
	for _, pattern := range o.Include {
		words = append(words, "--include", pattern)
	}
	for _, pattern := range o.Exclude {
		words = append(words, "--exclude", pattern)
	}
	return command.WithFlags(words, "--shard", o.Shard)
}

// Takes reports whether a file would be compared, by its name below the folders, with slashes.
func (o Options) Takes(name string) bool {
	f, err := newFilter(o)
	return err == nil && f.Takes(name)
}

// Revise is request with the tolerances and rules of ofFile, a changed request for one of its files.
func Revise(request, ofFile finding.Request) (finding.Request, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return finding.Request{}, err
	}
	names := options.Names
	if options.Options, err = finding.OptionsOf[numdiff.Options](ofFile); err != nil {
		return finding.Request{}, err
	}
	options.Names, options.SharedRules = names, false
	return WithOptions(request, options)
}

// forFile are the options for one file. The rules' globs see its name below the folders, and below the rules file.
func (o Options) forFile(name string) numdiff.Options {
	own := o.Options
	own.Names, own.SharedRules = []string{name}, true
	for _, folder := range o.Names {
		own.Names = append(own.Names, path.Join(folder, name))
	}
	return own
}

// WithOptions is a request for the same folders as request.
func WithOptions(request finding.Request, options Options) (finding.Request, error) {
	if err := checkInputs(request); err != nil {
		return finding.Request{}, err
	}
	changed, err := NewRequest(request.Inputs[0], request.Inputs[1], options)
	changed.Dir = request.Dir
	return changed, err
}

func checkInputs(request finding.Request) error {
	if len(request.Inputs) != 2 || slices.Contains(request.Inputs, "") {
		return fmt.Errorf("diff compares two folders, not %q", request.Inputs)
	}
	return nil
}
