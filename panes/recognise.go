package panes

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

const (
	// headSize is the most that a [Sample] holds.
	headSize = 64 << 10
	// pairedStreamHead is what any reader waits for, so that a pipe which is still being fed is shown no later.
	pairedStreamHead = 4 << 10
	// mostSampled is how many of a folder's files are looked at.
	mostSampled = 32
)

// Sample is the start of one input's text or array file, from which its kind is told.
type Sample struct {
	Name string
	Head []byte
	// Folder says that the input is one. Files then has the first few that lie directly in it, hidden ones aside.
	Folder bool
	Files  []Sample
}

// UnrecognisedError is the error for inputs that no analysis takes.
type UnrecognisedError struct{ Names []string }

func (e UnrecognisedError) Error() string {
	if len(e.Names) == 1 {
		return fmt.Sprintf("can't tell what to do with %s alone; name a second input to compare it with", e.Names[0])
	}
	return fmt.Sprintf("can't tell what to do with %s; name two to compare, or vectors, NaN logs or draws, all of one kind", strings.Join(e.Names, ", "))
}

// Recognise builds the request for inputs that were named with no command. It
// opens them in inputs, and uses up nothing of a pipe or a remote file.
func Recognise(ctx context.Context, analyses []Analysis, inputs *input.Set, names []string) (finding.Request, error) {
	samples, err := sampleAll(ctx, inputs, names)
	if err != nil {
		return finding.Request{}, err
	}
	for _, analysis := range analyses {
		if analysis.Recognise == nil {
			continue
		}
		if request, ok := analysis.Recognise(samples); ok {
			return request, nil
		}
	}
	return finding.Request{}, UnrecognisedError{names}
}

func sampleAll(ctx context.Context, inputs *input.Set, names []string) ([]Sample, error) {
	samples := make([]Sample, len(names))
	var fileNames []string
	for i, name := range names {
		info, err := os.Stat(name)
		if samples[i] = (Sample{Name: name, Folder: name != "-" && err == nil && info.IsDir()}); !samples[i].Folder {
			fileNames = append(fileNames, name)
		}
	}
	files, err := inputs.OpenAll(ctx, fileNames...)
	if err != nil {
		return nil, err
	}
	streamHead := headSize
	if len(names) > 1 {
		streamHead = pairedStreamHead
	}
	for i := range samples {
		if samples[i].Folder {
			samples[i].Files = sampleFolder(ctx, names[i])
			continue
		}
		if samples[i].Head, err = headOf(ctx, files[0], streamHead); err != nil {
			return nil, err
		}
		files = files[1:]
	}
	return samples, ctx.Err()
}

// sampleFolder leaves what can't be read for the analysis to report.
func sampleFolder(ctx context.Context, folder string) (samples []Sample) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // it was only read
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		sample := Sample{Name: filepath.Join(folder, entry.Name())}
		if info, err := os.Stat(sample.Name); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if file, err := inputs.Open(ctx, sample.Name); err == nil {
			sample.Head, _ = headOf(ctx, file, 0)
		}
		if samples = append(samples, sample); len(samples) == mostSampled {
			break
		}
	}
	return samples
}

func headOf(ctx context.Context, file *input.File, streamHead int) ([]byte, error) {
	if file.Info().Origin != finding.LocalFile {
		_, head := file.Peek(ctx, streamHead)
		return head, nil
	}
	if arrays.Holds(ctx, file) {
		_, head := file.Peek(ctx, headSize)
		return head, nil
	}
	text, err := file.Text(ctx)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(text, headSize))
}
