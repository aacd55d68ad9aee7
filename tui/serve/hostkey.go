package serve

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	gossh "golang.org/x/crypto/ssh"
)

// loadHostKey reads the key at path, or at the default place, after making it
// if there is none. It never replaces one, since guests' known_hosts remember it.
func loadHostKey(path string) (gossh.Signer, error) {
	if path == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("there is nowhere to keep the host key (%w); name a file with --host-key", err)
		}
		path = filepath.Join(config, "ulpscope", "ssh_host_ed25519_key")
	}
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		encoded, err = createHostKey(path)
	}
	if err != nil {
		return nil, fmt.Errorf("the host key: %w; name another file with --host-key", err)
	}
	key, err := gossh.ParsePrivateKey(encoded)
	if err != nil {
		return nil, fmt.Errorf("%s is not a private key without a passphrase (%w); remove it, or name another file with --host-key", path, err)
	}
	if allows(path, 0o077) {
		return nil, fmt.Errorf("the host key %s is open to other users; run chmod 600 on it", path)
	}
	return key, nil
}

func createHostKey(path string) ([]byte, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(private, "ulpscope serve")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The key gets its name only when it is whole, and of two servers that start at once, both use the first's.
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is private, so one left behind does no harm
	if err := errors.Join(pem.Encode(file, block), file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	if err := os.Link(file.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		if err := os.Rename(file.Name(), path); err != nil { // for a file system without links
			return nil, err
		}
	}
	return os.ReadFile(path)
}

// allows reports whether path has any of these permissions. Windows has no such bits.
func allows(path string, permissions fs.FileMode) bool {
	stat, err := os.Stat(path)
	return err == nil && runtime.GOOS != "windows" && stat.Mode()&permissions != 0
}
