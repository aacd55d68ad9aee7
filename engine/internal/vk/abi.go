package vk

import (
	"bytes"
	"unsafe"
)

// The structures of vulkan_core.h that we read or that instances and devices
// are made from, for 64-bit platforms. Blank fields stand for what we don't use.
// Those that one function fills in once are declared beside it.

// header starts every extensible structure.
type header struct {
	kind uint32
	next unsafe.Pointer
}

// chain links an extension structure, by its header, after h.
func (h *header) chain(extension *header) {
	extension.next, h.next = h.next, unsafe.Pointer(extension)
}

// The values of VkStructureType.
const (
	kindApplication         = 0
	kindInstance            = 1
	kindDeviceQueue         = 2
	kindDevice              = 3
	kindSubmit              = 4
	kindMemoryAllocate      = 5
	kindFence               = 8
	kindBuffer              = 12
	kindShaderModule        = 16
	kindShaderStage         = 18
	kindComputePipeline     = 29
	kindPipelineLayout      = 30
	kindDescriptorSetLayout = 32
	kindDescriptorPool      = 33
	kindDescriptorSet       = 34
	kindWriteDescriptorSet  = 35
	kindCommandPool         = 39
	kindCommandBuffer       = 40
	kindCommandBufferBegin  = 42
	kindMemoryBarrier       = 46
	kindFeatures2           = 1000059000
	kindProperties2         = 1000059001
	kindFloat16Features     = 1000082000
	kindDebugMessenger      = 1000128004
	kindDriverProperties    = 1000196000
	kindFloatControls       = 1000197000
	kindValidationFeatures  = 1000247000
)

// Versions of Vulkan, packed as it packs them.
const (
	version11 = 1<<22 | 1<<12
	version12 = 1<<22 | 2<<12
)

// list is a count followed by a pointer to that many items, where the count
// doesn't share its eight bytes with the field before.
type list[T any] struct {
	count uint32
	first *T
}

func listOf[T any](items ...T) list[T] {
	return list[T]{uint32(len(items)), unsafe.SliceData(items)}
}

type extensionProperties struct {
	name [256]byte
	_    uint32
}

type properties2 struct {
	header
	apiVersion, driverVersion uint32
	_                         [2]uint32
	deviceType                uint32
	name                      [256]byte
	_                         [16]byte
	limits                    limits
	_                         [5]uint32
}

type limits struct {
	_                  [7]uint32
	storageBufferRange uint32
	_                  [4]uint64
	_                  [3]uint32
	storageBuffers     uint32 // maxPerStageDescriptorStorageBuffers
	_                  [35]uint32
	workGroupCount     [3]uint32
	_                  [34]uint64
}

type driverProperties struct {
	header
	_          uint32
	name, info [256]byte
	_          [4]byte
}

// floatControlsProperties has an entry for 16, 32 and 64 bits in each array.
type floatControlsProperties struct {
	header
	denormIndependence, roundingIndependence uint32
	signedZeroInfNaNPreserve                 [3]uint32
	denormPreserve, denormFlushToZero        [3]uint32
	roundingRTE, roundingRTZ                 [3]uint32
}

type features2 struct {
	header
	_              [39]uint32
	float64, int64 uint32
	_              [14]uint32
}

type float16Features struct {
	header
	float16 uint32
	_       uint32
}

type queueFamilyProperties struct {
	flags uint32
	_     [5]uint32
}

type memoryProperties struct {
	typeCount uint32
	types     [32]memoryType
	_         uint32
	_         [16][2]uint64
}

type memoryType struct {
	flags uint32
	_     uint32
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

func cStrings(texts []string) []*byte {
	pointers := make([]*byte, len(texts))
	for i, text := range texts {
		pointers[i] = cString(text)
	}
	return pointers
}

// goString reads a string out of a fixed array.
func goString(array []byte) string {
	text, _, _ := bytes.Cut(array, []byte{0})
	return string(text)
}

func bool32(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
