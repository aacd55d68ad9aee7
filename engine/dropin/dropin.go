// Package dropin stands in for numdiff 5.9: its command line, its rules for
// fields and numbers, its report and its exit statuses.
//
// Scripts depend on all of those, so it makes no finding and shares no rules with ulpscope's own diff.
package dropin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// numdiff's exit statuses.
const (
	statusEqual     = 0
	statusDifferent = 1
	statusTrouble   = 255
)

// Main carries out a numdiff command line, given without the program's name.
// It returns the exit status: 0 for equal files, 1 for different ones and 255 for trouble.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	o, err := options.Parse(args)
	if err != nil {
		complain(stderr, fmt.Errorf("%w (see --help)", err))
		return statusTrouble
	}
	c := command{Options: o, stdin: stdin, out: stdout, warnings: stderr}
	status, err := c.run(ctx)
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = context.Cause(ctx)
	}
	if err != nil {
		status = statusTrouble
		complain(c.warnings, err)
	}
	for _, file := range c.created {
		if err := file.Close(); err != nil {
			status = statusTrouble
			complain(stderr, err)
		}
	}
	return status
}

func complain(w io.Writer, err error) {
	_, _ = fmt.Fprintln(w, "numdiff:", finding.Visible(err.Error())) // there is nowhere else to tell
}

// command is one invocation.
type command struct {
	*options.Options
	stdin         io.Reader
	out, warnings io.Writer
	created       []*os.File
}

func (c *command) run(ctx context.Context) (int, error) {
	switch {
	case c.Help:
		return statusEqual, write(c.out, []byte(options.Help()))
	case c.Version:
		return statusEqual, write(c.out, []byte("numdiff 5.9.0 (ulpscope's stand-in)\n"))
	}
	if err := c.redirect(&c.warnings, c.Warnings); err != nil {
		return 0, err
	}
	if err := c.redirect(&c.out, c.Output); err != nil {
		return 0, err
	}
	inputs := input.NewSet(input.Options{Stdin: c.stdin})
	defer inputs.Close() //nolint:errcheck // they are only read
	feeds, err := c.open(ctx, inputs)
	if err != nil {
		return 0, err
	}
	inStep := &lockstep{feeds: feeds}
	var blocks source = inStep
	if c.Aligns() {
		blocks = newAligner(c.Options, feeds)
	}
	total, err := compareAll(ctx, c.Options, blocks, c.out)
	if err != nil {
		return 0, err
	}
	if line := inStep.extraLine; line > 0 {
		_, _ = io.WriteString(c.warnings, earlyEnd(c.Files[1-inStep.longer].Name, c.Files[inStep.longer].Name, line))
	}
	status := statusEqual
	if total.differs {
		status = statusDifferent
	}
	return status, write(c.out, summary(c.Options, total))
}

// open reads the inputs' bytes as they are, since numdiff's verdicts count a byte-order mark or a CR.
func (c *command) open(ctx context.Context, inputs *input.Set) (feeds [2]*lines.Feed, err error) {
	if _, err := inputs.OpenAll(ctx, c.Files[0].Name, c.Files[1].Name); err != nil {
		return feeds, err
	}
	for side, file := range c.Files {
		reader, err := inputs.Unpacked(ctx, file.Name)
		if err != nil {
			return feeds, err
		}
		feeds[side] = lines.NewFeed(file.Name, reader)
	}
	return feeds, nil
}

// redirect points a stream at the file that path names, if any.
func (c *command) redirect(stream *io.Writer, path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if c.isInput(info) {
			return fmt.Errorf("%s is an input, and would be overwritten; name another file", path)
		}
		for _, file := range c.created {
			if other, err := file.Stat(); err == nil && os.SameFile(info, other) {
				*stream = file
				return nil
			}
		}
	} else if err != nil && (path == c.Files[0].Name || path == c.Files[1].Name) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err == nil {
		*stream, c.created = file, append(c.created, file)
	}
	return err
}

func (c *command) isInput(info os.FileInfo) bool {
	for _, file := range c.Files {
		other, err := os.Stat(file.Name)
		if redirected, ok := cmp.Or[io.Reader](c.stdin, os.Stdin).(*os.File); ok && file.Name == "-" {
			other, err = redirected.Stat()
		}
		if err == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}

// write lets a closed pipe pass, so that the status is still the verdict when head has seen enough.
func write(w io.Writer, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if _, err := w.Write(text); err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("the report can't be written: %w", err)
	}
	return nil
}
