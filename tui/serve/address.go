package serve

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// completeAddress fills in what given lacks from the default. So ":2200" is on
// loopback, unlike in most programs: opening up to the network takes naming it.
func completeAddress(given string) string {
	host, port, err := net.SplitHostPort(given)
	switch {
	case err == nil:
	case strings.Trim(given, "0123456789") == "":
		port = given
	default:
		host = strings.Trim(given, "[]")
	}
	defaultHost, defaultPort, _ := net.SplitHostPort(DefaultListen)
	return net.JoinHostPort(cmp.Or(host, defaultHost), cmp.Or(port, defaultPort))
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", completeAddress(address))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen (port 0 picks a free one)", err)
	}
	return listener, nil
}

// invitation is what the user passes on to colleagues.
func (s *server) invitation(address *net.TCPAddr) string {
	machine, err := os.Hostname()
	if err != nil {
		machine = "THIS-MACHINE"
	}
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = machine
	}
	access := "with shared marks and notes"
	if s.ReadOnly {
		access = "read-only"
	}

	var text strings.Builder
	fmt.Fprintf(&text, "Serving %s on %s, %s.\n", finding.Visible(s.Session), address, access)
	fmt.Fprintf(&text, "  Guests    %s in %s\n", finding.Plural(int64(s.keyCount), "key"), finding.Visible(s.AuthorizedKeys))
	fmt.Fprintf(&text, "  Host key  %s\n", gossh.FingerprintSHA256(s.hostKey.PublicKey()))
	fmt.Fprintf(&text, "  Connect   ssh -p %d %s\n", address.Port, host)
	if address.IP.IsLoopback() {
		fmt.Fprintf(&text, "  From afar ssh -J %s -p %d %s\n", machine, address.Port, host)
	}
	text.WriteString("Ctrl+C stops the server.\n")
	return text.String()
}
