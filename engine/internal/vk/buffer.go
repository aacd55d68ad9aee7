package vk

import (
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

// Buffer is a storage buffer that both shaders and the host read and write.
type Buffer struct {
	// Words is its memory, zero at first. The host may touch it between runs,
	// until the device is closed.
	Words  []uint64
	buffer handle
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

// NewBuffer makes a buffer of so many 64-bit words.
func (d *Device) NewBuffer(words int) (*Buffer, error) {
	const storageUsage = 0x20
	if most := d.limits.storageBufferRange / 8; words < 1 || uint64(words) > uint64(most) {
		return nil, fmt.Errorf("a buffer on %s holds from 1 to %d words of 8 bytes, not %d", d.Name, most, words)
	}
	buffer, err := d.create("Buffer", &bufferCreateInfo{header: header{kind: kindBuffer}, size: 8 * uint64(words), usage: storageUsage})
	if err != nil {
		return nil, err
	}
	memory, err := d.allocateFor(buffer)
	if err != nil {
		return nil, err
	}
	if err := d.call("vkBindBufferMemory", buffer, memory, 0); err != nil {
		return nil, err
	}
	const wholeSize = ^uint64(0)
	var mapped *uint64
	if err := d.call("vkMapMemory", memory, 0, wholeSize, 0, &mapped); err != nil {
		return nil, err
	}
	b := &Buffer{Words: unsafe.Slice(mapped, words), buffer: buffer}
	clear(b.Words)
	return b, nil
}

// allocateFor tries each fitting type of memory in turn, since a heap may be small or full.
func (d *Device) allocateFor(buffer handle) (handle, error) {
	var needs memoryRequirements
	var offered memoryProperties
	d.do("vkGetBufferMemoryRequirements", buffer, &needs)
	d.instance.do("vkGetPhysicalDeviceMemoryProperties", d.physical, &offered)
	err := errors.New("the device has no memory that the host can use")
	for _, index := range hostMemoryTypes(offered.types[:offered.typeCount], needs.allowedTypes) {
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
	var indices []uint32
	for _, extra := range []uint32{hostCached | deviceLocal, hostCached, 0, deviceLocal} {
		for i, t := range types {
			if allowed&(1<<i) != 0 && t.flags == required|extra {
				indices = append(indices, uint32(i))
			}
		}
	}
	return indices
}
