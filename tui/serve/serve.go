// Package serve shows one session to guests who connect with plain ssh. A guest
// gets the workbench in guest mode and nothing else: no shell, no command, no
// file transfer and no forwarding.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/tui"
)

// The defaults of [Options].
const (
	DefaultListen    = "127.0.0.1:2222"
	DefaultMaxGuests = 50
	DefaultIdle      = time.Hour
)

// Options configure a server. Only the session must be given.
type Options struct {
	tui.HubOptions
	// Listen is host:port, a host or a port. With no host it means loopback.
	Listen string
	// AuthorizedKeys is the file of the guests' public keys; empty is ~/.ssh/authorized_keys.
	AuthorizedKeys string
	// HostKey is the file of the server's private key, which is made if it is
	// missing. Empty is one in the user's configuration folder.
	HostKey string
	// MaxGuests is how many may browse at once.
	MaxGuests int
	// Idle is how long a guest may go without pressing a key.
	Idle time.Duration
	// Stdout is told how to connect, and Stderr who comes and goes. Either may be nil.
	Stdout, Stderr io.Writer
}

// Run serves until ctx ends, then says goodbye to the guests and returns nil.
func Run(ctx context.Context, options Options) (err error) {
	s, err := newServer(options)
	if err != nil {
		return err
	}
	// The hub outlives the guests, whose last notes may still be on their way to the file.
	hub, err := tui.NewHub(context.WithoutCancel(ctx), options.HubOptions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, hub.Close()) }()
	s.newModel = hub.Guest

	listener, err := listen(ctx, s.Listen)
	if err != nil {
		return err
	}
	if s.Stdout != nil {
		_, _ = io.WriteString(s.Stdout, s.invitation(listener.Addr().(*net.TCPAddr))) // a closed pipe is no reason to stop
	}
	return s.serve(ctx, listener)
}

type server struct {
	Options
	hostKey  gossh.Signer
	keyCount int
	newModel func(ctx context.Context, author string) tea.Model
	lobby    *lobby

	logMu sync.Mutex
}

func newServer(options Options) (_ *server, err error) {
	options.MaxGuests = cmp.Or(options.MaxGuests, DefaultMaxGuests)
	options.Idle = cmp.Or(options.Idle, DefaultIdle)
	s := &server{Options: options, lobby: newLobby(options.MaxGuests)}
	if err := s.checkAuthorizedKeys(); err != nil {
		return nil, err
	}
	s.hostKey, err = loadHostKey(options.HostKey)
	return s, err
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	// Guests are told errStopped, whatever the caller's reason.
	visits, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer s.lobby.close()
	defer stop(errStopped)
	// The server's defaults refuse forwarding and subsystems. It would admit
	// anyone without an auth handler, and make a key in the working folder without ours.
	protocol, err := wish.NewServer(wish.WithPublicKeyAuth(s.authorize), func(p *ssh.Server) error {
		p.AddHostKey(s.hostKey)
		p.Version = "ulpscope"
		p.ServerConfigCallback = withoutWeakAlgorithms
		p.ConnCallback = s.arrive
		p.ConnectionFailedCallback = s.logRefusal
		p.ChannelHandlers = map[string]ssh.ChannelHandler{"session": oneSession}
		p.SessionRequestCallback = noteTerminal
		p.Handler = func(session ssh.Session) { s.host(visits, session) }
		return nil
	})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	if err := protocol.Serve(listener); ctx.Err() == nil {
		return fmt.Errorf("accepting connections: %w", err)
	}
	return nil
}

func withoutWeakAlgorithms(ssh.Context) *gossh.ServerConfig {
	sound := gossh.SupportedAlgorithms()
	return &gossh.ServerConfig{
		Config:                  gossh.Config{KeyExchanges: sound.KeyExchanges, Ciphers: sound.Ciphers, MACs: sound.MACs},
		PublicKeyAuthAlgorithms: sound.PublicKeyAuths,
	}
}

func (s *server) logRefusal(conn net.Conn, err error) {
	if _, refused := errors.AsType[*gossh.ServerAuthError](err); refused {
		s.log("%s left without showing an authorized key", conn.RemoteAddr())
	}
}

func (s *server) log(format string, args ...any) {
	if s.Stderr == nil {
		return
	}
	s.logMu.Lock()
	defer s.logMu.Unlock()
	_, _ = fmt.Fprintln(s.Stderr, time.Now().Format(time.TimeOnly), finding.Visible(fmt.Sprintf(format, args...)))
}
