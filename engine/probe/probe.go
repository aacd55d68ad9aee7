// Package probe takes leapfrog steps of a Stan model on two backends, or replays
// those of another sampler, and says how they differ and why. Make a request with
// [NewRequest] and carry it out with [Run].
package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
)

// Kind is the kind of a probe's requests and findings.
const Kind = "probe"

const traceRole = "Trace"

// Options say what to probe.
type Options struct {
	// Data names the model's data, in CmdStan's JSON.
	Data string `json:"data,omitempty"`
	// Backends is two backends with a comma between, and empty is cpu,vulkan. With a trace it is one, and empty is cpu.
	Backends string `json:"backends,omitempty"`
	// At is the unconstrained point, with commas between its values. Empty is
	// where the sampler's first chain starts from seed 1.
	At string `json:"at,omitempty"`
	// Steps counts the leapfrog steps, up to 32. Zero is 8.
	Steps int `json:"steps,omitempty"`
	// StepSize is found as the sampler finds its first, if it is zero.
	StepSize float64 `json:"step_size,omitempty"`
	// AllowRounding lets two backends pass whose bits differ harmlessly.
	AllowRounding bool `json:"allow_rounding,omitempty"`
	// Against names a leapfrog trace to replay. WriteTrace names a new file for one of our own.
	Against    string `json:"against,omitempty"`
	WriteTrace string `json:"write_trace,omitempty"`
}

// NewRequest asks for a probe of the Stan program of the given name.
func NewRequest(program string, options Options) (finding.Request, error) {
	_, _, err := options.parse()
	if err != nil {
		return finding.Request{}, err
	}
	request := model.Files{Program: program, Data: options.Data}.Request(Kind)
	if options.Against != "" {
		request.Inputs, request.Roles = append(request.Inputs, options.Against), append(request.Roles, traceRole)
	}
	request.Command = options.command(program)
	request.Options, err = json.Marshal(options)
	return request, err
}

func (o Options) command(program string) []string {
	given := func(x float64) string {
		if x == 0 {
			return ""
		}
		return fmt.Sprint(x)
	}
	words := command.WithFlags(command.WithInputs([]string{"ulpscope", Kind}, program), "--data", o.Data, "--backends", o.Backends,
		"--steps", given(float64(o.Steps)), "--step-size", given(o.StepSize), "--against", o.Against, "--write-trace", o.WriteTrace)
	if o.AllowRounding {
		words = append(words, "--allow-rounding")
	}
	if o.At != "" {
		words = append(words, "--at="+o.At)
	}
	return words
}

func (o Options) check() error {
	switch {
	case o.Steps < 0 || o.Steps > backend.MaxSteps:
		return fmt.Errorf("--steps takes 1 to %d, not %d", backend.MaxSteps, o.Steps)
	case !(math.Abs(o.StepSize) <= math.MaxFloat64):
		return fmt.Errorf("--step-size takes a finite number, not %v", o.StepSize)
	case o.Against != "" && (o.At != "" || o.Steps != 0 || o.StepSize != 0 || o.WriteTrace != ""):
		return errors.New("--against takes its steps from the trace, so leave out --at, --steps, --step-size and --write-trace")
	case o.WriteTrace == "-":
		return errors.New("--write-trace takes a file, since the report goes to standard output")
	case o.Against+o.WriteTrace != "" && strings.Contains(o.Backends, ","):
		return fmt.Errorf("with a trace, --backends takes one, as in vulkan; not %q", o.Backends)
	}
	return nil
}

func (o Options) parse() (targets [2]model.Target, point []float64, err error) {
	if err := o.check(); err != nil {
		return targets, nil, err
	}
	if o.Against+o.WriteTrace == "" {
		targets, err = model.ParsePair(o.Backends)
	} else {
		targets[0], err = model.ParseTarget(cmp.Or(o.Backends, "cpu"))
	}
	if err != nil || o.At == "" {
		return targets, nil, err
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

// Run is an [engine.RunFunc]. It writes a file only for WriteTrace, and overwrites none.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	targets, point, err := options.parse()
	if err != nil {
		return nil, err
	}
	defer runenv.OwnInputs(&env, request)()
	m, err := model.Load(ctx, request, env.Inputs)
	if err != nil {
		return nil, err
	}
	var result *finding.Finding
	if options.Against != "" {
		result, err = replay(ctx, m.On(targets[0]), request, env.Inputs)
	} else {
		result, err = options.step(ctx, m, targets, point, request.Dir)
	}
	if err != nil {
		return nil, err
	}
	result.Kind, result.Request, result.Inputs = Kind, request, append(m.Inputs, result.Inputs...)
	result.Evidence.Notes = append(m.Notices, result.Evidence.Notes...)
	return result, nil
}

func replay(ctx context.Context, side *model.Side, request finding.Request, inputs *input.Set) (*finding.Finding, error) {
	if request.Roles[len(request.Roles)-1] != traceRole {
		return nil, errors.New("the request doesn't say which of its inputs is the trace")
	}
	file, err := inputs.Open(ctx, request.Inputs[len(request.Inputs)-1])
	if err != nil {
		return nil, err
	}
	text, err := file.Text(ctx)
	if err != nil {
		return nil, err
	}
	trace, err := leapfrog.ReadTrace(file.Info().Name, text, side.Model.UnconstrainedNames)
	if err != nil {
		return nil, err
	}
	result, err := leapfrog.Against(ctx, side, trace)
	if err == nil {
		result.Inputs = []finding.Input{file.Info()}
	}
	return result, err
}

// step takes steps of our own, for a comparison or for a trace.
func (o Options) step(ctx context.Context, m *model.Loaded, targets [2]model.Target, point []float64, dir string) (*finding.Finding, error) {
	a := m.On(targets[0])
	point, err := pointFor(ctx, a, point)
	if err != nil {
		return nil, err
	}
	course := leapfrog.Course{At: point, Steps: o.Steps, StepSize: o.StepSize}
	if o.WriteTrace != "" {
		return leapfrog.WriteTrace(ctx, a, course, dir, o.WriteTrace)
	}
	pair, err := leapfrog.Open(ctx, a, m.On(targets[1]))
	if err != nil {
		return nil, err
	}
	result, err := pair.Probe(ctx, course, o.AllowRounding)
	return result, cmp.Or(err, pair.Close())
}

// pointFor checks the given point, or finds one.
func pointFor(ctx context.Context, side *model.Side, given []float64) ([]float64, error) {
	names := side.Model.UnconstrainedNames
	if given == nil {
		start, err := nuts.Start(ctx, nuts.Settings{Names: names, Seed: 1, InitRadius: nuts.UsualRadius}, 1, side.Plain().Definition())
		return start, side.Model.ExplainStart(ctx, err, "give a point with --at")
	}
	if len(given) == len(names) {
		return given, nil
	}
	return nil, fmt.Errorf("--at has %s, but the model has %s", finding.Plural(len(given), "value"), leapfrog.Parameters(names))
}
