package main

import (
	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/tui/serve"
)

const serveHelp = `Let colleagues browse a saved session with plain ssh.

Guests sign in with a public key, by default one in ~/.ssh/authorized_keys. They
see that session alone: no shell, no files and no reruns. Each has their own
cursor. Marks and notes are shared as they are made, and saved in the session.

The server listens on loopback unless --listen names another address. It runs
until it is interrupted.`

const serveExamples = `  ulpscope serve run.ulp
  ulpscope serve run.ulp --authorized-keys team.pub --listen 0.0.0.0:2222
  ulpscope serve run.ulp --read-only`

func (a *app) serveCommand() *cobra.Command {
	options := serve.Options{Stdout: a.stdout, Stderr: a.stderr}
	cmd := &cobra.Command{
		Use:        "serve SESSION.ulp",
		Short:      "Let colleagues browse a saved session over SSH",
		Long:       serveHelp,
		Example:    serveExamples,
		SuggestFor: []string{"share", "ssh"},
		Args:       exactly(1, "one session file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.MaxGuests <= 0 || options.Idle <= 0 {
				return usageError(cmd, "--max-guests and --idle must be above zero")
			}
			options.Session, options.Analyses = args[0], analyses()
			return serve.Run(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", serve.DefaultListen, "`HOST:PORT` or a port")
	flags.StringVar(&options.AuthorizedKeys, "authorized-keys", "", "admit the public keys in `FILE`")
	flags.BoolVar(&options.ReadOnly, "read-only", false, "let guests make no marks or notes")
	flags.StringVar(&options.HostKey, "host-key", "", "keep the server's private key in `FILE`")
	flags.IntVar(&options.MaxGuests, "max-guests", serve.DefaultMaxGuests, "let at most `N` guests browse at once")
	flags.DurationVar(&options.Idle, "idle", serve.DefaultIdle, "drop a guest idle for `TIME`")
	return cmd
}
