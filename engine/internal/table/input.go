// Package table finds series of numbers in what programs write, and streams their
// rows: CSV and white-space tables, labelled lines in a log, and .npy arrays.
//
// [Open] surveys the start of an input for its tables, and [Input.Read] reads one.
package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

// surveySize is how much of a text is held to find its tables. A shorter pipe can be read many times.
const surveySize = 4 << 20

// ErrReadOnce is wrapped by the error for a second pass over a long stream.
var ErrReadOnce = errors.New("a pipe can be read only once; save it to a file")

// Input is one text or array. It is not safe for goroutines.
type Input struct {
	Name string
	// Blank says that there is nothing but white space.
	Blank bool
	Chain Chain

	file *input.File
	// head is the start of the text. Unless it is whole, rest follows it, and is nil once used.
	head  []byte
	whole bool
	rest  io.Reader
	// seen is the scanner that has come furthest.
	seen  *scanner
	array *npy.Reader
}

// Open reads the start of file.
func Open(ctx context.Context, file *input.File) (*Input, error) {
	content, err := file.TextOrArray(ctx)
	if err != nil {
		return nil, err
	}
	in := &Input{Name: file.Info().Name, file: file, rest: content}
	if in.head, err = io.ReadAll(io.LimitReader(content, surveySize)); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(in.head, []byte(npy.Magic)) {
		in.array, err = npy.NewReader(in.Name, io.MultiReader(bytes.NewReader(in.head), content))
		return in, err
	}
	surveyed := in.head
	if in.whole = len(in.head) < surveySize; !in.whole {
		surveyed = lines.Whole(in.head)
	}
	in.Blank = in.whole && len(bytes.TrimSpace(in.head)) == 0
	if err := in.survey(ctx, bytes.NewReader(surveyed)); err != nil {
		return nil, err
	}
	if len(in.Tables()) == 0 {
		return in, in.SurveyAll(ctx)
	}
	return in, nil
}

// Survey lists the tables in the start of a text.
func Survey(head []byte) []Table {
	in := Input{}
	_ = in.survey(context.Background(), bytes.NewReader(lines.Whole(head))) // what came before a flaw still counts
	return in.Tables()
}

// SurveyAll reads the whole text for the tables that lie beyond its start.
func (in *Input) SurveyAll(ctx context.Context) error {
	if in.whole || in.array != nil {
		return nil
	}
	text, err := in.text(ctx)
	if err != nil {
		return err
	}
	return in.survey(ctx, text)
}

func (in *Input) survey(ctx context.Context, text io.Reader) error {
	in.seen = newScanner(in.Name, text)
	for ctx.Err() == nil {
		if _, err := in.seen.next(); errors.Is(err, io.EOF) {
			in.Chain = in.seen.settings.chain()
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// text reads from the start.
func (in *Input) text(ctx context.Context) (io.Reader, error) {
	if in.whole {
		return bytes.NewReader(in.head), nil
	}
	if rest := in.rest; rest != nil {
		in.rest = nil
		return io.MultiReader(bytes.NewReader(in.head), rest), nil
	}
	if !in.file.Rereadable() {
		return nil, fmt.Errorf("%s: %w", in.Name, ErrReadOnce)
	}
	return in.file.Text(ctx)
}

// Tables lists the tables seen so far, in order. After a table has been read to its end, that is all of them.
func (in *Input) Tables() []Table {
	if in.array != nil {
		return arrayTables(in.array.Header)
	}
	return in.seen.tables()
}

// Heads reports whether the text ends with the header of t, as that of a run does which stops before its first row.
func (in *Input) Heads(t Table) bool {
	if in.array != nil || !in.whole {
		return false
	}
	return slices.ContainsFunc(in.seen.headings, func(h heading) bool {
		return !slices.ContainsFunc(t.Columns, func(c Column) bool { return !c.Unnamed && !bytes.Contains(h.text, []byte(c.Name)) })
	}) && slices.ContainsFunc(t.Columns, func(c Column) bool { return !c.Unnamed })
}

// Read starts on the rows of t. Unless alone, those of every table with the same Key follow in turn.
func (in *Input) Read(ctx context.Context, t Table, alone bool) (*Reader, error) {
	if in.array != nil {
		return readArray(ctx, in.Name, in.array, t)
	}
	text, err := in.text(ctx)
	if err != nil {
		return nil, err
	}
	rows := &textRows{ctx: ctx, scanner: newScanner(in.Name, text), table: t, alone: alone, offsets: map[string]int{}}
	offset := 0
	for i, key := range t.block {
		rows.offsets[key], offset = offset, offset+t.widths[i]
	}
	rows.ended = func() { in.seen = rows.scanner }
	rows.reader = &Reader{Columns: t.Columns, Prints: make([]Print, len(t.Columns)), next: rows.next}
	return rows.reader, nil
}
