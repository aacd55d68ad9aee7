// Package vktest holds what tests of shaders share. Each function skips the
// test, saying why, where its tool is not installed.
package vktest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os/exec"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

// Open opens the default device under the validation layer. At the test's end it
// closes the device, and fails the test if the layer had anything to say.
func Open(t testing.TB) *vk.Device {
	t.Helper()
	t.Setenv("MESA_SHADER_CACHE_DISABLE", "true") // leaves the home folder alone
	device, err := vk.Open(t.Context(), vk.Options{Validate: true})
	if errors.Is(err, vk.ErrUnavailable) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	return device
}

// Validate returns what spirv-val finds wrong with a module for Vulkan 1.1, if anything.
func Validate(t testing.TB, code []uint32) error {
	t.Helper()
	program, err := exec.LookPath("spirv-val")
	if err != nil {
		t.Skip("no spirv-val; install spirv-tools")
	}
	module, err := binary.Append(nil, binary.NativeEndian, code)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, "--target-env", "vulkan1.1", "-")
	cmd.Stdin = bytes.NewReader(module)
	output, err := cmd.CombinedOutput()
	if len(output) > 0 {
		return errors.New(string(output))
	}
	return err
}
