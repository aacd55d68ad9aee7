//go:build unix

package program

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// A grandchild holds the writing end of a FIFO, which therefore ends only when it has died.
func TestChildrenAreKilled(t *testing.T) {
	for manner, want := range map[string]error{"spawns": context.Canceled, "abandons": nil} {
		t.Run(manner, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "lifeline")
			if err := syscall.Mkfifo(path, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			on, ended := simulator(t, manner+" "+finding.ShellQuote(path), Options{}), make(chan error)
			spec, vectors := counting("f32_add", 10)
			go func() { ended <- on.Run(ctx, spec, vectors) }()

			lifeline, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer lifeline.Close() //nolint:errcheck // only read
			if _, err := lifeline.Read(make([]byte, 1)); err != nil {
				t.Fatal("the grandchild never started:", err)
			}
			if want != nil {
				cancel()
			}
			if err := <-ended; !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			if _, err := io.ReadAll(lifeline); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestScriptsInTheRequestsFolder(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		name, text string
		mode       os.FileMode
		want       string
	}{
		{"my sim", "#!/bin/sh\nread a b && test -x './my sim' && printf '00000001 03'", 0o700, ""},
		{"cut", "#!/bin/sh\nread a b || exit 0; printf '0000'; kill -SEGV $$", 0o700, "segmentation fault"},
		{"plain", "#!/bin/sh\n", 0o600, "chmod +x"},
		{"headless", "echo\n", 0o700, "#! line"},
	} {
		if err := os.WriteFile(filepath.Join(dir, c.name), []byte(c.text), c.mode); err != nil {
			t.Fatal(err)
		}
		spec, vectors := counting("f32_mul", 1)
		on, err := Open(Options{Command: "./" + c.name, Dir: dir})
		if err == nil {
			err = on.Run(t.Context(), spec, vectors)
		}
		switch {
		case c.want == "" && (err != nil || vectors[0].Result.Lo != 1 || vectors[0].Flags != 3):
			t.Errorf("%s: got %v, %v", c.name, vectors[0], err)
		case c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}
