package serve

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// authorExtension carries the guest's name in the permissions of the key that
// signed. Anything kept outside them could be of a key that was merely offered.
const authorExtension = "author@ulpscope"

// checkAuthorizedKeys reports the entries that are skipped, and fails if none is left.
func (s *server) checkAuthorizedKeys() error {
	const advice = "put your guests' public keys in a file, one a line, and name it with --authorized-keys"
	if s.AuthorizedKeys == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return fmt.Errorf("%w; %s", err, advice)
		}
		s.AuthorizedKeys = filepath.Join(home, ".ssh", "authorized_keys")
	}
	keys, skipped, err := readAuthorizedKeys(s.AuthorizedKeys)
	if err != nil {
		return fmt.Errorf("nobody could connect: %w; %s", err, advice)
	}
	for _, notice := range skipped {
		s.log("%s:%s", s.AuthorizedKeys, notice)
	}
	if s.keyCount = len(keys); s.keyCount == 0 {
		return fmt.Errorf("nobody could connect: %s has no usable key; %s", s.AuthorizedKeys, advice)
	}
	return nil
}

func readAuthorizedKeys(path string) (keys []authorizedKey, skipped []string, err error) {
	switch stat, err := os.Stat(path); {
	case err != nil:
		return nil, nil, err
	case !stat.Mode().IsRegular():
		return nil, nil, errors.New(path + " is not a regular file, and it is read again at each login")
	case allows(path, 0o002):
		return nil, nil, errors.New("anyone can write to " + path)
	}
	text, err := os.ReadFile(path)
	keys, skipped = parseAuthorizedKeys(string(text), time.Now())
	return keys, skipped, err
}

// authorize reads the file each time, as sshd does, so that guests can be added and removed without a restart.
func (s *server) authorize(ctx ssh.Context, offered ssh.PublicKey) bool {
	keys, _, err := readAuthorizedKeys(s.AuthorizedKeys)
	if err != nil {
		s.log("refusing everyone: %v", err)
		return false
	}
	from := ctx.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()
	for _, key := range keys {
		if ssh.KeysEqual(key.public, offered) && key.admits(from) {
			ctx.Permissions().Extensions = map[string]string{authorExtension: key.author()}
			return true
		}
	}
	return false
}

// author names the key's holder on marks and notes. The login name won't do, since guests choose their own.
func (k authorizedKey) author() string {
	if k.comment != "" {
		return k.comment
	}
	return "guest " + gossh.FingerprintSHA256(k.public)[len("SHA256:"):][:8]
}
