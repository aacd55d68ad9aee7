package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/summary"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
)

// These tell whose the inputs are that came with no command. A pair is a diff unless both sides say otherwise.

// sampleTest says whether one file is of some kind.
type sampleTest func(panes.Sample) bool

func isNaNLog(s panes.Sample) bool { return nan.IsLog(s.Name, s.Head) }
func isDraws(s panes.Sample) bool  { return parity.Recognise(s.Head) }
func isStan(s panes.Sample) bool   { return hasExtension(s.Name, ".stan") }

func hasExtension(name, extension string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"), extension)
}

// all reports whether every input passes. A folder does if any of its files
// does; but one of a pair only if all do, since a diff would look at the rest.
func (passes sampleTest) all(inputs []panes.Sample) bool {
	for _, in := range inputs {
		fails := func(s panes.Sample) bool { return !passes(s) }
		if !in.Folder && fails(in) || in.Folder && !slices.ContainsFunc(in.Files, passes) || len(inputs) == 2 && slices.ContainsFunc(in.Files, fails) {
			return false
		}
	}
	return len(inputs) > 0
}

func namesOfSamples(inputs []panes.Sample) []string {
	names := make([]string, len(inputs))
	for i, in := range inputs {
		names[i] = in.Name
	}
	return names
}

func recognised(request finding.Request, err error) (finding.Request, bool) {
	return request, err == nil
}

func recogniseVectors(inputs []panes.Sample) (finding.Request, bool) {
	isPair := len(inputs) == 2
	for _, in := range inputs {
		if in.Folder && isPair || !in.Folder && !testfloat.Recognise(in.Name, in.Head, !isPair) {
			return finding.Request{}, false
		}
	}
	return recognised(testfloat.NewRequest(namesOfSamples(inputs), testfloat.Options{})) // it refuses a folder that has none
}

func recogniseNaNLog(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) == 2 && !nan.OfOneRun(inputs[0].Name, inputs[1].Name) || !sampleTest(isNaNLog).all(inputs) {
		return finding.Request{}, false
	}
	return recognised(nan.NewRequest(namesOfSamples(inputs), nan.Options{}))
}

func recogniseNaNDiff(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) != 2 || !sampleTest(isNaNLog).all(inputs) {
		return finding.Request{}, false
	}
	return recognised(nan.NewDiffRequest(namesOfSamples(inputs), nan.DiffOptions{}))
}

func recogniseSummary(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) == 2 || !sampleTest(isDraws).all(inputs) {
		return finding.Request{}, false
	}
	return recognised(summary.NewRequest(namesOfSamples(inputs)))
}

func recogniseParity(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) != 2 || !sampleTest(isDraws).all(inputs) {
		return finding.Request{}, false
	}
	return recognised(parity.NewRequest(inputs[0].Name, inputs[1].Name, parity.Options{}))
}

func recogniseGrowth(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) != 1 || !growth.Recognise(inputs[0].Head) {
		return finding.Request{}, false
	}
	return recognised(growth.NewRequest(inputs[0].Name, growth.Options{}))
}

// recogniseModel takes a Stan program with its data, in either order; one alone, whose
// data may lie beside it; or a folder that holds one program.
func recogniseModel(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) == 1 && inputs[0].Folder {
		inputs = slices.DeleteFunc(slices.Clone(inputs[0].Files), func(s panes.Sample) bool { return !isStan(s) })
	}
	program := slices.IndexFunc(inputs, isStan)
	if program < 0 || len(inputs) > 2 {
		return finding.Request{}, false
	}
	options := verify.Defaults()
	options.StandIn = true // nobody named a backend
	if len(inputs) == 1 {
		options.Sampling.Data = dataBeside(inputs[0].Name)
	} else if data := inputs[1-program]; hasExtension(data.Name, ".json") || strings.HasPrefix(strings.TrimSpace(string(data.Head)), "{") {
		options.Sampling.Data = data.Name
	} else {
		return finding.Request{}, false
	}
	return recognised(verify.NewRequest(inputs[program].Name, options))
}

// dataBeside finds a program's data by the names that are usual for it. There may be none.
func dataBeside(program string) string {
	stem := strings.TrimSuffix(program, filepath.Ext(program))
	for _, name := range []string{stem + ".data.json", stem + ".json", filepath.Join(filepath.Dir(program), "data.json")} {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			return name
		}
	}
	return ""
}

func recogniseFolders(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) != 2 || !inputs[0].Folder || !inputs[1].Folder {
		return finding.Request{}, false
	}
	return recognised(underNearestRules(inputs[0].Name, inputs[1].Name, numdiff.Options{}, func(a, b string, each numdiff.Options) (finding.Request, error) {
		return folders.NewRequest(a, b, folders.Options{Options: each})
	}))
}

func recogniseDiff(inputs []panes.Sample) (finding.Request, bool) {
	if len(inputs) != 2 {
		return finding.Request{}, false
	}
	names := withNamesake([2]string(namesOfSamples(inputs)))
	return recognised(underNearestRules(names[0], names[1], numdiff.Options{}, numdiff.NewRequest))
}

// These take a pair over from another analysis, with the tolerances that both understand.

func diffOfPair(from finding.Request) (finding.Request, error) {
	return underNearestRules(from.Inputs[0], from.Inputs[1], numdiff.Options{Tolerance: sharedTolerance(from)}, numdiff.NewRequest)
}

func trajectoryOfPair(from finding.Request) (finding.Request, error) {
	tolerance := sharedTolerance(from)
	return trajectory.NewRequest(from.Inputs[0], from.Inputs[1], trajectory.Options{Abs: tolerance.Abs, Rel: tolerance.Rel})
}

func parityOfPair(from finding.Request) (finding.Request, error) {
	return parity.NewRequest(from.Inputs[0], from.Inputs[1], parity.Options{})
}

func sharedTolerance(from finding.Request) numdiff.Tolerance {
	given, _ := finding.OptionsOf[numdiff.Tolerance](from) // another kind's options may have none
	return numdiff.Tolerance{Abs: given.Abs, Rel: given.Rel}
}
