package vk

import (
	"context"
	"errors"
	"fmt"
	"time"
)

type memoryBarrier struct {
	header
	before, after uint32
}

type submitInfo struct {
	header
	_        list[handle]
	_        uintptr
	commands list[handle]
	_        list[handle]
}

// Run dispatches so many workgroups and waits for them. Afterwards the host and
// later runs see what they wrote. If ctx ends first, Run returns its cause; the
// shader may still be running, so the device is then good only for closing.
func (p *Pipeline) Run(ctx context.Context, groups int) error {
	d := p.device
	if most := d.limits.workGroupCount[0]; groups < 1 || uint64(groups) > uint64(most) {
		return fmt.Errorf("%s runs from 1 to %d workgroups at once, not %d", d.Name, most, groups)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := d.call("vkResetFences", 1, &d.done); err != nil {
		return err
	}
	if err := p.record(groups); err != nil {
		return d.noteLoss(err)
	}
	submit := &submitInfo{header: header{kind: kindSubmit}, commands: listOf(p.commands)}
	if err := d.instance.call("vkQueueSubmit", d.queue, 1, submit, d.done); err != nil {
		return d.noteLoss(err)
	}
	d.busy = true
	if err := d.wait(ctx); err != nil {
		d.broken = fmt.Errorf("an earlier shader did not finish: %w", err)
		return err
	}
	return nil
}

func (d *Device) wait(ctx context.Context) error {
	const glance = 20 * time.Millisecond // how often ctx is looked at; the work's end wakes us at once
	for {
		if err := d.waitFor(glance); !errors.Is(err, timeout) {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// record writes the pipeline's commands, unless they are already the right ones.
func (p *Pipeline) record(groups int) error {
	const (
		computeBindPoint                  = 1
		shaderStage, hostStage            = 0x800, 0x4000
		shaderRead, shaderWrite, hostRead = 0x20, 0x40, 0x2000
	)
	if p.recorded == groups {
		return nil
	}
	p.recorded = 0
	in := p.device.instance
	if err := in.call("vkBeginCommandBuffer", p.commands, &flagsInfo{header: header{kind: kindCommandBufferBegin}}); err != nil {
		return err
	}
	in.do("vkCmdBindPipeline", p.commands, computeBindPoint, p.pipeline)
	in.do("vkCmdBindDescriptorSets", p.commands, computeBindPoint, p.layout, 0, 1, &p.set, 0, nil)
	in.do("vkCmdDispatch", p.commands, groups, 1, 1)
	// A submit makes the host's writes visible, but a fence doesn't do so for the shader's.
	barrier := &memoryBarrier{header{kind: kindMemoryBarrier}, shaderWrite, shaderRead | shaderWrite | hostRead}
	in.do("vkCmdPipelineBarrier", p.commands, shaderStage, shaderStage|hostStage, 0, 1, barrier, 0, nil, 0, nil)
	if err := in.call("vkEndCommandBuffer", p.commands); err != nil {
		return err
	}
	p.recorded = groups
	return nil
}
