package recorder

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

var (
	stack     = []Frame{{"example.com/heat.(*Grid).step", `C:\src\my heat\grid.go`, 12}, {"main.main", "/src/a\tb\n.go", 7}}
	injection = Record{
		Type: Event, Program: "example.com/heat", Kind: Injected, Class: NaN, Count: 1, Goroutine: 1, Site: "example.com/heat/grid.go:12:9",
		Nth: 42, Op: "*", Operands: []string{"1.5", "-2"}, Result: "NaN", Replaced: "-3", Stack: stack,
	}
	goldens = map[string][]Record{
		"v1.log": {
			{Type: Log, Program: "example.com/heat"},
			injection,
			{Type: Event, Kind: Gen, Class: NaN, Count: 3, Goroutine: 18, Site: "grid.go:12", Op: "-", Operands: []string{"+Inf", "+Inf"}, Result: "NaN", Stack: stack},
			{Type: More, Kind: Kill, Class: Inf, Count: 1 << 40, Site: "grid.go:12", Op: "<", Stack: stack[:1]},
			{Type: Reached, Site: "grid.go:12", Nth: 1, Op: "math.Sqrt", Stack: stack[:1]},
			{Type: Omitted, Kind: Prop, Count: 9},
			{Type: Mismatch, Text: "it moved"},
			{Type: End},
		},
		"v1.recording": {{Type: Recording}, injection},
	}
)

// The golden files are never rewritten: a change to them is a new version.
func TestVersion1IsReadAndWritten(t *testing.T) {
	for name, want := range goldens {
		golden, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		var written []byte
		for i := range want {
			written = want[i].Append(written)
		}
		if got := scan(t, string(golden)); string(written) != string(golden) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is written as\n%s\nand read as %+v", name, written, got)
		}
	}
}

func scan(t *testing.T, text string) (records []Record) {
	t.Helper()
	if cut, err := Scan(strings.NewReader(text), func(r *Record) { records = append(records, *r) }); cut || err != nil {
		t.Fatal(cut, err)
	}
	return records
}

func TestRecordingsAsPeopleSaveThem(t *testing.T) {
	clean := string(injection.Append((&Record{Type: Recording}).Append(nil)))
	wide := func(low int) string {
		var text []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
			var pair [2]byte
			pair[low], pair[1-low] = byte(unit), byte(unit>>8)
			text = append(text, pair[:]...)
		}
		return string(text)
	}
	read := func(text string) ([]Record, error) {
		path := filepath.Join(t.TempDir(), "recording")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadRecording(path)
	}
	for _, text := range []string{
		clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", " \n\n"), wide(0), wide(1), "step 1\nunfinished " + clean + Tag + "later\t1\n",
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, []Record{injection}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"":                           "is not a recording",
		"42, solve.jl\n":             "is not a recording",
		Tag + "recording\t1\t-\n":    "no injection",
		Tag + "recording\t2\n":       "has version 2",
		clean + Tag + "event\tinj":   "is cut off",
		clean + Tag + "event\tinj\n": "line 3: the event record is damaged",
		strings.Replace(clean, "-2\tNaN", "-2\t7", 1): "can't be injected",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrNewer) != (want == "has version 2") {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, r := range goldens["v1.log"] {
		f.Add(string(r.Append(nil)))
	}
	f.Fuzz(func(t *testing.T, line string) {
		unwritten([]byte(line))
		r, ok, _ := Parse(line)
		if !ok || r.Stack == nil || strings.Contains(line, "\\") {
			return
		}
		if again, ok, err := Parse(string(r.Append(nil))); !ok || !reflect.DeepEqual(again, r) {
			t.Errorf("%+v comes back as %+v, %v", r, again, err)
		}
	})
}
