package track

import (
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// form adds a record's text, if it has any in that form.
type form func(r *recorder.Record, text []byte) []byte

type output struct {
	to      io.Writer
	form    form
	waiting []byte
}

// outputs are all the places that a log goes to.
type outputs struct {
	mu              sync.Mutex
	all             []*output
	files           []*os.File
	buffer, waiting int
	failure         error
}

func (o *outputs) open(options *Options) error {
	if options.Writer != nil {
		o.all = append(o.all, &output{to: options.Writer, form: (*recorder.Record).Append})
	}
	if options.Stdout {
		o.all = append(o.all, &output{to: os.Stdout, form: appendReadable})
	}
	if options.File != "" {
		if err := o.create(options.File, (*recorder.Record).Append); err != nil {
			return err
		}
	}
	if options.CSTG.Base == "" {
		return nil
	}
	for _, file := range []string{"gens", "props", "kills", "injects"} {
		if err := o.create(options.CSTG.Base+"_cstg_"+file+".txt", options.CSTG.form(file)); err != nil {
			return err
		}
	}
	return nil
}

func (o *outputs) create(name string, form form) error {
	file, err := os.Create(name)
	if err == nil {
		o.files, o.all = append(o.files, file), append(o.all, &output{to: file, form: form})
	}
	return err
}

// take is a recorder.Sink.
func (o *outputs) take(record *recorder.Record, urgent bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, out := range o.all {
		out.waiting = out.form(record, out.waiting)
	}
	if o.waiting++; urgent || o.waiting > o.buffer {
		o.write()
	}
}

func (o *outputs) write() {
	o.waiting = 0
	for _, out := range o.all {
		if len(out.waiting) > 0 {
			_, err := out.to.Write(out.waiting)
			out.waiting = out.waiting[:0]
			if o.fail(err); err != nil {
				// A log with a hole must not go on to an end that says it is whole.
				out.form = func(_ *recorder.Record, text []byte) []byte { return text }
			}
		}
	}
}

func (o *outputs) fail(err error) {
	if err != nil && o.failure == nil {
		o.failure = fmt.Errorf("track: can't write the log: %w", err)
	}
}

func (o *outputs) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.write()
	return o.failure
}

func (o *outputs) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.write()
	for _, file := range o.files {
		o.fail(file.Close())
	}
	o.all, o.files = nil, nil
	return o.failure
}

func appendReadable(r *recorder.Record, text []byte) []byte {
	kind := strings.ToUpper(string(r.Kind))
	switch r.Type {
	case recorder.Event:
		text = fmt.Appendf(text, "%s %s: %s -> %s", kind, r.Class, expression(r), r.Result)
		if r.Count > 1 {
			text = fmt.Appendf(text, " (and %d before it)", r.Count-1)
		}
	case recorder.More:
		text = fmt.Appendf(text, "%s %s: %d more by %s", kind, r.Class, r.Count, r.Op)
	case recorder.Mismatch:
		text = fmt.Appendf(text, "The replay no longer matches: %s", r.Text)
	default:
		return text
	}
	for _, frame := range r.Stack {
		text = fmt.Appendf(text, "\n    %s at %s:%d", path.Base(frame.Func), path.Base(frame.File), frame.Line)
	}
	return append(text, '\n')
}

func expression(r *recorder.Record) string {
	if len(r.Operands) == 2 && strings.Trim(r.Op, "+-*/<>=!") == "" {
		return strings.Join(r.Operands, " "+r.Op+" ")
	}
	return r.Op + "(" + strings.Join(r.Operands, ", ") + ")"
}

// form is that of one of FloatTracker's files. Its stacks start with two frames of the tracker's own.
func (c CSTG) form(file string) form {
	files := map[recorder.Kind]string{recorder.Gen: "gens", recorder.Prop: "props", recorder.Kill: "kills", recorder.Test: "kills", recorder.Injected: "injects"}
	return func(r *recorder.Record, text []byte) []byte {
		if r.Type != recorder.Event || files[r.Kind] != file {
			return text
		}
		check, op := "check_error", r.Op
		if c.Args {
			check += "(Any[" + strings.ReplaceAll(strings.Join(r.Operands, ", "), "+Inf", "Inf") + "])"
		}
		if r.Kind == recorder.Test {
			op = strings.ToLower(strings.TrimPrefix(op, "math."))
		}
		const own = "ulpscope/engine/nan/track/operations.go"
		text = fmt.Appendf(text, "[%s] ", r.Class)
		for _, frame := range append([]recorder.Frame{{Func: check, File: own}, {Func: op, File: own}}, r.Stack...) {
			text = fmt.Appendf(text, "%s at %s", frame.Func, frame.File)
			if !c.OmitLines {
				text = fmt.Appendf(text, ":%d", frame.Line)
			}
			text = append(text, '\n')
		}
		return append(text, '\n')
	}
}
