package vk

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// The wanted values are what a C compiler makes of vulkan_core.h 1.3.239 on amd64.
// A structure that the driver writes and that is too short would corrupt memory.
func TestLayouts(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("Vulkan is loaded only on 64-bit platforms")
	}
	for name, pair := range map[string][2]uintptr{
		"properties2":             {unsafe.Sizeof(properties2{}), 840},
		"properties2.limits":      {unsafe.Offsetof(properties2{}.limits), 312},
		"limits":                  {unsafe.Sizeof(limits{}), 504},
		"storageBufferRange":      {unsafe.Offsetof(limits{}.storageBufferRange), 28},
		"storageBuffers":          {unsafe.Offsetof(limits{}.storageBuffers), 76},
		"workGroupCount":          {unsafe.Offsetof(limits{}.workGroupCount), 220},
		"driverProperties":        {unsafe.Sizeof(driverProperties{}), 536},
		"floatControlsProperties": {unsafe.Sizeof(floatControlsProperties{}), 88},
		"features2":               {unsafe.Sizeof(features2{}), 240},
		"features2.float64":       {unsafe.Offsetof(features2{}.float64), 172},
		"float16Features":         {unsafe.Sizeof(float16Features{}), 24},
		"queueFamilyProperties":   {unsafe.Sizeof(queueFamilyProperties{}), 24},
		"memoryProperties":        {unsafe.Sizeof(memoryProperties{}), 520},
		"memoryRequirements":      {unsafe.Sizeof(memoryRequirements{}), 24},
		"extensionProperties":     {unsafe.Sizeof(extensionProperties{}), 260},
		"instance":                {unsafe.Sizeof(instanceCreateInfo{}), 64},
		"application":             {unsafe.Sizeof(applicationInfo{}), 48},
		"device":                  {unsafe.Sizeof(deviceCreateInfo{}), 72},
		"queue":                   {unsafe.Sizeof(queueCreateInfo{}), 40},
		"buffer":                  {unsafe.Sizeof(bufferCreateInfo{}), 56},
		"computePipeline":         {unsafe.Sizeof(computePipelineCreateInfo{}), 96},
		"pipelineLayout":          {unsafe.Sizeof(pipelineLayoutCreateInfo{}), 48},
		"writeDescriptorSet":      {unsafe.Sizeof(writeDescriptorSet{}), 64},
		"submit":                  {unsafe.Sizeof(submitInfo{}), 72},
		"commandBufferBegin":      {unsafe.Sizeof(flagsInfo{}), 32},
		"messenger":               {unsafe.Sizeof(messengerCreateInfo{}), 48},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: %d, and C has %d", name, pair[0], pair[1])
		}
	}
}

func TestChoose(t *testing.T) {
	devices := []Info{
		{Index: 0, Name: "llvmpipe (LLVM 15.0.6)", Kind: CPU, Driver: "llvmpipe Mesa 22.3.6"},
		{Index: 1, Name: "Old Card", Kind: DiscreteGPU, Unusable: "too old"},
		{Index: 2, Name: "Intel Graphics", Kind: IntegratedGPU, Driver: "Intel open-source Mesa driver"},
		{Index: 3, Name: "GeForce RTX 4090", Kind: DiscreteGPU, Driver: "NVIDIA"},
		{Index: 4, Name: "GeForce RTX 3060", Kind: DiscreteGPU, Driver: "NVIDIA"},
	}
	for name, want := range map[string]int{"": 3, "0": 0, "4": 4, "INTEL": 2, "lavapipe": 0, "4090": 3, "rtx 30": 4} {
		if got, err := Choose(devices, name); err != nil || got.Index != want {
			t.Errorf("%q chose %d, %v; want %d", name, got.Index, err, want)
		}
	}
	for name, want := range map[string]string{
		"6": "there is vulkan:0, llvmpipe", "-1": "no Vulkan device is called", "radeon": "vulkan:4, GeForce",
		"nvidia": "by its number: vulkan:3, GeForce RTX 4090; vulkan:4", "1": "Old Card: too old",
	} {
		if _, err := Choose(devices, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", name, err, want)
		}
	}
	if got, err := Choose(devices[:2], ""); err != nil || got.Index != 0 {
		t.Errorf("chose %d, %v; want the usable one", got.Index, err)
	}
}

func TestDeclarable(t *testing.T) {
	const rtz = RoundingModeRTZ
	for _, c := range []struct {
		independence Independence
		floats       map[int]Controls
		width        int
		want         []int
	}{
		{AllIndependent, map[int]Controls{16: rtz, 32: 0, 64: rtz}, 16, []int{16}},
		{AllIndependent, map[int]Controls{16: rtz, 32: 0, 64: rtz}, 32, nil},
		{AllIndependent, map[int]Controls{32: rtz}, 64, nil},
		{Only32Independent, map[int]Controls{16: rtz, 32: 0, 64: rtz}, 16, []int{16, 64}},
		{Only32Independent, map[int]Controls{16: 0, 32: rtz, 64: rtz}, 64, nil},
		{Only32Independent, map[int]Controls{16: 0, 32: rtz, 64: rtz}, 32, []int{32}},
		{NoneIndependent, map[int]Controls{16: rtz, 32: rtz}, 32, []int{16, 32}},
		{NoneIndependent, map[int]Controls{16: 0, 32: rtz}, 32, nil},
	} {
		device := Info{Floats: c.floats, Rounding: c.independence, Subnormals: AllIndependent}
		if got := device.Declarable(rtz, c.width); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestMemoryOfADiscreteGPU(t *testing.T) {
	const host, deviceCoherentAMD = hostVisible | hostCoherent, 0x40
	types := []memoryType{
		{flags: deviceLocal}, {flags: host | deviceLocal}, {flags: host}, {flags: host | hostCached},
		{flags: hostVisible | hostCached}, {flags: host | hostCached | deviceCoherentAMD},
	}
	for allowed, want := range map[uint32][]uint32{0b111111: {3, 2, 1}, 0b110011: {1}, 0b000001: nil} {
		if got := hostMemoryTypes(types, allowed); !slices.Equal(got, want) {
			t.Errorf("of %b: got %v, want %v", allowed, got, want)
		}
	}
}

func TestADriverThatHangsAsItStartsCanBeLeft(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	release, discarded := make(chan struct{}), make(chan int)
	_, err := await(ctx, func() (int, error) {
		cancel()
		<-release
		return 7, nil
	}, func(made int) { discarded <- made })
	close(release)
	if late := <-discarded; !errors.Is(err, context.Canceled) || late != 7 {
		t.Errorf("got %v, and %d was discarded", err, late)
	}
}
