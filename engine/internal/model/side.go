package model

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu"
	"github.com/ulpscope/ulpscope/engine/internal/backend/vulkan"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// Side is a model, scheduled for one target. It is safe for goroutines.
type Side struct {
	Target
	Model *Loaded
	// Program computes the log density and its gradient under the target's variants.
	Program *ir.Program
	// NewCPU makes the backends of a target that is not Vulkan. Tests put faulty ones here.
	NewCPU func() backend.Backend

	code  func() *cpu.Code
	plain func() *Side
}

// On schedules the model for a target.
func (m *Loaded) On(t Target) *Side {
	s := &Side{Target: t, Model: m, Program: m.Graph.Schedule(m.Density, t.Variant)}
	s.code = sync.OnceValue(func() *cpu.Code { return cpu.Compile(s.Program) })
	s.plain = sync.OnceValue(func() *Side {
		if t.Variant == (ir.Variant{}) {
			return s
		}
		return m.On(Target{})
	})
	s.NewCPU = s.Definition
	return s
}

// Definition makes a backend on the CPU with the bits that the side should have.
func (s *Side) Definition() backend.Backend { return s.code().NewBackend() }

// Plain is a side with no variants.
func (s *Side) Plain() *Side { return s.plain() }

// Open makes one backend for so many chains. If the target can't be had, no other takes its place.
func (s *Side) Open(ctx context.Context, chains int) (backend.Backend, error) {
	if s.Vulkan {
		return vulkan.Open(ctx, s.Program, vulkan.Options{Device: s.Device, Chains: chains})
	}
	return s.NewCPU(), nil
}

// ParsePair reads the value of --backends. Empty is cpu,vulkan.
func ParsePair(list string) (targets [2]Target, err error) {
	if list == "" {
		return [2]Target{{}, {Vulkan: true}}, nil
	}
	names := strings.Split(list, ",")
	if len(names) != len(targets) {
		return targets, fmt.Errorf("--backends takes two, as in cpu,vulkan; not %q", list)
	}
	for i, name := range names {
		if targets[i], err = ParseTarget(strings.TrimSpace(name)); err != nil {
			break
		}
	}
	return targets, err
}
