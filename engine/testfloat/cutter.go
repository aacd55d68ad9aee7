package testfloat

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// block is some whole lines of one sheet.
type block struct {
	sheet  *sheet
	file   *input.File
	start  lines.Position
	length int
	// vectorsBefore counts those of the sheet, but only for a shard.
	vectorsBefore int64
	// opens is set for the first block of a sheet.
	opens bool
}

// cutter reads the inputs one after another, and cuts them into blocks.
type cutter struct {
	rules
	on      target.Target
	inputs  *input.Set
	names   []string
	skipped skippedFiles
	// read describes the inputs that are finished.
	read []finding.Input
	// overruled is the first input whose name or heading the options contradict.
	overruled string

	// These are for the input being read, if feed is not nil.
	file       *input.File
	feed       *lines.Feed
	named      vector.Settings
	namedErr   error
	hasVectors bool
	// heading is the line of the latest one, or 0.
	heading int64
	// sheet is nil until a vector has been seen, also after a heading.
	sheet *sheet
	// lineup is made by the first worker to need it, since cutting is serial.
	lineup  func() *fault.Lineup
	vectors int64
}

func (c *cutter) name() string { return displayName(c.names[len(c.read)]) }

func displayName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// next reads a block into buffer. Its text is empty when there are no more.
func (c *cutter) next(ctx context.Context, buffer []byte) (block, []byte, error) {
	for len(c.read) < len(c.names) {
		if c.feed == nil {
			if err := c.open(ctx); err != nil {
				return block{}, nil, err
			}
		}
		start := c.feed.Position()
		text, err := c.take(buffer)
		opens := c.sheet == nil
		if err == nil && opens {
			err = c.startSheet(text, start.Line)
		}
		if err != nil {
			return block{}, nil, err
		}
		if c.sheet != nil && len(text) > 0 {
			b := block{sheet: c.sheet, file: c.file, start: start, length: len(text), vectorsBefore: c.vectors, opens: opens}
			if c.shard.Splits() {
				c.vectors += countVectors(text)
			}
			return b, text, nil
		}
	}
	return block{}, nil, nil
}

func (c *cutter) open(ctx context.Context) (err error) {
	name := c.names[len(c.read)]
	if c.file, err = c.inputs.Open(ctx, name); err != nil {
		return err
	}
	text, err := c.file.Text(ctx)
	if err != nil {
		return err
	}
	c.feed, c.sheet, c.hasVectors, c.heading = lines.NewFeed(name, text), nil, false, 0
	c.named, c.namedErr = vector.Named(name)
	return nil
}

// take gives whole lines, up to any heading. It gives none when it has dealt with a heading or the input's end.
func (c *cutter) take(buffer []byte) ([]byte, error) {
	borrowed, err := c.feed.Borrow(buffer)
	text := borrowed
	switch {
	case err != nil:
		return nil, err
	case len(borrowed) == 0:
		return nil, c.finishInput()
	case len(borrowed) == len(buffer):
		if text = lines.Whole(borrowed); len(text) == 0 {
			return nil, fmt.Errorf("%s: line %d is over %d KiB long; give each vector a line of its own", c.name(), c.feed.Position().Line+1, len(buffer)>>10)
		}
	}
	at := findHeading(text)
	if at == 0 {
		heading, _ := lines.Cut(text)
		err := c.follow(heading)
		c.feed.Settle(borrowed, len(heading), 1)
		return nil, err
	}
	c.feed.Settle(borrowed, at, lines.Count(text[:at]))
	return text[:at], nil
}

// follow ends the sheet, and takes the next one's spec from a heading.
func (c *cutter) follow(heading []byte) error {
	if err := c.finishSection(); err != nil {
		return err
	}
	c.heading, c.namedErr, c.sheet = c.feed.Position().Line+1, nil, nil
	var err error
	if c.named, err = vector.Heading(heading); err != nil {
		return fmt.Errorf("%s: line %d: a spec line goes like %q, but in this one %w", c.name(), c.heading, vector.HeadingPrefix+"f32_mul.rmin", err)
	}
	return nil
}

func (c *cutter) finishSection() error {
	if c.heading > 0 && c.sheet == nil {
		return fmt.Errorf("%s: line %d: no vectors follow the spec line for %s; did the program that writes them stop?", c.name(), c.heading, c.named.Spec)
	}
	return nil
}

// findHeading gives the offset of the first heading, or the length of text.
func findHeading(text []byte) int {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], vector.HeadingPrefix[0])
		if next < 0 {
			return len(text)
		}
		if at += next; at == 0 || text[at-1] == '\n' {
			line, _ := lines.Cut(text[at:])
			if vector.IsHeading(line) {
				return at
			}
		}
	}
}

func (c *cutter) finishInput() error {
	if !c.hasVectors {
		return fmt.Errorf("%s: no vectors, so nothing could be checked; did the program that writes them run?", c.name())
	}
	if err := c.finishSection(); err != nil {
		return err
	}
	c.read, c.feed, c.sheet = append(c.read, c.file.Info()), nil, nil
	c.inputs.Release(c.file)
	return nil
}

// startSheet settles the spec and the columns at the first vector in text, if there is one.
func (c *cutter) startSheet(text []byte, linesBefore int64) error {
	first, number := firstVector(text)
	if first == nil {
		return nil
	}
	settings := c.settings.Over(c.named)
	switch {
	case c.namedErr != nil && !c.settings.Has(vector.Function):
		return fmt.Errorf("%s: %w; rename the file, or give --function and the mode as options", c.name(), c.namedErr)
	case !settings.Has(vector.Function):
		return c.offerFunctions(text, linesBefore+number)
	case c.overruled == "" && c.settings.Contradicts(c.named):
		c.overruled = c.name()
	}
	if c.on != nil && c.on.Info().Convention != nil && !settings.Has(vector.Convention) {
		settings.Spec.Mode.Convention = *c.on.Info().Convention
	}
	layout := vector.LayoutOf(settings.Spec.Function, first)
	switch place := fmt.Sprintf("%s: line %d", c.name(), linesBefore+number); {
	case layout.Columns != vector.Complete && !bytes.HasSuffix(first, []byte("\n")):
		return fmt.Errorf("%s: the only vector has neither flags nor a newline, so it may have been cut off; finish the line", place)
	case layout.Columns == vector.OperandsOnly && c.on == nil:
		return fmt.Errorf("%s: it has operands for %s but no result; add the results, or compute them with --on cpu, vulkan or cmd:PROGRAM", place, layout.Function)
	}
	c.sheet, c.vectors, c.hasVectors = newSheet(settings.Spec, layout, c.strict, c.on), 0, true
	c.sheet.name, c.sheet.input = c.name(), len(c.read)
	spec, strict := c.sheet.spec, c.sheet.strict
	c.lineup = sync.OnceValue(func() *fault.Lineup { return fault.NewLineup(spec, strict) })
	return nil
}

// firstVector gives the first line that is not blank, and its number from 1.
func firstVector(text []byte) (line []byte, number int64) {
	for line := range bytes.Lines(text) {
		if number++; !vector.IsBlank(line) {
			return line, number
		}
	}
	return nil, 0
}

func countVectors(text []byte) (count int64) {
	for line := range bytes.Lines(text) {
		if !vector.IsBlank(line) {
			count++
		}
	}
	return count
}
