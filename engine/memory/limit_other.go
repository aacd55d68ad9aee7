//go:build !linux

package memory

func systemMemoryCap() (memoryCap, bool) { return memoryCap{}, false }
