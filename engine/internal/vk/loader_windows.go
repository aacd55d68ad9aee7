//go:build !novulkan && (amd64 || arm64)

package vk

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func openLoader() (uintptr, error) {
	// Only the system's copy: the working folder may hold anybody's DLL.
	entry := windows.NewLazySystemDLL("vulkan-1.dll").NewProc("vkGetInstanceProcAddr")
	if err := entry.Find(); err != nil {
		return 0, noLoader(err)
	}
	return entry.Addr(), nil
}

func callC(address uintptr, args []uintptr) uintptr {
	r, _, _ := syscall.SyscallN(address, args...)
	return r
}

func newCallback(f any) uintptr { return syscall.NewCallback(f) }
