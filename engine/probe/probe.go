// Package probe computes a model's log density and gradient at one point on two
// backends, and compares their bits. Make a request with [NewRequest] and carry
// it out with [Run].
package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// Kind is the kind of a probe's requests and findings.
const Kind = "probe"

// Options say what to probe.
type Options struct {
	// Data names the model's data, in CmdStan's JSON.
	Data string `json:"data,omitempty"`
	// Backends is two backends with a comma between. Empty is cpu,vulkan.
	Backends string `json:"backends,omitempty"`
	// At is the unconstrained point, with commas between its values. Empty is
	// where the sampler's first chain starts from seed 1.
	At string `json:"at,omitempty"`
}

// NewRequest asks for a probe of the Stan program of the given name.
func NewRequest(program string, options Options) (finding.Request, error) {
	_, _, err := options.parse()
	if err != nil {
		return finding.Request{}, err
	}
	request := model.Files{Program: program, Data: options.Data}.Request(Kind)
	request.Command = command.WithFlags(command.WithInputs([]string{"ulpscope", Kind}, program), "--data", options.Data, "--backends", options.Backends)
	if options.At != "" {
		request.Command = append(request.Command, "--at="+options.At)
	}
	request.Options, err = json.Marshal(options)
	return request, err
}

func (o Options) parse() (targets [2]model.Target, point []float64, err error) {
	names := strings.Split(cmp.Or(o.Backends, "cpu,vulkan"), ",")
	if len(names) != len(targets) {
		return targets, nil, fmt.Errorf("--backends takes two, as in cpu,vulkan; not %q", o.Backends)
	}
	for i, name := range names {
		if targets[i], err = model.ParseTarget(strings.TrimSpace(name)); err != nil {
			return targets, nil, err
		}
	}
	if o.At == "" {
		return targets, nil, nil
	}
	for word := range strings.SplitSeq(o.At, ",") {
		x, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return targets, nil, fmt.Errorf("--at takes finite numbers with commas between, and its value %d is %q", len(point)+1, word)
		}
		point = append(point, x)
	}
	return targets, point, nil
}

// Run is an [engine.RunFunc].
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	targets, point, err := options.parse()
	if err != nil {
		return nil, err
	}
	m, err := model.Load(ctx, request, env.Inputs)
	if err != nil {
		return nil, err
	}
	if point, err = pointFor(ctx, m, point); err != nil {
		return nil, err
	}
	f := Figures{Names: m.UnconstrainedNames, At: floatsOf(point)}
	for i, s := range []*Side{&f.A, &f.B} {
		if *s, err = evaluate(ctx, m, targets[i], point); err != nil {
			return nil, err
		}
	}
	result := &finding.Finding{Kind: Kind, Request: request, Inputs: m.Inputs, Device: f.B.Device}
	if targets[0].Vulkan && !targets[1].Vulkan {
		result.Device = f.A.Device
	}
	f.judge(result)
	if slices.ContainsFunc(append([]finding.Float{f.A.LogP}, f.A.Gradient...), func(x finding.Float) bool { return !pair{a: float64(x)}.finite() }) {
		if place := m.Explain(ctx, point); place != "" {
			result.Evidence.Notes = append(result.Evidence.Notes, place)
		}
	}
	result.Evidence.Notes = slices.Concat(m.Notices, result.Evidence.Notes)
	return result, result.SetFigures(f)
}

// pointFor checks the given point, or finds one.
func pointFor(ctx context.Context, m *model.Loaded, given []float64) ([]float64, error) {
	const namesShown = 8
	names := m.UnconstrainedNames
	if given == nil {
		b, err := m.Open(ctx, model.Target{}, 1)
		if err != nil {
			return nil, err
		}
		defer b.Close() //nolint:errcheck // its results are all in
		start, err := nuts.Start(ctx, nuts.Settings{Names: names, Seed: 1, InitRadius: nuts.UsualRadius}, 1, b)
		return start, m.ExplainStart(ctx, err, "give a point with --at")
	}
	if len(given) == len(names) {
		return given, nil
	}
	listed := strings.Join(names[:min(len(names), namesShown)], ", ")
	if len(names) > namesShown {
		listed += ", …"
	}
	return nil, fmt.Errorf("--at has %s, but the model has %s: %s",
		finding.Plural(int64(len(given)), "value"), finding.Plural(int64(len(names)), "unconstrained parameter"), listed)
}

func evaluate(ctx context.Context, m *model.Loaded, target model.Target, point []float64) (Side, error) {
	b, err := m.Open(ctx, target, 1)
	if err != nil {
		return Side{}, err
	}
	from, to := backend.NewState(len(point)), []backend.State{backend.NewState(len(point))}
	copy(from.Position, point)
	err = b.Advance(ctx, []backend.Request{{From: from, InverseMetric: slices.Repeat([]float64{1}, len(point)), To: to}})
	s := Side{Backend: target.String(), LogP: finding.Float(to[0].LogDensity), Gradient: floatsOf(to[0].Gradient)}
	s.Device, s.Deviation = target.Describe(b)
	return s, cmp.Or(err, b.Close())
}

func floatsOf(values []float64) []finding.Float {
	floats := make([]finding.Float, len(values))
	for i, x := range values {
		floats[i] = finding.Float(x)
	}
	return floats
}
