// Package gpu runs vectors in Vulkan compute shaders, and knows which results
// Vulkan's own rules permit.
package gpu

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

const (
	// batch is how many vectors one dispatch takes. As a multiple of the workgroup's
	// size, it keeps the last workgroup inside the buffers.
	batch = 1024 * workgroupSize
	// timeLimit is for one dispatch, which takes milliseconds unless the device hangs.
	timeLimit = time.Minute
)

// Target is a Vulkan device. It is also a [target.Rulebook] and [target.Selective].
type Target struct {
	info vk.Info
	// kernels holds the kernel of each vector.Spec seen.
	kernels sync.Map

	mu                sync.Mutex
	device            *vk.Device
	operands, results *vk.Buffer
	pipelines         map[kernel]*vk.Pipeline
}

// Open opens the device whose index or name is given, or the best one for "".
func Open(ctx context.Context, name string) (*Target, error) {
	device, err := vk.Open(ctx, vk.Options{Device: name})
	if err != nil {
		return nil, err
	}
	return newTarget(device), nil
}

func newTarget(device *vk.Device) *Target {
	return &Target{info: device.Info, device: device, pipelines: map[kernel]*vk.Pipeline{}}
}

// Info names the device and its driver.
func (t *Target) Info() target.Info {
	return target.Info{
		Name:    fmt.Sprintf("vulkan:%d", t.info.Index),
		Device:  t.info.Name + ", " + t.info.Driver,
		NoFlags: true,
	}
}

func (t *Target) kernelFor(spec vector.Spec) (kernel, error) {
	if k, ok := t.kernels.Load(spec); ok {
		return k.(kernel), nil
	}
	k, err := kernelFor(t.info, spec)
	if err == nil {
		t.kernels.Store(spec, k)
	}
	return k, err
}

// CanRun says why a shader on this device can't compute spec, if it can't.
func (t *Target) CanRun(spec vector.Spec) error {
	_, err := t.kernelFor(spec)
	return err
}

// Declines the conversions that IEEE 754 calls invalid. All that it asks of them
// is a flag, and SPIR-V leaves their result undefined.
func (t *Target) Declines(spec vector.Spec, _ bool) func(*vector.Vector) target.Unsupported {
	if !spec.Function.Result.IsInteger() {
		return nil
	}
	convert := spec.Function.Bind(spec.Mode)
	return func(v *vector.Vector) target.Unsupported {
		if _, flags := convert(v.Operands[0], v.Operands[1], v.Operands[2]); flags&softfloat.Invalid != 0 {
			return "SPIR-V leaves the conversion of a NaN or an out-of-range value undefined"
		}
		return ""
	}
}

// Rules names the specification that [Target.Permits] follows.
func (t *Target) Rules() string { return "Vulkan" }

// Permits reports whether Vulkan allows got's result, given what the shader for spec declares.
func (t *Target) Permits(spec vector.Spec, got vector.Vector) bool {
	k, err := t.kernelFor(spec)
	return err == nil && k.permits(got.Operands, got.Result)
}

// Run fills in the results. Vulkan has no flags, so those are cleared.
func (t *Target) Run(ctx context.Context, spec vector.Spec, vectors []vector.Vector) error {
	k, err := t.kernelFor(spec)
	if err != nil {
		return err
	}
	for len(vectors) > 0 {
		n := min(batch, len(vectors))
		if err := t.dispatch(ctx, k, vectors[:n]); err != nil {
			return fmt.Errorf("running %s on %s: %w", spec, t.info.Name, err)
		}
		vectors = vectors[n:]
	}
	return nil
}

func (t *Target) dispatch(ctx context.Context, k kernel, vectors []vector.Vector) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	pipeline, err := t.pipelineFor(k)
	if err != nil {
		return err
	}
	arity := k.function.Arity()
	for i := range vectors {
		for j := range arity {
			t.operands.Words[i*arity+j] = vectors[i].Operands[j].Lo
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errors.New("the device gave no answer within a minute"))
	defer cancel()
	if err := pipeline.Run(ctx, (len(vectors)+workgroupSize-1)/workgroupSize); err != nil {
		return err
	}
	mask := ^uint64(0) >> (64 - k.function.Result.Width())
	for i := range vectors {
		vectors[i].Result, vectors[i].Flags = softfloat.Bits{Lo: t.results.Words[i] & mask}, 0
	}
	return nil
}

// pipelineFor compiles a kernel, and makes the buffers, when they are first needed.
func (t *Target) pipelineFor(k kernel) (pipeline *vk.Pipeline, err error) {
	if t.device == nil {
		return nil, errors.New("the device is closed")
	}
	if pipeline, ok := t.pipelines[k]; ok {
		return pipeline, nil
	}
	if t.results == nil {
		if t.operands, err = t.device.NewBuffer(3 * batch); err != nil {
			return nil, err
		}
		if t.results, err = t.device.NewBuffer(batch); err != nil {
			return nil, err
		}
	}
	if pipeline, err = t.device.NewPipeline(k.shader(), t.operands, t.results); err == nil {
		t.pipelines[k] = pipeline
	}
	return pipeline, err
}

// Close frees the device.
func (t *Target) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	device := t.device
	if device == nil {
		return nil
	}
	t.device = nil // its buffers' memory goes with it
	return device.Close()
}
