package input

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestRemoteNames(t *testing.T) {
	dir := t.TempDir()
	for name, want := range map[string]address{
		"cluster:run/out.log":    {"cluster", "run/out.log"},
		"me@login.example:/a:b":  {"me@login.example", "/a:b"},
		"me@realm@host:a":        {"me@realm@host", "a"},
		"[::1]:a]:b":             {"::1", "a]:b"},
		"me@[fe80::1%eth0]:~/a":  {"me@fe80::1%eth0", "~/a"},
		"host:-n":                {"host", "-n"},
		"host:a@[b]:c d":         {"host", "a@[b]:c d"},
		"node_1.cluster-2:'a' b": {"node_1.cluster-2", "'a' b"},
	} {
		if got, ok := parseRemote(dir, name); !ok || got != want {
			t.Errorf("%q: got %+v, %v, want %+v", name, got, ok, want)
		}
	}
}

func TestLocalNames(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"a.log", "-", ":a", "./host:a", "run/12:30.log", "/tmp/a:b", `C:\run\a.log`, `d:\a`, "C:/run/a.log",
		"-oProxyCommand=x:a", "-v:a", "me@-v:a", "-v@host:a", "[-v]:a", "@host:a", "me@:a", "[]:a", "[::1:a",
		"two words:a", "$(id):a", "a;b:c", "a%h:b", "https://example.org/a",
	} {
		if IsRemote(dir, name) {
			t.Errorf("%q was taken for a remote file", name)
		}
	}
}

func TestLocalFileWins(t *testing.T) {
	if runtime.GOOS == "windows" {
		return // no file's name has a colon there
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "host:a"), []byte("local\n"), 0o600))
	if IsRemote(dir, "host:a") || !IsRemote(dir, "host:b") {
		t.Error("host:a should be local and host:b remote")
	}
	wantText(t, newSet(t, Options{Dir: dir}), "host:a", "local\n")
}
