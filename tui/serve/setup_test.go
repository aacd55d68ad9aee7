package serve

import (
	"bytes"
	"crypto/ed25519"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got error %v, want one with %q", err, phrase)
	}
}

func someKey(t *testing.T) string {
	t.Helper()
	public, err := gossh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	must(t, err)
	return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(public)))
}

func TestKeyOptionsAreHonouredOrTheKeyIsSkipped(t *testing.T) {
	now := time.Date(2030, 6, 1, 12, 0, 0, 0, time.FixedZone("east", 2*3600))
	for options, notice := range map[string]string{
		``:                                     "",
		`no-port-forwarding,no-X11-forwarding`: "",
		`restrict,pty`:                         "",
		`environment="A=b, c"`:                 "",
		`from="10.0.0.0/8,!10.1.*"`:            "",
		`expiry-time="20300602"`:               "",
		`expiry-time="203006011100Z"`:          "",
		`expiry-time="203006011100"`:           "it has expired",
		`expiry-time="soon"`:                   "is not a time",
		`restrict`:                             "no terminal",
		`pty,restrict`:                         "no terminal",
		`NO-PTY`:                               "no terminal",
		`command="rsync --server, now"`:        "option command",
		`cert-authority`:                       "option cert-authority",
		`principals="a"`:                       "option principals",
		`verify-required`:                      "option verify-required",
		`from-the-future`:                      "option from-the-future",
		`from="*.example.org"`:                 "only for addresses",
		`from="*,!bad.cafe"`:                   "only for addresses",
		`from="*,!10.0.0.1/8"`:                 "only for addresses",
		`from=""`:                              "only for addresses",
		`from="10.0.0.1",from="*"`:             "two from options",
		`from="10.0.0.1`:                       "not a public key",
	} {
		keys, skipped := parseAuthorizedKeys("# guests\r\n\n"+options+" "+someKey(t)+" me\r\n", now)
		if notice == "" && (len(keys) != 1 || keys[0].author() != "me" || len(skipped) != 0) ||
			notice != "" && (len(keys) != 0 || len(skipped) != 1 || !strings.HasPrefix(skipped[0], "3: ") || !strings.Contains(skipped[0], notice)) {
			t.Errorf("%s: got %d keys and notices %q, want notice %q", options, len(keys), skipped, notice)
		}
	}
}

func TestLaterEntryDoesNotWidenAKey(t *testing.T) {
	keys, skipped := parseAuthorizedKeys(`command="backup" `+someKey(t)+"\n"+someKey(t), time.Now())
	if len(keys) != 0 || len(skipped) != 2 || !strings.Contains(skipped[1], "line 1 restricts the same key") {
		t.Errorf("got %d keys and notices %q", len(keys), skipped)
	}
}

func TestFromPatterns(t *testing.T) {
	keys, _ := parseAuthorizedKeys(`from="!10.1.*,10.0.0.0/8,192.0.2.?,2001:DB8::/32,0::1,!10.9.9.9" `+someKey(t), time.Now())
	for address, want := range map[string]bool{
		"10.2.3.4": true, "::ffff:10.2.3.4": true, "192.0.2.7": true, "2001:db8::5": true, "::1": true,
		"10.1.3.4": false, "::ffff:10.1.3.4": false, "10.9.9.9": false, "192.0.2.77": false, "127.0.0.1": false, "fe80::1%eth0": false,
	} {
		if got := keys[0].admits(netip.MustParseAddr(address)); got != want {
			t.Errorf("%s: admitted is %v", address, got)
		}
	}
}

// isolateHome makes the default files lie in a temporary folder.
func isolateHome(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	return home
}

func TestRefusesToStartWithNoKeys(t *testing.T) {
	keys := filepath.Join(isolateHome(t), ".ssh", "authorized_keys")
	var log bytes.Buffer
	options := Options{Listen: "0", Stderr: &log}
	wantError(t, Run(t.Context(), options), "--authorized-keys")

	must(t, os.Mkdir(filepath.Dir(keys), 0o700))
	must(t, os.WriteFile(keys, []byte(`command="backup" `+someKey(t)+" \x1b[2Jrobot\n"), 0o600))
	wantError(t, Run(t.Context(), options), keys+" has no usable key")
	if want := keys + `:1: skipped \x1b[2Jrobot, as its option command`; !strings.Contains(log.String(), want) {
		t.Errorf("the log lacks %q:\n%s", want, &log)
	}
	if runtime.GOOS != "windows" {
		must(t, os.Chmod(keys, 0o666))
		wantError(t, Run(t.Context(), options), "anyone can write")
	}
}

func TestHostKeyIsKept(t *testing.T) {
	isolateHome(t)
	first, err := loadHostKey("")
	must(t, err)
	config, err := os.UserConfigDir()
	must(t, err)
	path := filepath.Join(config, "ulpscope", "ssh_host_ed25519_key")
	second, err := loadHostKey(path)
	must(t, err)
	if !bytes.Equal(first.PublicKey().Marshal(), second.PublicKey().Marshal()) {
		t.Error("the key changed between two starts")
	}
	if runtime.GOOS != "windows" {
		must(t, os.Chmod(path, 0o644))
		_, err = loadHostKey(path)
		wantError(t, err, "chmod 600")
	}
	must(t, os.WriteFile(path, []byte("my notes"), 0o600))
	_, err = loadHostKey(path)
	wantError(t, err, "is not a private key")
}

func TestListensOnLoopbackUnlessTold(t *testing.T) {
	for given, want := range map[string]string{
		"": "127.0.0.1:2222", "2200": "127.0.0.1:2200", ":2200": "127.0.0.1:2200", "0.0.0.0": "0.0.0.0:2222",
		"::1": "[::1]:2222", "[::]": "[::]:2222", "[::]:22": "[::]:22", "login1:0": "login1:0",
	} {
		if got := completeAddress(given); got != want {
			t.Errorf("%q: got %s, want %s", given, got, want)
		}
	}
	taken, err := listen(t.Context(), "0")
	must(t, err)
	_, err = listen(t.Context(), taken.Addr().String())
	wantError(t, err, "--listen")
	must(t, taken.Close())
}

func TestKeysWithAnyLineEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		if keys, skipped := parseAuthorizedKeys(someKey(t)+" one"+end+someKey(t)+" two"+end, time.Now()); len(keys) != 2 || skipped != nil {
			t.Errorf("with %q: %d keys, and skipped %q", end, len(keys), skipped)
		}
	}
}

func TestLoserOfTheRaceForAHostKeyUsesTheWinners(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	first, err := createHostKey(path)
	must(t, err)
	second, err := createHostKey(path)
	must(t, err)
	if left, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(first, second) || len(left) != 1 {
		t.Errorf("the keys differ, or the folder holds more than one: %v", left)
	}
}
