//go:build unix

package serve

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	gossh "golang.org/x/crypto/ssh"
)

// fixture is a server on loopback, with its files. The keys "left" and "right"
// are authorized, and "stranger" is not.
type fixture struct {
	dir  string
	port string
	log  *transcript
	stop func() // waits for the server to end
}

func newFixture(t testing.TB) (*fixture, Options) {
	t.Helper()
	f := &fixture{dir: t.TempDir(), log: newTranscript(nil)}
	f.write(t, "authorized_keys", f.publicKey(t, "left")+" left@desk\n"+f.publicKey(t, "right")+" right@desk\n")
	f.write(t, "known_hosts", "server "+f.publicKey(t, "host_key")+"\n")
	f.publicKey(t, "stranger")
	return f, Options{Listen: "0", AuthorizedKeys: f.path("authorized_keys"), HostKey: f.path("host_key"), Stderr: f.log}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(t testing.TB, name, content string) {
	t.Helper()
	must(t, os.WriteFile(f.path(name), []byte(content), 0o600))
}

// publicKey makes the key of that name if there is none.
func (f *fixture) publicKey(t testing.TB, name string) string {
	t.Helper()
	key, err := loadHostKey(f.path(name))
	must(t, err)
	return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(key.PublicKey())))
}

func (f *fixture) run(t testing.TB, serve func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	ended := make(chan error, 1)
	go func() { ended <- serve(ctx) }()
	f.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	t.Cleanup(f.stop)
}

// startProbe serves a [probe] in place of the workbench.
func startProbe(t testing.TB, adjust func(*server)) *fixture {
	t.Helper()
	f, options := newFixture(t)
	s, err := newServer(options)
	must(t, err)
	s.newModel = newProbe
	if adjust != nil {
		adjust(s)
	}
	listener, err := listen(t.Context(), options.Listen)
	must(t, err)
	_, f.port, _ = net.SplitHostPort(listener.Addr().String())
	f.run(t, func(ctx context.Context) error { return s.serve(ctx, listener) })
	return f
}
