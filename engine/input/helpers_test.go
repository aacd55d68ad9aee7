package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSet(t testing.TB, options Options) *Set {
	set := NewSet(options)
	t.Cleanup(func() { must(t, set.Close()) })
	return set
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func openText(t testing.TB, set *Set, name string) (*File, io.Reader) {
	t.Helper()
	file, err := set.Open(t.Context(), name)
	must(t, err)
	text, err := file.Text(t.Context())
	must(t, err)
	return file, text
}

func readText(t testing.TB, set *Set, name string) (string, error) {
	file, err := set.Open(t.Context(), name)
	if err != nil {
		return "", err
	}
	reader, err := file.Text(t.Context())
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(reader)
	return string(text), err
}

// decodeBytes reads stored as standard input.
func decodeBytes(t testing.TB, stored string) (string, error) {
	set := NewSet(Options{Stdin: strings.NewReader(stored)})
	defer func() { must(t, set.Close()) }()
	return readText(t, set, "-")
}

func wantText(t testing.TB, set *Set, name, want string) {
	t.Helper()
	if got, err := readText(t, set, name); err != nil || got != want {
		t.Fatalf("%q: got %d bytes %.60q and error %v, want %d bytes %.60q", name, len(got), got, err, len(want), want)
	}
}

// wantError also checks that no caller could take err for the end of the input.
func wantError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatalf("got error %v, want one with %q", err, phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Fatalf("error %q lacks %q", err, phrase)
		}
	}
}

// table is a log of at least size bytes.
func table(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for step := 0; text.Len() < size; step++ {
		fmt.Fprintf(&text, "%d %g µs 𝛥\n", step, random.Float64())
	}
	return text.String()
}

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	writer.Name = "out.log"
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return out.String()
}

func zstded(text string, options ...zstd.EOption) string {
	encoder, _ := zstd.NewWriter(nil, append(options, zstd.WithEncoderConcurrency(1))...)
	return string(encoder.EncodeAll([]byte(text), nil))
}

func inUTF16(text string, order binary.ByteOrder) string {
	encoded, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(encoded)
}

func inUTF32(text string, order binary.ByteOrder) string {
	encoded, _ := binary.Append(nil, order, []rune(text))
	return string(encoded)
}
