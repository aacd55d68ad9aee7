// Package vk is a thin binding to the part of Vulkan that compute shaders need:
// [List] and [Open] devices, fill a [Buffer], and run a [Pipeline] over it.
//
// It uses no cgo, and touches the system's Vulkan loader only when List or Open
// is first called. The build tag novulkan leaves the loader out altogether,
// which makes a static binary.
package vk

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// ErrUnavailable matches the errors which say that this machine or this build
// has no Vulkan. Their text says what to install.
var ErrUnavailable = errors.New("no Vulkan")

// ErrDeviceLost matches the error of a device that crashed, hung or was reset.
var ErrDeviceLost error = errorDeviceLost

// entryPoint is vkGetInstanceProcAddr, through which all else is found.
var entryPoint = sync.OnceValues(openLoader)

func noLoader(cause error) error {
	return fmt.Errorf("%w loader (%w); %s", ErrUnavailable, cause, whatToInstall())
}

func noDriver() error {
	return fmt.Errorf("%w driver has a device here; %s", ErrUnavailable, whatToInstall())
}

func whatToInstall() string {
	switch runtime.GOOS {
	case "darwin":
		return "install MoltenVK (brew install molten-vk vulkan-loader)"
	case "windows":
		return "install the driver from your GPU's maker"
	case "freebsd":
		return "install the packages vulkan-loader and mesa-dri"
	default:
		return "install libvulkan1 and your GPU's driver, or mesa-vulkan-drivers, which also runs on the CPU (Debian's and Ubuntu's names)"
	}
}

// handle is any Vulkan object. All are 64 bits wide on the platforms we load on.
type handle uintptr

// commands calls the functions of one instance by name. With no instance, it
// calls those that come before one.
type commands struct {
	entry    uintptr
	instance handle
	found    map[string]uintptr
	// arguments is room for those of direct.
	arguments *[10]uintptr
}

func newCommands(entry uintptr, instance handle) commands {
	return commands{entry: entry, instance: instance, found: map[string]uintptr{}, arguments: new([10]uintptr)}
}

// address is where the named function is, or 0.
func (c commands) address(name string) uintptr {
	if _, ok := c.found[name]; !ok {
		c.found[name] = invoke(c.entry, c.instance, cString(name))
	}
	return c.found[name]
}

// call runs a function that returns a VkResult. An error wraps that [result].
func (c commands) call(name string, args ...any) error {
	address := c.address(name)
	if address == 0 {
		return fmt.Errorf("the Vulkan loader lacks %s", name)
	}
	return result(invoke(address, args...)).of(name)
}

// do runs a function that returns nothing, and that every Vulkan 1.1 loader has.
func (c commands) do(name string, args ...any) { invoke(c.address(name), args...) }

// direct is call or do without reflection or allocation, for what every run needs.
// The caller keeps whatever the arguments point to alive, and on the heap.
func (c commands) direct(name string, args ...uintptr) uintptr {
	return callC(c.address(name), c.arguments[:copy(c.arguments[:], args)])
}

// check is direct for a function that returns a VkResult.
func (c commands) check(name string, args ...uintptr) error {
	return result(c.direct(name, args...)).of(name)
}

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// invoke calls a C function with integers, nils and pointers. Pinning a pointer
// also moves all that it reaches to the heap, where nothing moves during the call.
func invoke(address uintptr, args ...any) uintptr {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch v := reflect.ValueOf(arg); {
		case arg == nil:
		case v.CanInt():
			words[i] = uintptr(v.Int())
		case v.CanUint():
			words[i] = uintptr(v.Uint())
		default:
			pinner.Pin(arg)
			words[i] = v.Pointer()
		}
	}
	return callC(address, words)
}

// enumerate asks for a count and then for the items, as Vulkan's lists are
// read, and again if the list grew in between.
func enumerate[T any](c commands, name string, leading ...any) ([]T, error) {
	for attempt := 1; ; attempt++ {
		var count uint32
		if err := c.call(name, append(leading, &count, nil)...); err != nil || count == 0 {
			return nil, err
		}
		items := make([]T, count)
		err := c.call(name, append(leading, &count, &items[0])...)
		if !errors.Is(err, incomplete) || attempt == 3 {
			return items[:count], err
		}
	}
}

// result is a VkResult.
type result int32

const (
	success                   result = 0
	timeout                   result = 2
	incomplete                result = 5
	errorOutOfHostMemory      result = -1
	errorOutOfDeviceMemory    result = -2
	errorInitializationFailed result = -3
	errorDeviceLost           result = -4
	errorLayerNotPresent      result = -6
	errorIncompatibleDriver   result = -9
)

// of is the error, if any, of the named function.
func (r result) of(name string) error {
	if r != success {
		return fmt.Errorf("%s: %w", name, r)
	}
	return nil
}

func (r result) Error() string {
	switch r {
	case errorOutOfHostMemory:
		return "out of memory"
	case errorOutOfDeviceMemory:
		return "the device is out of memory"
	case errorInitializationFailed:
		return "the driver could not start"
	case errorDeviceLost:
		return "the device was lost: it crashed, hung or was reset"
	default:
		return fmt.Sprintf("VkResult %d", int32(r))
	}
}
