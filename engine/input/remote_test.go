//go:build unix

package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestRemotePathsStayPaths(t *testing.T) {
	server, set := startSSHD(t), newSet(t, Options{})
	for _, name := range []string{"-n", "-", "two  words \"it's\" \\ *?! $HOME `id` $(exit);\nµ%s", "~a b"} {
		server.put(t, name, "holds "+name)
		wantText(t, set, "cluster:"+name, "holds "+name)
	}
}

func TestRemoteNameForms(t *testing.T) {
	server, set := startSSHD(t), newSet(t, Options{})
	me, err := user.Current()
	must(t, err)
	path := server.put(t, "a b", "1\n")
	for _, name := range []string{"cluster:~/a b", me.Username + "@cluster:" + path, "[::1]:a b", "login:a b"} {
		wantText(t, set, name, "1\n")
	}
	server.put(t, "empty", "")
	wantText(t, set, "cluster:empty", "")
}

func TestRemoteArchiveBesideStandardInput(t *testing.T) {
	server, text := startSSHD(t), table(300_000)
	server.put(t, "a.gz", gzipped(text))
	set := newSet(t, Options{Stdin: strings.NewReader("mine\n"), Keep: true})
	files, err := set.OpenAll(t.Context(), "cluster:a.gz", "-")
	must(t, err)
	if _, total := files[0].Progress(); total != int64(len(gzipped(text))) || files[0].Info().Origin != finding.Remote {
		t.Errorf("before reading: a total of %d and %+v", total, files[0].Info())
	}
	wantText(t, set, "cluster:a.gz", text)
	checkAfterReading(t, set, "cluster:a.gz", gzipped(text), text)
	wantText(t, set, "-", "mine\n")

	server.put(t, "a.gz", gzipped("new\n"))
	wantText(t, set, "cluster:a.gz", text)
	set.Refresh()
	wantText(t, set, "cluster:a.gz", "new\n")
}

func TestRemoteFailures(t *testing.T) {
	server, set := startSSHD(t), newSet(t, Options{})
	for name, want := range map[string]string{
		"cluster:later": "no such file on cluster",
		"cluster:~":     "is a folder",
		"stranger:a":    "Permission denied (publickey)",
	} {
		_, err := set.Open(t.Context(), name)
		wantError(t, err, name+": ", want)
	}
	server.put(t, "later", "1\n")
	wantText(t, set, "cluster:later", "1\n")
}

func TestNoSSHInstalled(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := newSet(t, Options{}).Open(t.Context(), "cluster:a")
	wantError(t, err, "install OpenSSH")
}

func TestRemoteTroubleMidway(t *testing.T) {
	server := startSSHD(t)
	text := strings.Repeat("0.125 0.250\n", 2<<20) // more than all the buffers on the way hold
	for name, test := range map[string]struct {
		disturb func(path string) error
		want    string
	}{
		"cut":       {func(string) error { server.cutConnections(); return nil }, "the transfer broke after"},
		"truncated": {func(path string) error { return os.Truncate(path, 10) }, "the file changed"},
		"grown":     {func(path string) error { return os.Truncate(path, int64(len(text))+1) }, "the file changed"},
		"rewritten": {func(path string) error { return os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)) }, "the file changed"},
	} {
		t.Run(name, func(t *testing.T) {
			path := server.put(t, name, text)
			_, reader := openText(t, newSet(t, Options{}), "cluster:"+name)
			must(t, test.disturb(path))
			_, err := io.Copy(io.Discard, reader)
			wantError(t, err, "cluster:"+name+": ", test.want)
		})
	}
}

// A remote pipe has no size to check against, so only ssh's status shows the cut.
func TestRemotePipeCutMidway(t *testing.T) {
	server := startSSHD(t)
	path := filepath.Join(server.home, "pipe")
	must(t, unix.Mkfifo(path, 0o600))
	producer, err := os.OpenFile(path, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { must(t, producer.Close()) })
	_, err = producer.WriteString(table(headSize))
	must(t, err)

	_, reader := openText(t, newSet(t, Options{}), "cluster:pipe")
	server.cutConnections()
	_, err = io.ReadAll(reader)
	wantError(t, err, "the transfer broke")
}

func TestConnectingCanBeCancelled(t *testing.T) {
	silent := writeFile(t, "ssh", "#!/bin/sh\nexec sleep 600\n")
	must(t, os.Chmod(silent, 0o700))
	t.Setenv("PATH", filepath.Dir(silent)+string(os.PathListSeparator)+os.Getenv("PATH"))
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := newSet(t, Options{}).Open(ctx, "cluster:a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

// The test runs itself on a terminal, where it reads from a host whose key ssh must ask about.
func TestQuestionsFromSSH(t *testing.T) {
	const onTerminal = "ULPSCOPE_TEST_ON_TERMINAL"
	if os.Getenv(onTerminal) != "" {
		text, err := readText(t, newSet(t, Options{}), "unknown:a")
		fmt.Println(text, err)
		return
	}
	startSSHD(t).put(t, "a", "the content")
	run := func(terminalMode string) string {
		cmd := exec.Command("sh", "-c", `stty "$1" && exec "$0" -test.run='^TestQuestionsFromSSH$'`, os.Args[0], terminalMode)
		cmd.Env = append(os.Environ(), onTerminal+"=1")
		terminal, err := pty.Start(cmd)
		must(t, err)
		var screen bytes.Buffer
		for answered := false; ; {
			if _, err := io.CopyN(&screen, terminal, 1); err != nil {
				break
			}
			if !answered && strings.HasSuffix(screen.String(), ")? ") {
				_, err = terminal.WriteString("yes\n")
				answered = err == nil
			}
		}
		must(t, errors.Join(cmd.Wait(), terminal.Close()))
		return screen.String()
	}
	if screen := run("raw"); strings.Contains(screen, "yes/no") || !strings.Contains(screen, "Host key verification failed.); it can't ask") {
		t.Errorf("under the workbench, want advice and no question, got:\n%s", screen)
	}
	if screen := run("sane"); !strings.Contains(screen, "yes/no") || !strings.Contains(screen, "the content <nil>") {
		t.Errorf("on a free terminal, want the question and then the file, got:\n%s", screen)
	}
}
