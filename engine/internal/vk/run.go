package vk

import (
	"context"
	"fmt"
	"time"
	"unsafe"
)

type commandBufferAllocateInfo struct {
	header
	pool     handle
	_, count uint32
}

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

// recording is a command buffer, with all that writing and submitting it point to.
type recording struct {
	commands, set handle
	begin         flagsInfo
	barrier       memoryBarrier
	submit        submitInfo
}

func (d *Device) newRecording() (*recording, error) {
	const shaderRead, shaderWrite, transferWrite, hostRead = 0x20, 0x40, 0x1000, 0x2000
	r := &recording{
		begin:   flagsInfo{header: header{kind: kindCommandBufferBegin}},
		barrier: memoryBarrier{header{kind: kindMemoryBarrier}, shaderWrite | transferWrite, shaderRead | shaderWrite | transferWrite | hostRead},
	}
	r.submit = submitInfo{header: header{kind: kindSubmit}, commands: listOf(unsafe.Slice(&r.commands, 1)...)}
	d.recordings = append(d.recordings, r)
	info := &commandBufferAllocateInfo{header: header{kind: kindCommandBuffer}, pool: d.pool, count: 1}
	if err := d.call("vkAllocateCommandBuffers", info, &r.commands); err != nil {
		return nil, err
	}
	return r, nil
}

// MaxGroups is the most workgroups that one run can have.
func (i Info) MaxGroups() int { return int(min(i.limits.workGroupCount[0], 1<<31-1)) }

// Run dispatches so many workgroups and waits for them. Afterwards the host and
// later runs see what they wrote. If ctx ends first, Run returns its cause; the
// shader may still be running, so the device is then good only for closing.
// After the first run, it doesn't allocate.
func (p *Pipeline) Run(ctx context.Context, groups int) error {
	d := p.device
	if most := d.MaxGroups(); groups < 1 || groups > most {
		return fmt.Errorf("%s runs from 1 to %d workgroups at once, not %d", d.Name, most, groups)
	}
	if p.recorded != groups {
		if err := p.record(ctx, groups); err != nil {
			return err
		}
	}
	return d.submit(ctx, p.recording)
}

func (p *Pipeline) record(ctx context.Context, groups int) error {
	const computeBindPoint = 1
	d, commands := p.device, uintptr(p.commands)
	p.recorded = 0
	if err := d.begin(ctx, p.recording); err != nil {
		return err
	}
	d.instance.direct("vkCmdBindPipeline", commands, computeBindPoint, uintptr(p.pipeline))
	d.instance.direct("vkCmdBindDescriptorSets", commands, computeBindPoint, uintptr(p.layout), 0, 1, addressOf(&p.set), 0, 0)
	d.instance.direct("vkCmdDispatch", commands, uintptr(groups), 1, 1)
	if err := d.end(p.recording); err != nil {
		return err
	}
	p.recorded = groups
	return nil
}

// Err says why the device can't be used any more, if it can't. The Words of its buffers may then be gone.
func (d *Device) Err() error { return d.broken }

// ready says why no work may start, if none may.
func (d *Device) ready(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return d.broken
}

func (d *Device) begin(ctx context.Context, r *recording) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	return d.noteLoss(d.instance.check("vkBeginCommandBuffer", uintptr(r.commands), addressOf(&r.begin)))
}

// end closes with a barrier. A submit makes the host's writes visible, but a fence doesn't do so for the device's.
func (d *Device) end(r *recording) error {
	const shaderStage, transferStage, hostStage = 0x800, 0x1000, 0x4000
	const writers = shaderStage | transferStage
	d.instance.direct("vkCmdPipelineBarrier", uintptr(r.commands), writers, writers|hostStage, 0, 1, addressOf(&r.barrier), 0, 0, 0, 0)
	return d.noteLoss(d.instance.check("vkEndCommandBuffer", uintptr(r.commands)))
}

// submit runs what was recorded, and waits for it.
func (d *Device) submit(ctx context.Context, r *recording) error {
	if err := d.ready(ctx); err != nil {
		return err
	}
	if err := d.instance.check("vkResetFences", uintptr(d.device), 1, addressOf(&d.done)); err != nil {
		return d.noteLoss(err)
	}
	if err := d.instance.check("vkQueueSubmit", uintptr(d.queue), 1, addressOf(&r.submit), uintptr(d.done)); err != nil {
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
		if r := d.waitFor(glance); r != timeout {
			return r.of("vkWaitForFences")
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}
