package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/devices"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/sampler"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
)

// The fields of verify's form, in order.
const (
	modelField = iota
	dataField
	backendAField
	backendBField
	chainsField
	warmupField
	drawsField
	seedField
)

func verifyForm() *panes.Form {
	return &panes.Form{
		Purpose: "Sample a Stan model on two backends, and hold them to one standard.",
		Fields:  verifyFields, Request: verifyRequestOf,
	}
}

func verifyFields(earlier finding.Request) []panes.Field {
	options, program, data := verify.Defaults(), "", ""
	if slices.Contains([]string{verify.Kind, probe.Kind, sampler.Kind}, earlier.Kind) && len(earlier.Inputs) > 0 {
		program = earlier.Inputs[0]
		if at := slices.Index(earlier.Roles, "Data"); at > 0 && at < len(earlier.Inputs) {
			data = earlier.Inputs[at]
		}
	}
	if used, err := finding.OptionsOf[verify.Options](earlier); err == nil && earlier.Kind == verify.Kind {
		options = used
	}
	a, b, _ := strings.Cut(cmp.Or(options.Backends, "cpu,vulkan"), ",")
	const backend = "cpu or vulkan[:DEVICE], then any of +fma, +serial, +f32log and +f32"
	s := options.Sampling
	return []panes.Field{
		modelField:    {Label: "Model", Value: program, Hint: "a Stan program", File: true, Choices: modelChoices},
		dataField:     {Label: "Data", Value: data, Hint: "CmdStan's JSON, if the model has data", File: true, Choices: dataChoices},
		backendAField: {Label: "Backend a", Value: a, Hint: backend, Choices: backendChoices},
		backendBField: {Label: "Backend b", Value: b, Hint: backend, Choices: backendChoices},
		chainsField:   {Label: "Chains", Value: strconv.Itoa(s.Chains), Hint: "on each backend"},
		warmupField:   {Label: "Warm-up", Value: strconv.Itoa(s.Warmup), Hint: "iterations of each chain"},
		drawsField:    {Label: "Draws", Value: strconv.Itoa(s.Draws), Hint: "of each chain"},
		seedField:     {Label: "Seed", Value: fmt.Sprint(s.Seed), Hint: "a whole number"},
	}
}

func verifyRequestOf(values []string) (finding.Request, error) {
	program := values[modelField]
	if program == "" {
		return finding.Request{}, errors.New("choose a model first")
	}
	options := verify.Defaults()
	s := &options.Sampling
	s.Data = cmp.Or(values[dataField], dataBeside(program))
	options.Backends = values[backendAField] + "," + values[backendBField]
	var numbers [seedField + 1]uint64
	for field := chainsField; field <= seedField; field++ {
		var err error
		if numbers[field], err = strconv.ParseUint(values[field], 10, 32); err != nil {
			return finding.Request{}, fmt.Errorf("%s takes a whole number, not %q", verifyFields(finding.Request{})[field].Label, values[field])
		}
	}
	s.Chains, s.Warmup, s.Draws, s.Seed = int(numbers[chainsField]), int(numbers[warmupField]), int(numbers[drawsField]), uint32(numbers[seedField])
	return verify.NewRequest(program, options)
}

// modelChoices are the programs in the current folder, and up to two levels below it.
func modelChoices(ctx context.Context, _ []string) (choices []panes.Choice) {
	const mostFolders, deepest = 200, 2
	folders := []string{"."}
	for i := 0; i < min(len(folders), mostFolders) && ctx.Err() == nil; i++ {
		entries, _ := os.ReadDir(folders[i]) // an unreadable folder offers nothing
		for _, entry := range entries {
			switch path := filepath.Join(folders[i], entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir() && strings.Count(path, string(filepath.Separator)) < deepest:
				folders = append(folders, path)
			case !entry.IsDir() && hasExtension(path, ".stan"):
				choices = append(choices, panes.Choice{Value: path})
			}
		}
	}
	return choices
}

func dataChoices(_ context.Context, values []string) []panes.Choice {
	usual := "none"
	if beside := dataBeside(values[modelField]); beside != "" && values[modelField] != "" {
		usual = "uses " + beside
	}
	choices := []panes.Choice{{Meaning: usual}}
	folder := filepath.Dir(values[modelField])
	entries, _ := os.ReadDir(folder) // an unreadable folder offers nothing
	for _, entry := range entries {
		if !entry.IsDir() && hasExtension(entry.Name(), ".json") {
			choices = append(choices, panes.Choice{Value: filepath.Join(folder, entry.Name())})
		}
	}
	return choices
}

// backendChoices are the CPU and each Vulkan device that has float64, and then their variants.
func backendChoices(ctx context.Context, _ []string) []panes.Choice {
	var found devices.Figures
	if f, err := devices.Run(ctx, devices.NewRequest(), engine.Env{}); err == nil {
		found, _ = finding.FiguresOf[devices.Figures](f) // without them, there is still the CPU
	}
	bases := []panes.Choice{{Value: "cpu", Meaning: found.CPU.Name}}
	for _, device := range found.Vulkan {
		if device.Default {
			device.On = "vulkan"
		}
		if device.Unusable == "" && slices.ContainsFunc(device.Formats, func(f devices.Format) bool { return f.Format == "f64" }) {
			bases = append(bases, panes.Choice{Value: device.On, Meaning: device.Name})
		}
	}
	choices := slices.Clone(bases)
	for _, base := range bases {
		for _, variant := range []panes.Choice{
			{Value: "+fma", Meaning: "fused multiply-adds"}, {Value: "+serial", Meaning: "sums from left to right"},
			{Value: "+f32log", Meaning: "float32 logarithms"}, {Value: "+f32", Meaning: "float32 throughout"},
		} {
			choices = append(choices, panes.Choice{Value: base.Value + variant.Value, Meaning: variant.Meaning})
		}
	}
	return choices
}
