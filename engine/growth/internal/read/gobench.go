package read

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

func isGoBench(text []byte) bool {
	return regexp.MustCompile(`(?m)^(goos: \w+\s*$|Benchmark\S*\s+\d+\s+\S+\s+\S+/\S)`).Match(text)
}

func isGoEvents(text []byte) bool {
	first, _ := lines.Cut(bytes.TrimSpace(text))
	return bytes.HasPrefix(first, []byte("{")) && bytes.Contains(first, []byte(`"Action":`))
}

// unwrapGoEvents is what go test -json would have printed without the flag.
func unwrapGoEvents(text []byte) (plain []byte) {
	for line := range bytes.Lines(text) {
		var event struct{ Output string }
		if json.Unmarshal(line, &event) != nil {
			event.Output = string(line)
		}
		plain = append(plain, event.Output...)
	}
	return plain
}

// resultLines blanks the lines that benchfmt has no use for, since it stops at a long one. It refuses
// a run that failed, and returns the line at which the text was cut off, if it was.
func resultLines(name string, text []byte) (kept []byte, cutOff int64, err error) {
	failure := regexp.MustCompile(`^\s*(--- FAIL|FAIL\b|panic: |fatal error: |signal: |\*\*\* Test killed)`)
	result := regexp.MustCompile(`^(Benchmark[^a-z]|pkg: )`)
	unit := regexp.MustCompile(`(/op|/s|^pkg: .*)\s*$`)
	number := int64(0)
	for line := range bytes.Lines(text) {
		switch number++; {
		case failure.Match(line):
			return nil, 0, fmt.Errorf("%s: line %d: the run failed, so its results are incomplete: %.80s", name, number, bytes.TrimSpace(line))
		case !result.Match(line):
		case line[len(line)-1] != '\n' && !unit.Match(line):
			cutOff = number
		default:
			kept = append(kept, bytes.TrimSpace(line)...)
		}
		kept = append(kept, '\n')
	}
	return kept, cutOff, nil
}

func goBench(name string, text []byte, options Options) (*Data, error) {
	text, cutOff, err := resultLines(name, text)
	if err != nil {
		return nil, err
	}
	wanted := options.Cost
	if wanted == "" || wanted == "time" {
		wanted = "ns/op"
	}
	var runs []run
	units, packages := map[string]bool{}, map[string]bool{}
	reader := benchfmt.NewReader(bytes.NewReader(text), name)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, fmt.Errorf("%s: line %d: %s; keep a benchmark from printing, or remove the line", name, record.Line, record.Msg)
		case *benchfmt.Result:
			_, line := record.Pos()
			for _, value := range record.Values {
				if value.OrigUnit != "" {
					value.Value, value.Unit = value.OrigValue, value.OrigUnit
				}
				if units[value.Unit] = true; value.Unit == wanted || value.Unit == wanted+"/op" {
					group := record.GetConfig("pkg") + "."
					packages[group] = true
					runs = append(runs, run{group, record.Name.String(), fmt.Sprint("line ", line), value.Unit, value.Value, isTime(value.Unit), nil})
				}
			}
		}
	}
	switch {
	case reader.Err() != nil:
		return nil, reader.Err()
	case len(units) == 0:
		return nil, fmt.Errorf("%s: it has no benchmark results; run go test with -bench", name)
	case len(runs) == 0:
		return nil, fmt.Errorf("%s: no benchmark reports %s; give --count one of %s", name, wanted, listed(slices.Sorted(maps.Keys(units))))
	case strings.HasSuffix(runs[0].unit, "/s"):
		return nil, fmt.Errorf("%s: %s is a rate, not a cost; count ns/op", name, runs[0].unit)
	}
	if len(packages) == 1 {
		for i := range runs {
			runs[i].group = ""
		}
	}
	data, err := bySize(name, runs, options.Size)
	if err == nil && cutOff > 0 {
		data.cutOff(cutOff)
	}
	return data, err
}
