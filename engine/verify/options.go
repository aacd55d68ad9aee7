package verify

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/sampler"
)

// Options say what to verify. Start from [Defaults].
type Options struct {
	// Sampling is for both sides, and its Backend is not used. Its Output gets the folders a and b.
	Sampling sampler.Options `json:"sampling"`
	// Backends is two backends with a comma between. Empty is cpu,vulkan.
	Backends string `json:"backends,omitempty"`
	// StandIn lets the CPU take the place of Vulkan where there is no device with float64, and the
	// headline then says so. It is for a demonstration: the result shows nothing of Vulkan.
	StandIn bool `json:"stand_in,omitempty"`
	// Contract is parity's. Empty is its default.
	Contract parity.Contract `json:"contract,omitempty"`
	// Against names the session that Earlier was taken from. It is not read again.
	Against string   `json:"against,omitempty"`
	Earlier []Record `json:"earlier,omitempty"`
}

// Defaults are the sampler's.
func Defaults() Options { return Options{Sampling: sampler.Defaults()} }

// NewRequest asks for a verification on the Stan program of the given name.
func NewRequest(program string, options Options) (finding.Request, error) {
	plan, _, err := options.parse()
	if err != nil {
		return finding.Request{}, err
	}
	options.Sampling = plan.Options
	request := model.Files{Program: program, Data: plan.Data, Init: plan.InitFile}.Request(Kind)
	request.Command = command.WithFlags(command.WithInputs([]string{"ulpscope", Kind}, program),
		"--data", plan.Data, "--backends", options.Backends, "--contract", string(options.Contract), "--against", options.Against)
	request.Command = append(request.Command, plan.Flags(Defaults().Sampling)...)
	request.Options, err = json.Marshal(options)
	return request, err
}

func (o Options) parse() (plan sampling.Plan, targets [2]model.Target, err error) {
	if o.Sampling.Shard != "" {
		return plan, targets, errors.New("verify takes no --shard; split sample on each backend instead, with different seeds and -o folders, and give both folders to parity")
	}
	if targets, err = model.ParsePair(o.Backends); err != nil {
		return plan, targets, err
	}
	switch o.Contract {
	case "", parity.Quantile, parity.Robust, parity.Moments:
	default:
		return plan, targets, fmt.Errorf("--contract takes quantile, robust or moments, not %q", o.Contract)
	}
	o.Sampling.Backend = targets[0].String()
	plan, err = sampling.NewPlan(o.Sampling)
	return plan, targets, err
}
