package vk_test

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/spirv"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
)

const lanes = 32

// accumulator is total[i] += step[i], on the low and the high half of each word.
func accumulator() []uint32 {
	m := spirv.New(lanes)
	pair := m.Vector(m.Int(32), 2)
	step, total, i := m.Buffer(pair), m.Buffer(pair), m.Invocation()
	m.Store(total, i, m.Apply(spirv.IAdd, pair, m.Load(total, i), m.Load(step, i)))
	return m.Words()
}

func newAccumulator(t testing.TB, device *vk.Device) (pipeline *vk.Pipeline, step, total *vk.Buffer) {
	t.Helper()
	step, err1 := device.NewBuffer(3 * lanes)
	total, err2 := device.NewBuffer(3 * lanes)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	pipeline, err := device.NewPipeline(accumulator(), step, total)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline, step, total
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestRunsSeeTheHostsWritesAndEachOthers(t *testing.T) {
	if err := vktest.Validate(t, accumulator()); err != nil {
		t.Fatal(err)
	}
	pipeline, step, total := newAccumulator(t, vktest.Open(t))
	want := make([]uint64, len(total.Words))
	for run, groups := range []int{3, 3, 1, 2} {
		for i := range groups * lanes {
			step.Words[i] = uint64(i)<<32 | uint64(run+1)
			want[i] += step.Words[i]
		}
		if err := pipeline.Run(t.Context(), groups); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(total.Words, want) {
			t.Fatalf("run %d gave %x, want %x", run, total.Words, want)
		}
	}
}

func TestUploadsReachALocalBuffer(t *testing.T) {
	device := vktest.Open(t)
	const words = 3000 * lanes // more than one copy takes
	step, err1 := device.NewLocalBuffer(words)
	total, err2 := device.NewBuffer(words)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	want := make([]uint64, words)
	for i := range want {
		want[i] = uint64(i)
	}
	pipeline, err := device.NewPipeline(accumulator(), step, total)
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	if err := errors.Join(device.Upload(ctx, step, 5, want[5:]), device.Upload(ctx, step, 0, want[:5]), pipeline.Run(ctx, words/lanes)); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(total.Words, want) {
		t.Error("the shader didn't see what was uploaded")
	}
	wantError(t, device.Upload(ctx, step, 1, want), "no room")
}

func TestLimitsAreErrors(t *testing.T) {
	device := vktest.Open(t)
	pipeline, step, _ := newAccumulator(t, device)
	for _, n := range []int{0, -1, int(^uint(0) >> 1)} {
		_, err := device.NewBuffer(n)
		wantError(t, err, "holds from 1 to")
		wantError(t, pipeline.Run(t.Context(), n), "workgroups at once")
	}
	_, err := device.NewPipeline(accumulator())
	wantError(t, err, "buffers, not 0")
	_, err = device.NewPipeline(nil, step)
	wantError(t, err, "empty")
	restore := device.Fake("vkAllocateMemory", func() uintptr { return vk.OutOfDeviceMemory })
	_, err = device.NewBuffer(1)
	wantError(t, err, "the device is out of memory")
	restore()
	if err := pipeline.Run(t.Context(), 1); err != nil {
		t.Errorf("after all that: %v", err)
	}
}

func TestTheValidationLayerIsHeard(t *testing.T) {
	device := vktest.Open(t)
	_, step, _ := newAccumulator(t, device)
	if _, err := device.NewPipeline(accumulator(), step); err == nil {
		t.Error("a shader of two buffers was accepted with one")
	}
	wantError(t, device.Close(), "validation layer: ")
}

func TestALostDeviceStaysLost(t *testing.T) {
	for _, function := range []string{"vkQueueSubmit", "vkWaitForFences"} {
		device := vktest.Open(t)
		pipeline, _, _ := newAccumulator(t, device)
		restore := device.Fake(function, func() uintptr { return vk.DeviceLost })
		first := pipeline.Run(t.Context(), 1)
		restore()
		_, later := device.NewBuffer(1)
		for _, err := range []error{first, pipeline.Run(t.Context(), 1), later} {
			if !errors.Is(err, vk.ErrDeviceLost) {
				t.Errorf("after %s: %v", function, err)
			}
		}
		if err := device.Settle(); err != nil {
			t.Error(err)
		}
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	device := vktest.Open(t)
	pipeline, _, _ := newAccumulator(t, device)
	cause := errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	waits := 0
	defer device.Fake("vkWaitForFences", func() uintptr {
		if waits++; waits == 3 {
			cancel(cause)
		}
		return vk.Timeout
	})()
	if err := pipeline.Run(ctx, 1); !errors.Is(err, cause) || waits != 3 {
		t.Errorf("got %v after %d waits", err, waits)
	}
	wantError(t, pipeline.Run(t.Context(), 1), "an earlier shader did not finish")
}

func TestCancellingBeforeARunLeavesTheDeviceUsable(t *testing.T) {
	pipeline, _, _ := newAccumulator(t, vktest.Open(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := pipeline.Run(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := pipeline.Run(t.Context(), 1); err != nil {
		t.Error(err)
	}
}

func TestAHungDeviceIsNotFreed(t *testing.T) {
	device := vktest.Open(t)
	pipeline, _, _ := newAccumulator(t, device)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	device.Fake("vkWaitForFences", func() uintptr {
		cancel()
		return vk.Timeout
	})
	wantError(t, pipeline.Run(ctx, 1), "canceled")
	wantError(t, device.Close(), "still running a shader")
	if err := device.Settle(); err != nil {
		t.Error(err)
	}
}

func TestAClosedDeviceRefusesWork(t *testing.T) {
	device := vktest.Open(t)
	pipeline, _, _ := newAccumulator(t, device)
	if err := device.Close(); err != nil {
		t.Fatal(err)
	}
	wantError(t, pipeline.Run(t.Context(), 1), "closed")
	_, err := device.NewBuffer(1)
	wantError(t, err, "closed")
}

func TestOlderDrivers(t *testing.T) {
	device := vktest.Open(t)
	if old := device.DescribeAs(1, 0); !strings.Contains(old.Unusable, "1.1 is needed") || old.Name != device.Name {
		t.Errorf("as Vulkan 1.0: %+v", old)
	}
	// What 1.1 has by extensions is what later versions have built in.
	old := device.DescribeAs(1, 1)
	hasBoth := slices.Contains(old.Extensions(), "VK_KHR_shader_float_controls") && slices.Contains(old.Extensions(), "VK_KHR_shader_float16_int8")
	if old.Unusable != "" || old.Version != "1.1.0" || hasBoth && !maps.Equal(old.Floats, device.Floats) {
		t.Errorf("as Vulkan 1.1: %+v", old)
	}
	if _, hasHalf := old.Floats[16]; hasHalf && !slices.Contains(old.Extensions(), "VK_KHR_shader_float16_int8") {
		t.Error("as Vulkan 1.1, it has f16 without the extension")
	}
}

func TestListAgreesWithOpen(t *testing.T) {
	device := vktest.Open(t)
	devices, err := vk.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, ok := device.Floats[32]; !ok || device.Name == "" || devices[device.Index].Name != device.Name {
		t.Errorf("opened %+v of %+v", device.Info, devices)
	}
	_, err = vk.Open(t.Context(), vk.Options{Device: "no such device"})
	wantError(t, err, device.Name)
}

func TestNoDriverIsUnavailable(t *testing.T) {
	for _, variable := range []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
		t.Setenv(variable, filepath.Join(t.TempDir(), "absent.json"))
	}
	_, listing := vk.List(t.Context())
	_, opening := vk.Open(t.Context(), vk.Options{})
	for _, err := range []error{listing, opening} {
		if !errors.Is(err, vk.ErrUnavailable) {
			t.Errorf("got %v", err)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	device, err := vk.Open(b.Context(), vk.Options{})
	if err != nil {
		b.Skip(err)
	}
	defer func() { _ = device.Close() }()
	pipeline, _, _ := newAccumulator(b, device)
	for b.Loop() {
		if err := pipeline.Run(b.Context(), 1); err != nil {
			b.Fatal(err)
		}
	}
}
