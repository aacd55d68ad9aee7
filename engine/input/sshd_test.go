//go:build unix

package input

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

// sshServer is a real sshd on loopback. The test holds the listening socket
// and runs sshd for each connection as inetd would, so it can cut one at will.
type sshServer struct {
	dir  string // holds the keys and both configurations
	home string // where commands start on the "remote" side

	mu          sync.Mutex
	connections []*net.TCPConn
}

// The client knows these hosts. Only "cluster" and the addresses let it in with no questions.
const clientConfig = `
Host stranger
  IdentityFile %[1]s/host_key
Host unknown
  HostKeyAlias unknown
  StrictHostKeyChecking ask
Host login
  RequestTTY force
  RemoteCommand tmux attach
Host * !stranger
  IdentityFile %[1]s/user_key
Host *
  HostName 127.0.0.1
  Port %[2]d
  IdentitiesOnly yes
  IdentityAgent none
  HostKeyAlias test
  StrictHostKeyChecking yes
  UserKnownHostsFile %[1]s/known_hosts
  GlobalKnownHostsFile /dev/null
`

// The forced command stands in for a login shell whose start-up file prints a greeting.
const serverConfig = `
HostKey %[1]s/host_key
AuthorizedKeysFile %[1]s/user_key.pub
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
ForceCommand cd %[2]s && printf 'Welcome, 42 jobs' && HOME=%[2]s exec sh -c "$SSH_ORIGINAL_COMMAND"
`

func findProgram(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("needs OpenSSH's %s", names[0])
	return ""
}

// startSSHD also puts an ssh first on PATH that uses the test's configuration.
func startSSHD(t *testing.T) *sshServer {
	t.Helper()
	sshd, ssh, keygen := findProgram(t, "sshd", "/usr/sbin/sshd"), findProgram(t, "ssh"), findProgram(t, "ssh-keygen")
	s := &sshServer{dir: t.TempDir(), home: t.TempDir()}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)

	for _, key := range []string{"host_key", "user_key"} {
		must(t, exec.Command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(s.dir, key)).Run())
	}
	hostKey, err := os.ReadFile(filepath.Join(s.dir, "host_key.pub"))
	must(t, err)
	for name, content := range map[string]string{
		"known_hosts": "test " + string(hostKey),
		"ssh_config":  fmt.Sprintf(clientConfig, s.dir, listener.Addr().(*net.TCPAddr).Port),
		"sshd_config": fmt.Sprintf(serverConfig, s.dir, s.home),
		"ssh":         fmt.Sprintf("#!/bin/sh\nexec %s -F %s/ssh_config \"$@\"\n", ssh, s.dir),
	} {
		must(t, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o700))
	}
	t.Setenv("PATH", s.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("SSH_ASKPASS_REQUIRE", "never")

	if os.Getuid() == 0 {
		_ = os.Mkdir("/run/sshd", 0o755) // Debian's sshd needs it as root, and only its service makes it
	}
	config := filepath.Join(s.dir, "sshd_config")
	if said, err := exec.Command(sshd, "-t", "-f", config).CombinedOutput(); err != nil {
		t.Fatalf("sshd refuses its configuration: %v: %s", err, said)
	}
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			running.Go(func() { s.serve(t, conn, exec.Command(sshd, "-i", "-e", "-f", config)) })
		}
	})
	t.Cleanup(func() {
		must(t, listener.Close())
		s.cutConnections()
		running.Wait()
	})
	// A locked account, or one with no shell, can't sign in even to its own sshd.
	if said, err := exec.Command("ssh", "cluster", "true").CombinedOutput(); err != nil {
		t.Skipf("needs an account that sshd lets in: %v: %s", err, said)
	}
	return s
}

func (s *sshServer) serve(t *testing.T, conn *net.TCPConn, sshd *exec.Cmd) {
	s.mu.Lock()
	s.connections = append(s.connections, conn)
	socket, err := conn.File()
	s.mu.Unlock()
	if err != nil {
		t.Error(err)
		return
	}
	sshd.Stdin, sshd.Stdout = socket, socket
	sshd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_ = sshd.Run() // it fails whenever its client does
	_ = socket.Close()
	_ = conn.CloseWrite()
}

func (s *sshServer) cutConnections() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.connections {
		_, _, _ = conn.CloseRead(), conn.CloseWrite(), conn.Close()
	}
	s.connections = nil
}

func (s *sshServer) put(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(s.home, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
