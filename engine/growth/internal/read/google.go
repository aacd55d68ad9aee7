package read

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// googleResult is one entry of Google Benchmark's JSON. Users' counters are further fields of it.
type googleResult map[string]any

func (r googleResult) text(field string) string {
	text, _ := r[field].(string)
	return text
}

// names gives the name of the benchmark, and of the statistic if this is no single run.
func (r googleResult) names() (name, aggregate string) {
	name, aggregate = cmp.Or(r.text("run_name"), r.text("name")), r.text("aggregate_name")
	if r["run_type"] == nil { // before version 1.5
		for _, suffix := range []string{"mean", "median", "stddev", "BigO", "RMS"} {
			if base, found := strings.CutSuffix(name, "_"+suffix); found {
				return base, suffix
			}
		}
	}
	return name, aggregate
}

func (r googleResult) run(name, field string) (run, bool) {
	if field == "" || field == "time" {
		field = "cpu_time"
		if strings.Contains(name, "/real_time") || strings.Contains(name, "/manual_time") {
			field = "real_time"
		}
	}
	cost, found := r[field].(float64)
	measured := run{name: name, place: name, unit: field, cost: cost}
	if field == "cpu_time" || field == "real_time" {
		measured.cost *= cmp.Or(map[string]float64{"us": 1e3, "ms": 1e6, "s": 1e9}[r.text("time_unit")], 1)
		measured.unit, measured.timed = field+" (ns)", true
	}
	return measured, found
}

func google(name string, text []byte, options Options) (*Data, error) {
	// It writes statistics that don't exist as bare words, which JSON lacks.
	text = regexp.MustCompile(`(": *)-?(NaN|nan|Infinity|inf)\b`).ReplaceAll(text, []byte("${1}null"))
	// What a program prints first comes before the JSON.
	if start := regexp.MustCompile(`(?m)^\s*\{`).FindIndex(text); start != nil {
		text = append(bytes.Repeat([]byte{'\n'}, lines.Count(text[:start[0]])), text[start[0]:]...)
	}
	var document struct{ Benchmarks []googleResult }
	err := json.Unmarshal(text, &document)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + lines.Count(text[:min(int(syntax.Offset), len(text))])
		return nil, fmt.Errorf("%s: line %d: %w; if the run was cut short, repeat it", name, line, err)
	}
	if err != nil || len(document.Benchmarks) == 0 {
		return nil, fmt.Errorf(`%s: it has no "benchmarks"; growth reads the JSON of Google Benchmark and of go test`, name)
	}
	if strings.HasSuffix(options.Cost, "_per_second") {
		return nil, fmt.Errorf("%s: %s is a rate, not a cost; count cpu_time", name, options.Cost)
	}
	var runs, medians, means []run
	var skipped []string
	single := map[string]bool{}
	for _, r := range document.Benchmarks {
		benchmark, aggregate := r.names()
		measured, found := r.run(benchmark, options.Cost)
		switch {
		case r["error_occurred"] == true:
			measured.failure = fmt.Errorf("%s: %s failed, so the results are incomplete: %s", name, benchmark, r.text("error_message"))
			runs = append(runs, measured)
		case r["skipped"] == true:
			skipped = append(skipped, benchmark)
		case !found && aggregate == "" && measured.timed:
			return nil, fmt.Errorf("%s: %s has no time; repeat the run", name, benchmark)
		case found && aggregate == "":
			runs, single[benchmark] = append(runs, measured), true
		case found && aggregate == "median":
			medians = append(medians, measured)
		case found && aggregate == "mean":
			means = append(means, measured)
		}
	}
	for _, summary := range append(medians, means...) {
		if !single[summary.name] {
			runs, single[summary.name] = append(runs, summary), true
		}
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s: no benchmark reports %s; give --count cpu_time, real_time or a counter's name", name, cmp.Or(options.Cost, "a time"))
	}
	data, err := bySize(name, runs, options.Size)
	if err == nil && len(skipped) > 0 {
		data.Notes = append(data.Notes, "Skipped by the benchmark: "+listed(skipped)+".")
	}
	return data, err
}
