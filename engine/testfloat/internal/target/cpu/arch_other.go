//go:build !amd64 && !arm64

package cpu

func thisArchitecture() (arch architecture, device string) { return architecture{}, "" }
