package serve

import (
	"context"
	"net"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// farewell is how long a client has to take its last output and hang up.
const farewell = 2 * time.Second

// connection is what we keep about one client.
type connection struct {
	net.Conn
	hasSession atomic.Bool
	terminal   ssh.Pty           // as asked for
	resizes    <-chan ssh.Window // nil if no terminal was asked for; closed with the session
}

type connectionKey struct{}

func connectionOf(ctx context.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

func (s *server) arrive(ctx ssh.Context, conn net.Conn) net.Conn {
	c := &connection{Conn: conn}
	ctx.SetValue(connectionKey{}, c)
	s.lobby.enter(c)
	context.AfterFunc(ctx, func() { s.lobby.exit(c) })
	return conn
}

// hangUpSoon also frees anything stuck writing to a client that has stopped reading.
func (c *connection) hangUpSoon() { time.AfterFunc(farewell, func() { _ = c.Close() }) }

// oneSession allows a connection a single session, so that capping connections
// caps everything. A client that shares connections then makes a new one by itself.
func oneSession(protocol *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	c := connectionOf(ctx)
	if c.hasSession.Swap(true) {
		_ = channel.Reject(gossh.Prohibited, "one session a connection")
		return
	}
	defer c.hangUpSoon()
	ssh.DefaultSessionHandler(protocol, conn, channel, ctx)
}

// noteTerminal copies the terminal's details before the handler starts. Reading
// them there would race with the library, which updates them on a resize.
func noteTerminal(session ssh.Session, _ string) bool {
	c := connectionOf(session.Context())
	c.terminal, c.resizes, _ = session.Pty()
	return true
}
