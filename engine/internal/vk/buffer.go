package vk

import (
	"context"
	"errors"
	"fmt"
	"unsafe"
)

// The bits of VkMemoryPropertyFlags.
const (
	deviceLocal  = 1
	hostVisible  = 2
	hostCoherent = 4
	hostCached   = 8
)

// Buffer is a storage buffer that shaders read and write.
type Buffer struct {
	// Words is its memory, zero at first. The host may touch it between runs,
	// until the device is closed. A local buffer has none.
	Words  []uint64
	buffer handle
	size   uint64
}

type bufferCreateInfo struct {
	header
	_        uint32
	size     uint64
	usage, _ uint32
	_        list[uint32]
}

type memoryRequirements struct {
	size, _      uint64
	allowedTypes uint32
}

type memoryAllocateInfo struct {
	header
	size       uint64
	memoryType uint32
}

// MaxWords is the most 64-bit words that one buffer can hold.
func (i Info) MaxWords() int { return int(i.limits.storageBufferRange / 8) }

// NewBuffer makes a buffer of so many 64-bit words, which the host can read and write.
func (d *Device) NewBuffer(words int) (*Buffer, error) {
	b, memory, err := d.newBuffer(words, hostMemoryTypes)
	if err != nil {
		return nil, err
	}
	const wholeSize = ^uint64(0)
	var mapped *uint64
	if err := d.call("vkMapMemory", memory, 0, wholeSize, 0, &mapped); err != nil {
		return nil, err
	}
	b.Words = unsafe.Slice(mapped, words)
	clear(b.Words)
	return b, nil
}

// NewLocalBuffer makes a buffer in the device's own memory. It holds anything at
// first, and the host reaches it only by [Device.Upload].
func (d *Device) NewLocalBuffer(words int) (*Buffer, error) {
	b, _, err := d.newBuffer(words, localMemoryTypes)
	return b, err
}

// memoryChoice lists the types of memory to try, of those that are allowed.
type memoryChoice func(types []memoryType, allowed uint32) []uint32

func (d *Device) newBuffer(words int, choice memoryChoice) (*Buffer, handle, error) {
	const copiesAndStorage = 0x1 | 0x2 | 0x20
	if most := d.MaxWords(); words < 1 || words > most {
		return nil, 0, fmt.Errorf("a buffer on %s holds from 1 to %d words of 8 bytes, not %d", d.Name, most, words)
	}
	size := 8 * uint64(words)
	buffer, err := d.create("Buffer", &bufferCreateInfo{header: header{kind: kindBuffer}, size: size, usage: copiesAndStorage})
	if err != nil {
		return nil, 0, err
	}
	memory, err := d.allocateFor(buffer, choice)
	if err != nil {
		return nil, 0, err
	}
	return &Buffer{buffer: buffer, size: size}, memory, d.call("vkBindBufferMemory", buffer, memory, 0)
}

// Upload copies words into b, from its word at on. Later runs see them.
func (d *Device) Upload(ctx context.Context, b *Buffer, at int, words []uint64) (err error) {
	const stagingWords = 1 << 16
	if at < 0 || 8*uint64(at+len(words)) > b.size {
		return fmt.Errorf("a buffer of %d words has no room for %d at %d", b.size/8, len(words), at)
	}
	if d.copier == nil {
		if d.staging, err = d.NewBuffer(stagingWords); err != nil {
			return err
		}
		if d.copier, err = d.newRecording(); err != nil {
			return err
		}
	}
	for len(words) > 0 {
		if err := d.begin(ctx, d.copier); err != nil {
			return err
		}
		n := copy(d.staging.Words, words)
		region := &struct{ from, to, size uint64 }{0, 8 * uint64(at), 8 * uint64(n)}
		d.instance.do("vkCmdCopyBuffer", d.copier.commands, d.staging.buffer, b.buffer, 1, region)
		if err := d.end(d.copier); err != nil {
			return err
		}
		if err := d.submit(ctx, d.copier); err != nil {
			return err
		}
		at, words = at+n, words[n:]
	}
	return nil
}

// allocateFor tries each fitting type of memory in turn, since a heap may be small or full.
func (d *Device) allocateFor(buffer handle, choice memoryChoice) (handle, error) {
	var needs memoryRequirements
	var offered memoryProperties
	d.do("vkGetBufferMemoryRequirements", buffer, &needs)
	d.instance.do("vkGetPhysicalDeviceMemoryProperties", d.physical, &offered)
	err := errors.New("the device has no memory of the kind needed")
	for _, index := range choice(offered.types[:offered.typeCount], needs.allowedTypes) {
		var memory handle
		info := &memoryAllocateInfo{header{kind: kindMemoryAllocate}, needs.size, index}
		if err = d.call("vkAllocateMemory", info, nil, &memory); err == nil {
			d.owned = append(d.owned, object{memory, "vkFreeMemory"})
			return memory, nil
		}
	}
	return 0, err
}

// hostMemoryTypes lists the allowed types that need no flushing, of which Vulkan
// promises one. Cached ones come first: a discrete GPU's other memory is read by
// the host a word at a time over the bus. Types with further properties are left
// out, as those need features that we don't enable.
func hostMemoryTypes(types []memoryType, allowed uint32) []uint32 {
	const required = hostVisible | hostCoherent
	return typesWith(types, allowed, required|hostCached|deviceLocal, required|hostCached, required, required|deviceLocal)
}

// localMemoryTypes lists the allowed types on the device, of which Vulkan promises
// one. Those that the host can't see come first, as the others may be scarce.
func localMemoryTypes(types []memoryType, allowed uint32) []uint32 {
	const shared = deviceLocal | hostVisible
	return typesWith(types, allowed, deviceLocal, shared|hostCoherent, shared|hostCoherent|hostCached, shared|hostCached)
}

func typesWith(types []memoryType, allowed uint32, preferences ...uint32) []uint32 {
	var indices []uint32
	for _, flags := range preferences {
		for i, t := range types {
			if allowed&(1<<i) != 0 && t.flags == flags {
				indices = append(indices, uint32(i))
			}
		}
	}
	return indices
}
