//go:build !linux

package main

func systemMemoryCap() (memoryCap, bool) { return memoryCap{}, false }
