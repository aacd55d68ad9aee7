//go:build !amd64 && !arm64

package cpu

func thisArchitecture() architecture { return architecture{} }
