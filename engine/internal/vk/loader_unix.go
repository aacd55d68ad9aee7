//go:build !novulkan && (amd64 || arm64) && ((linux && !android) || (darwin && !ios) || (freebsd && (cgo || vulkan)))

package vk

import (
	"cmp"
	"runtime"

	"github.com/ebitengine/purego"
)

func loaderNames() []string {
	if runtime.GOOS != "darwin" {
		return []string{"libvulkan.so.1"}
	}
	// dyld doesn't search Homebrew's folders. MoltenVK also works with no loader.
	return []string{
		"libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
		"libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib",
	}
}

func openLoader() (uintptr, error) { return openFirst(loaderNames()) }

func openFirst(names []string) (uintptr, error) {
	// The reason for a failure is kept by the thread that failed.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var first error
	for _, name := range names {
		address, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			address, err = purego.Dlsym(address, "vkGetInstanceProcAddr")
		}
		if err == nil {
			return address, nil
		}
		first = cmp.Or(first, err)
	}
	return 0, noLoader(first)
}

func callC(address uintptr, args []uintptr) uintptr {
	r, _, _ := purego.SyscallN(address, args...)
	return r
}

func newCallback(f any) uintptr { return purego.NewCallback(f) }
