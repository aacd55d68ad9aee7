package input

import (
	"os"
	"runtime"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// IsRemote reports whether opening name would contact a host: it has the form
// [user@]host:path, and dir holds no local file of that name.
func IsRemote(dir, name string) bool {
	_, ok := parseRemote(dir, name)
	return ok
}

// address is a file on another host.
type address struct {
	destination string // [user@]host, as ssh takes it
	path        string
}

const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

func parseRemote(dir, name string) (address, bool) {
	remote, ok := splitAddress(name)
	if !ok || hasDrive(name) {
		return address{}, false
	}
	_, err := os.Lstat(localPath(dir, name))
	return remote, err != nil
}

// splitAddress takes only plain words as the user and the host. A name may come
// from someone else's session, and ssh puts both into the shell commands of its configuration.
func splitAddress(name string) (address, bool) {
	destination, path, ok := strings.Cut(name, ":")
	extra := "@+"
	if open := strings.IndexByte(destination, '['); open == 0 || open > 0 && destination[open-1] == '@' {
		var host string
		host, path, ok = strings.Cut(name[open+1:], "]:")
		destination, extra = name[:open]+host, "@+:%"
	}
	host := destination[strings.LastIndexByte(destination, '@')+1:]
	ok = ok && host != "" && host[0] != '-' && destination[0] != '-' && destination[0] != '@' &&
		strings.Trim(destination, wordCharacters+extra) == "" &&
		!strings.HasPrefix(path, "//") && !strings.Contains(path, "\x00") // a URL; not a path
	return address{destination, path}, ok
}

// hasDrive reports whether name starts with a Windows drive. Elsewhere it may
// still come from a session made on Windows, but c:/data is left to mean the host c.
func hasDrive(name string) bool {
	letter, rest, ok := strings.Cut(name, ":")
	if !ok || len(letter) != 1 || strings.ToLower(letter) == strings.ToUpper(letter) {
		return false
	}
	return runtime.GOOS == "windows" || strings.HasPrefix(rest, `\`) ||
		strings.HasPrefix(rest, "/") && letter == strings.ToUpper(letter)
}

// shellPath is the path as one word for the remote sh. Only a leading ~ or ~user is left for it to expand.
func (a address) shellPath() string {
	first, rest, _ := strings.Cut(a.path, "/")
	user, tilde := strings.CutPrefix(first, "~")
	switch {
	case tilde && strings.Trim(user, wordCharacters) == "":
		return first + "/" + finding.ShellQuote(rest)
	case strings.HasPrefix(a.path, "/"):
		return finding.ShellQuote(a.path)
	}
	return finding.ShellQuote("./" + a.path) // so that no program takes it for an option
}
