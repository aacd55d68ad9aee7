package testfloat

import (
	"context"
	"fmt"
	"strings"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/gpu"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target/cpu"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target/program"
)

// The values of --on.
const (
	softTarget    = "soft"
	cpuTarget     = "cpu"
	vulkanTarget  = "vulkan"
	programPrefix = "cmd:"
)

func checkTargetName(on string) error {
	switch kind, rest, _ := strings.Cut(on, ":"); {
	case on == "", on == softTarget, on == cpuTarget, kind == vulkanTarget:
		return nil
	case strings.HasPrefix(on, programPrefix) && strings.TrimSpace(rest) != "":
		return nil
	}
	return fmt.Errorf("--on takes soft, cpu, vulkan[:DEVICE] or cmd:PROGRAM, not %q", on)
}

// openTarget opens what o.On names. A program runs in dir.
func (o Options) openTarget(ctx context.Context, dir string) (target.Target, error) {
	if err := checkTargetName(o.On); err != nil {
		return nil, err
	}
	timeout, err := parseTimeout(o.On, o.Timeout)
	if err != nil {
		return nil, err
	}
	switch kind, rest, _ := strings.Cut(o.On, ":"); kind {
	case "", softTarget:
		return target.Soft(), nil
	case cpuTarget:
		return cpu.Open()
	case vulkanTarget:
		device, err := gpu.Open(ctx, rest)
		if err != nil {
			return nil, err
		}
		return device, nil
	default:
		return program.Open(program.Options{Command: rest, Dir: dir, Timeout: timeout, NoFlags: o.NoFlags})
	}
}

// describeTarget records what ran the vectors.
func (f *Figures) describeTarget(on target.Target) {
	f.Target = on.Info().Name
	if rulebook, ok := on.(target.Rulebook); ok {
		f.Rules = rulebook.Rules()
	}
}
