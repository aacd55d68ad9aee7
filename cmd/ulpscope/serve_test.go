//go:build unix

package main

import (
	"bufio"
	"crypto/ed25519"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestServeEndsCleanlyOnASignal(t *testing.T) {
	inputFolder(t)
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	noErrors(t, err, os.WriteFile("team.pub", ssh.MarshalAuthorizedKey(key), 0o600))
	run(t.Context(), []string{"diff", "a", "b", "--save", "run.ulp"}, streams{nil, io.Discard, t.Output()})

	fingerprints := map[string]bool{}
	for _, stop := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(stop) { // the server would inherit that
			continue
		}
		cmd := program(t, "serve", "run.ulp", "--listen", "0", "--authorized-keys", "team.pub", "--host-key", "key")
		stdout, err := cmd.StdoutPipe()
		noErrors(t, err, cmd.Start())
		for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.HasPrefix(lines.Text(), "Ctrl+C"); {
			if strings.Contains(lines.Text(), "SHA256:") {
				fingerprints[lines.Text()] = true
			}
		}
		noErrors(t, cmd.Process.Signal(stop))
		wantExit(t, cmd, 0)
	}
	if len(fingerprints) != 1 {
		t.Errorf("want one host key over all starts, got %v", fingerprints)
	}
}
