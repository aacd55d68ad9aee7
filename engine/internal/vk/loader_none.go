//go:build novulkan || !(amd64 || arm64) || !(windows || (linux && !android) || (darwin && !ios) || (freebsd && (cgo || vulkan)))

package vk

import "fmt"

func openLoader() (uintptr, error) {
	return 0, fmt.Errorf("%w: this ulpscope was built without Vulkan; docs/vulkan.md says how to build it in", ErrUnavailable)
}

// With no loader there is no address to call, and nobody to call back.

func callC(uintptr, []uintptr) uintptr { return 0 }

func newCallback(any) uintptr { return 0 }
