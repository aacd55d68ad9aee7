// Package vulkan runs programs in a compute shader, with the bits of [ir.Program.Run].
//
// Each chain has a workgroup of 32 lanes, which takes all the leapfrog steps of
// a request. A program is first lowered to a plan, in which maps, sums and scans
// are all flat loops whose tables, and not whose code, grow with the data. The
// plan is then written as SPIR-V.
package vulkan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

// Options say where to run, and how much at once.
type Options struct {
	// Device is a name for [vk.Choose].
	Device string
	// Chains is the most requests that one Advance may have. Less than 1 counts as 1.
	Chains int
}

// Open compiles a program, whose results are a log density and its gradient, for a device.
func Open(ctx context.Context, program *ir.Program, options Options) (backend.Backend, error) {
	r, err := open(ctx, program, options, false)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func open(ctx context.Context, program *ir.Program, options Options, exposed bool) (*runner, error) {
	device, err := vk.Open(ctx, vk.Options{Device: options.Device})
	if err != nil {
		return nil, err
	}
	r, err := start(ctx, device, program, max(1, options.Chains), exposed)
	if err != nil {
		_ = device.Close() // all that it could add is that an interrupted driver is still busy
		return nil, fmt.Errorf("starting the model on %s: %w", device.Name, err)
	}
	return r, nil
}

func start(ctx context.Context, device *vk.Device, program *ir.Program, chains int, exposed bool) (*runner, error) {
	if _, ok := device.Floats[64]; !ok {
		return nil, errors.New("its shaders have no 64-bit floats; choose another of `ulpscope devices`, or the backend cpu")
	}
	narrows := slices.ContainsFunc(program.Stages, func(s ir.Stage) bool {
		return slices.ContainsFunc(s.Instructions, func(in ir.Instruction) bool { return in.Narrow })
	})
	found, err := probe(ctx, device, narrows)
	if err != nil {
		return nil, err
	}
	s := usualSettings(device, found, chains)
	s.exposed = exposed
	return newRunner(ctx, device, program, s)
}

// settings are what a runner has to live with.
type settings struct {
	behaviour
	chains int
	// iterations bounds those of one submit, and words the size of one buffer. Weight is what the shader should stay within.
	iterations, words, weight int
	// exposed stores every result, in memory that the host can read.
	exposed bool
}

func usualSettings(device *vk.Device, found behaviour, chains int) settings {
	return settings{behaviour: found, chains: chains, iterations: iterationBudget, words: device.MaxWords(), weight: weightLimit}
}

// runner is the backend.
type runner struct {
	settings
	device   *vk.Device
	pipeline *vk.Pipeline
	budget   budget
	// width is how many chains the buffers have room for.
	width   int
	mailbox mailbox
	mail    []float64
	// work is the first chain's work array, if it is exposed.
	work []float64
}

func newRunner(ctx context.Context, device *vk.Device, program *ir.Program, s settings) (*runner, error) {
	if program.Parameters < 1 || program.ResultCount != program.Parameters+1 {
		return nil, fmt.Errorf("a program of %d parameters and %d results is no density with its gradient", program.Parameters, program.ResultCount)
	}
	c, err := compile(ctx, program, device.Info, s)
	if err != nil {
		return nil, err
	}
	p := c.plan
	r := &runner{settings: s, device: device, budget: c.budget, mailbox: mailbox{p.parameters}}
	c.tables = append(c.tables, make([]int32, 2-len(c.tables)%2)...) // whole words, and at least one
	if needed := max(len(p.constants)+p.size, len(c.tables)/2, r.mailbox.words()); needed > s.words {
		const wordsInMiB = 1 << 17
		return nil, fmt.Errorf("one chain needs a buffer of %d MiB, and the device allows %d MiB; use less data, another device or the backend cpu",
			(needed+wordsInMiB-1)/wordsInMiB, s.words/wordsInMiB)
	}
	r.width = min(s.chains, (s.words-len(p.constants))/p.size, s.words/r.mailbox.words(), device.MaxGroups())
	buffers, err := r.newBuffers(ctx, p, view[uint64](c.tables))
	if err != nil {
		return nil, fmt.Errorf("making room for %d chains: %w", r.width, err)
	}
	if r.pipeline, err = device.NewPipeline(c.code, buffers...); err != nil {
		return nil, err
	}
	// Some drivers compile at the first dispatch. This one asks for no steps.
	return r, r.pipeline.Run(ctx, 1)
}

// newBuffers makes and fills the shader's buffers.
func (r *runner) newBuffers(ctx context.Context, p *plan, tables []uint64) ([]*vk.Buffer, error) {
	newWork := r.device.NewLocalBuffer
	if r.exposed {
		newWork = r.device.NewBuffer
	}
	work, err := newWork(len(p.constants) + r.width*p.size)
	if err != nil {
		return nil, err
	}
	if r.exposed {
		r.work = view[float64](work.Words)[len(p.constants):]
	}
	lookUps, err := r.device.NewLocalBuffer(len(tables))
	if err != nil {
		return nil, err
	}
	mail, err := r.device.NewBuffer(r.width * r.mailbox.words())
	if err != nil {
		return nil, err
	}
	r.mail = view[float64](mail.Words)
	if err = r.device.Upload(ctx, lookUps, 0, tables); err == nil {
		err = r.device.Upload(ctx, work, 0, view[uint64](p.constants))
	}
	for chain := 0; chain < r.width && err == nil; chain++ {
		err = r.device.Upload(ctx, work, len(p.constants)+chain*p.size+p.parameters, view[uint64](p.initial))
	}
	return []*vk.Buffer{work, lookUps, mail}, err
}

// view is the same memory as numbers of another type.
func view[To float64 | uint64, From float64 | uint64 | int32](numbers []From) []To {
	bytes := len(numbers) * int(unsafe.Sizeof(From(0)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(numbers))), bytes/8)
}

func (r *runner) Device() (name, deviation string) {
	return r.device.Name + ", " + r.device.Driver, r.deviation()
}

func (r *runner) Close() error { return r.device.Close() }
