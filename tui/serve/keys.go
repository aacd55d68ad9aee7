package serve

import (
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

// authorizedKey is one usable entry of an authorized_keys file.
type authorizedKey struct {
	public  gossh.PublicKey
	comment string
	from    []string // address patterns; nil for anywhere
}

// parseAuthorizedKeys keeps the entries whose every option we can honour. For
// each other it returns a notice that starts with the line's number.
func parseAuthorizedKeys(text string, now time.Time) (keys []authorizedKey, skipped []string) {
	// sshd stops at a key's first entry, so a later one must not undo its restrictions.
	restrictedAt := map[string]int{}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		public, comment, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			skipped = append(skipped, fmt.Sprintf("%d: skipped, as it is not a public key", i+1))
			continue
		}
		key, id := authorizedKey{public: public, comment: comment}, string(public.Marshal())
		if earlier := restrictedAt[id]; earlier > 0 {
			err = fmt.Errorf("line %d restricts the same key", earlier)
		} else if err = key.apply(options, now); err != nil && !errors.Is(err, errExpired) {
			restrictedAt[id] = i + 1
		}
		if err != nil {
			skipped = append(skipped, fmt.Sprintf("%d: skipped %s, as %v", i+1, key.author(), err))
			continue
		}
		keys = append(keys, key)
	}
	return keys, skipped
}

var errExpired = errors.New("it has expired")

// apply takes in the options of sshd(8), or says why the entry can't be used.
func (k *authorizedKey) apply(options []string, now time.Time) (err error) {
	if _, isCertificate := k.public.(*gossh.Certificate); isCertificate || k.public.Type() == "ssh-dss" {
		return fmt.Errorf("%s keys are not supported", k.public.Type())
	}
	terminal := true
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		value = strings.Trim(value, `"`)
		switch name = strings.ToLower(name); name {
		case "from":
			err = k.restrictTo(value)
		case "expiry-time":
			err = checkExpiry(value, now)
		case "restrict", "no-pty", "pty":
			terminal = name == "pty"
		case "agent-forwarding", "port-forwarding", "x11-forwarding", "user-rc",
			"no-agent-forwarding", "no-port-forwarding", "no-x11-forwarding", "no-user-rc",
			"permitopen", "permitlisten", "tunnel", "environment", "no-touch-required":
			// These grant or limit what no guest gets anyway.
		default:
			err = fmt.Errorf("its option %s can't be honoured", name)
		}
		if err != nil {
			return err
		}
	}
	if !terminal {
		return errors.New("its options allow no terminal")
	}
	return nil
}

func (k *authorizedKey) restrictTo(list string) error {
	if k.from != nil {
		return errors.New("it has two from options")
	}
	k.from = strings.Split(strings.ToLower(list), ",")
	for _, pattern := range k.from {
		if !isAddressPattern(strings.TrimPrefix(pattern, "!")) {
			return fmt.Errorf("from can be checked only for addresses, not for %q", pattern)
		}
	}
	return nil
}

func isAddressPattern(pattern string) bool {
	if network, err := netip.ParsePrefix(pattern); err == nil {
		return network == network.Masked()
	}
	if !strings.ContainsAny(pattern, "*?") {
		address, err := netip.ParseAddr(pattern)
		return err == nil && address.Zone() == ""
	}
	if strings.Contains(pattern, ":") {
		return strings.Trim(pattern, "0123456789abcdef:*?") == ""
	}
	return strings.Trim(pattern, "0123456789.*?") == ""
}

// admits reports whether some pattern matches the address, and no negated one does.
func (k authorizedKey) admits(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	admitted := k.from == nil
	for _, pattern := range k.from {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if matchesAddress(pattern, address) {
			if negated {
				return false
			}
			admitted = true
		}
	}
	return admitted
}

func matchesAddress(pattern string, address netip.Addr) bool {
	if network, err := netip.ParsePrefix(pattern); err == nil {
		return network.Contains(address)
	}
	if exact, err := netip.ParseAddr(pattern); err == nil {
		return exact.Unmap() == address
	}
	matched, _ := path.Match(pattern, address.String()) // isAddressPattern lets no malformed one through
	return matched
}

// checkExpiry reads YYYYMMDD[HHMM[SS]], which is local time unless Z follows.
func checkExpiry(value string, now time.Time) error {
	stamp, isUTC := strings.CutSuffix(strings.ToUpper(value), "Z")
	zone := now.Location()
	if isUTC {
		zone = time.UTC
	}
	for _, layout := range []string{"20060102", "200601021504", "20060102150405"} {
		if expiry, err := time.ParseInLocation(layout, stamp, zone); err == nil {
			if now.After(expiry) {
				return errExpired
			}
			return nil
		}
	}
	return fmt.Errorf("its expiry-time %q is not a time", value)
}
