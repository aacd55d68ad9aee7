//go:build !amd64

package machine

func kernels() []Engine { return nil }
