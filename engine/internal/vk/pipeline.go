package vk

import (
	"errors"
	"fmt"
)

const (
	storageBufferDescriptor = 7
	computeStage            = 0x20
)

// Pipeline is a compute shader with its buffers, ready to run.
type Pipeline struct {
	device           *Device
	pipeline, layout handle
	*recording
	// recorded is the number of workgroups that commands dispatches, or 0.
	recorded int
}

type layoutBinding struct {
	binding, descriptorType, count, stages uint32
	_                                      uintptr
}

type setLayoutCreateInfo struct {
	header
	_, bindingCount uint32
	bindings        *layoutBinding
}

type pipelineLayoutCreateInfo struct {
	header
	_, setCount uint32
	sets        *handle
	_           list[byte]
}

type shaderModuleCreateInfo struct {
	header
	_    uint32
	size uintptr
	code *uint32
}

type shaderStageCreateInfo struct {
	header
	_, stage uint32
	module   handle
	name     *byte
	_        uintptr
}

type computePipelineCreateInfo struct {
	header
	_         uint32
	stage     shaderStageCreateInfo
	layout, _ handle
	_         int32
}

type descriptorPoolSize struct{ descriptorType, count uint32 }

type descriptorPoolCreateInfo struct {
	header
	_, maxSets uint32
	sizes      list[descriptorPoolSize]
}

type descriptorSetAllocateInfo struct {
	header
	pool    handle
	layouts list[handle]
}

type descriptorBufferInfo struct {
	buffer  handle
	_, size uint64
}

type writeDescriptorSet struct {
	header
	set                               handle
	binding, _, count, descriptorType uint32
	_                                 uintptr
	buffer                            *descriptorBufferInfo
	_                                 uintptr
}

// NewPipeline compiles a SPIR-V module whose entry point is "main". Its storage
// buffers are in set 0, bound in the order given. The module must be valid:
// drivers don't check.
func (d *Device) NewPipeline(code []uint32, buffers ...*Buffer) (*Pipeline, error) {
	if most := d.limits.storageBuffers; len(buffers) < 1 || uint32(len(buffers)) > most {
		return nil, fmt.Errorf("a shader on %s takes from 1 to %d buffers, not %d", d.Name, most, len(buffers))
	}
	if len(code) == 0 {
		return nil, errors.New("the shader is empty")
	}
	p := &Pipeline{device: d}
	setLayout, err := d.newSetLayout(len(buffers))
	if err != nil {
		return nil, err
	}
	layout := &pipelineLayoutCreateInfo{header: header{kind: kindPipelineLayout}, setCount: 1, sets: &setLayout}
	if p.layout, err = d.create("PipelineLayout", layout); err != nil {
		return nil, err
	}
	if p.pipeline, err = d.compile(code, p.layout); err != nil {
		return nil, err
	}
	if p.recording, err = d.newRecording(); err != nil {
		return nil, err
	}
	if p.set, err = d.newSet(setLayout, buffers); err != nil {
		return nil, err
	}
	return p, nil
}

func (d *Device) newSetLayout(buffers int) (handle, error) {
	bindings := make([]layoutBinding, buffers)
	for i := range bindings {
		bindings[i] = layoutBinding{binding: uint32(i), descriptorType: storageBufferDescriptor, count: 1, stages: computeStage}
	}
	return d.create("DescriptorSetLayout", &setLayoutCreateInfo{
		header: header{kind: kindDescriptorSetLayout}, bindingCount: uint32(buffers), bindings: &bindings[0],
	})
}

func (d *Device) compile(code []uint32, layout handle) (handle, error) {
	module, err := d.create("ShaderModule", &shaderModuleCreateInfo{
		header: header{kind: kindShaderModule}, size: 4 * uintptr(len(code)), code: &code[0],
	})
	if err != nil {
		return 0, err
	}
	info := &computePipelineCreateInfo{
		header: header{kind: kindComputePipeline},
		stage:  shaderStageCreateInfo{header: header{kind: kindShaderStage}, stage: computeStage, module: module, name: cString("main")},
		layout: layout,
	}
	var pipeline handle
	if err := d.call("vkCreateComputePipelines", nil, 1, info, nil, &pipeline); err != nil {
		return 0, err
	}
	d.owned = append(d.owned, object{pipeline, "vkDestroyPipeline"})
	return pipeline, nil
}

func (d *Device) newSet(layout handle, buffers []*Buffer) (handle, error) {
	pool, err := d.create("DescriptorPool", &descriptorPoolCreateInfo{
		header: header{kind: kindDescriptorPool}, maxSets: 1,
		sizes: listOf(descriptorPoolSize{storageBufferDescriptor, uint32(len(buffers))}),
	})
	if err != nil {
		return 0, err
	}
	var set handle
	if err := d.call("vkAllocateDescriptorSets", &descriptorSetAllocateInfo{header{kind: kindDescriptorSet}, pool, listOf(layout)}, &set); err != nil {
		return 0, err
	}
	writes := make([]writeDescriptorSet, len(buffers))
	for i, b := range buffers {
		writes[i] = writeDescriptorSet{
			header: header{kind: kindWriteDescriptorSet}, set: set, binding: uint32(i), count: 1,
			descriptorType: storageBufferDescriptor, buffer: &descriptorBufferInfo{buffer: b.buffer, size: b.size},
		}
	}
	d.do("vkUpdateDescriptorSets", len(writes), &writes[0], 0, nil)
	return set, nil
}
