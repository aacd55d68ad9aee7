package recorder

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf16"
)

// replayed is one injection of a recording.
type replayed struct {
	Record
	value float64
	met   bool
}

// maxLine bounds a line: a record with the deepest stack is far shorter.
const maxLine = 1 << 20

// Scan hands each record of a log or a recording to visit, and skips all other text. A last
// line that was cut short is skipped too, and reported by cut.
func Scan(from io.Reader, visit func(*Record)) (cut bool, err error) {
	reader := bufio.NewReaderSize(from, maxLine)
	for n := 1; ; n++ {
		line, readErr := reader.ReadSlice('\n')
		last := errors.Is(readErr, io.EOF)
		if errors.Is(readErr, bufio.ErrBufferFull) {
			n--
			continue
		} else if readErr != nil && !last {
			return false, readErr
		}
		record, ok, err := Parse(string(line))
		if err != nil && (!last || errors.Is(err, ErrNewer)) {
			return false, fmt.Errorf("line %d: %w", n, err)
		}
		if ok {
			visit(&record)
		}
		if last {
			return !ok && len(bytes.TrimSpace(line)) > 0, nil
		}
	}
}

// ReadRecording returns the injections in a recording or a log. It is an error if there are none.
func ReadRecording(path string) ([]Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var injections []Record
	ours := false
	cut, err := Scan(asUTF8(bufio.NewReader(file)), func(r *Record) {
		ours = ours || r.Type == Recording || r.Type == Log
		if r.Type == Event && r.Kind == Injected {
			injections = append(injections, *r)
		}
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case !ours:
		return nil, fmt.Errorf("%s is not a recording of injections into a Go program", path)
	case cut:
		return nil, fmt.Errorf("%s is cut off; remove its last line to replay the rest", path)
	case len(injections) == 0:
		return nil, fmt.Errorf("%s records no injection, so there is nothing to replay", path)
	}
	for i := range injections {
		if _, err := valueNamed(injections[i].Result); err != nil {
			return nil, fmt.Errorf("%s: injection %d: %w", path, i+1, err)
		}
	}
	return injections, nil
}

// asUTF8 undoes what editors and shells do to a small file that is passed around: UTF-16, and CR alone as the line end.
func asUTF8(reader *bufio.Reader) io.Reader {
	head, _ := reader.Peek(reader.Size())
	wide := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	if !wide && (bytes.IndexByte(head, '\n') >= 0 || bytes.IndexByte(head, '\r') < 0) {
		return reader
	}
	data, _ := io.ReadAll(io.LimitReader(reader, 64*maxLine))
	text := string(data)
	if wide {
		low := int(data[0]&1 ^ 1)
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = uint16(data[2*i+low]) | uint16(data[2*i+1-low])<<8
		}
		text = string(utf16.Decode(units))
	}
	return io.MultiReader(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)), reader)
}

// loadReplay plans this program's injections. Those of other programs are theirs to make.
func (in *injector) loadReplay(program string) error {
	injections, err := ReadRecording(in.Replay)
	if err != nil {
		return err
	}
	in.Count, in.Survey = 0, false
	for i := range injections {
		earlier := &replayed{Record: injections[i]}
		earlier.value, _ = valueNamed(earlier.Result)
		key := planKey(earlier.Site, earlier.Op)
		if earlier.Program == program {
			if in.plans[key] == nil {
				in.plans[key] = &sitePlan{replay: map[uint64]*replayed{}}
			}
			if in.plans[key].replay[uint64(earlier.Nth)] != nil {
				continue // the program ran twice
			}
			in.plans[key].replay[uint64(earlier.Nth)] = earlier
			in.Count++
		}
		in.replay = append(in.replay, earlier)
	}
	return nil
}

func (r *Record) injection() string {
	return fmt.Sprintf("the %s recorded for execution %d of `%s` at %s", r.Result, r.Nth, r.Op, r.Site)
}

// meet notes that the injection was made again, and says what was different, if anything.
func (earlier *replayed) meet(now *Record) string {
	earlier.met = true
	if was, is := strings.Join(earlier.Operands, ", "), strings.Join(now.Operands, ", "); was != is {
		return fmt.Sprintf("%s met the operands %s, where the recording has %s; the input or the code before it has changed", earlier.injection(), is, was)
	}
	// Only the caller is compared: frames further out belong to the Go release as much as to the program.
	if len(earlier.Stack) > 1 && len(now.Stack) > 1 {
		if was, is := earlier.Stack[1], now.Stack[1]; baseName(was.File) != baseName(is.File) {
			return fmt.Sprintf("%s was reached from %s, where the recording has %s", earlier.injection(), is.Func, was.Func)
		}
	}
	return ""
}

func (in *injector) unreached() []string {
	var missed []Record
	for _, earlier := range in.replay {
		if !earlier.met {
			missed = append(missed, earlier.Record)
		}
	}
	return describeMissed(missed)
}

func describeMissed(missed []Record) []string {
	if len(missed) == 0 {
		return nil
	}
	text := fmt.Sprintf("%s in %s was never injected", missed[0].injection(), missed[0].Program)
	if len(missed) > 1 {
		text += fmt.Sprintf(", nor were %d more", len(missed)-1)
	}
	return []string{text + "; the operation has moved, or ran fewer times"}
}
