package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/devices"
	"github.com/ulpscope/ulpscope/panes"
)

const devicesHelp = `List what this machine can compute on, and the name that --on takes for each:
the CPU with its instruction sets, and every Vulkan device with its driver,
formats and float controls. With no Vulkan, it says what to install.

This is what drivers claim. 'ulpscope testfloat audit' measures what they do.`

const devicesExamples = `  ulpscope devices
  ulpscope devices --json | jq -r '.vulkan[].on'`

// devicesAnalysis has no OnlyReads: a session's list is of the machine that made it.
func devicesAnalysis() panes.Analysis {
	return panes.Analysis{Kind: devices.Kind, Title: "Devices", Run: devices.Run}
}

func (a *app) devicesCommand() *cobra.Command {
	out := outputs{noVerdict: true}
	cmd := &cobra.Command{
		Use:               "devices",
		Short:             "List the CPU and the Vulkan devices",
		Long:              devicesHelp,
		Example:           devicesExamples,
		SuggestFor:        []string{"gpu", "gpus", "vulkan"},
		Args:              exactly(0, "no arguments"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.analyse(cmd, devices.NewRequest(), out) },
	}
	out.addFlags(cmd)
	return cmd
}
