package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/sessions"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  exactly(0, "no arguments"),
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.printVersion(cmd.Context()) },
	}
}

func (a *app) printVersion(ctx context.Context) error {
	host := sessions.ThisHost()
	return a.print(ctx, fmt.Appendf(nil, "ulpscope %s %s %s/%s\n", host.Version, runtime.Version(), host.OS, host.Arch))
}
