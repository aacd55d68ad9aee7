package input

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
)

const skippableFrame = "\x50\x2a\x4d\x18\x02\x00\x00\x00ab"

// storedForms are the ways of storing text that must all read back as text.
func storedForms(text string) map[string]string {
	little, big := binary.LittleEndian, binary.BigEndian
	cr := strings.ReplaceAll(text, "\n", "\r")
	half := len(text) / 2
	return map[string]string{
		"plain":            text,
		"BOM":              utf8BOM + text,
		"CR":               cr,
		"BOM and CR":       utf8BOM + cr,
		"gzip":             gzipped(text),
		"gzip members":     gzipped(text[:half]) + gzipped("") + gzipped(text[half:]),
		"zstd":             zstded(text),
		"zstd frames":      skippableFrame + zstded(text[:half]) + skippableFrame + zstded(text[half:]),
		"UTF-16LE":         inUTF16(text, little),
		"UTF-16BE":         inUTF16(text, big),
		"UTF-16LE BOM":     inUTF16(utf8BOM+text, little),
		"UTF-16BE BOM":     inUTF16(utf8BOM+text, big),
		"UTF-32LE":         inUTF32(text, little),
		"UTF-32BE":         inUTF32(text, big),
		"UTF-32LE BOM":     inUTF32(utf8BOM+text, little),
		"UTF-32BE BOM":     inUTF32(utf8BOM+text, big),
		"gzip, UTF-16, CR": gzipped(inUTF16(utf8BOM+cr, little)),
	}
}

func TestEveryFormFromEveryOrigin(t *testing.T) {
	for _, text := range []string{"1\n", table(200_000)} {
		for form, stored := range storedForms(text) {
			t.Run(fmt.Sprint(form, " ", len(text)), func(t *testing.T) {
				set := newSet(t, Options{Stdin: iotest.HalfReader(strings.NewReader(stored)), Keep: true})
				set.Provide("demo", func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(stored)), nil })
				for _, name := range []string{writeFile(t, "out", stored), "-", "demo"} {
					wantText(t, set, name, text)
					wantText(t, set, name, text)
					checkAfterReading(t, set, name, stored, text)
				}
			})
		}
	}
}

func checkAfterReading(t *testing.T, set *Set, name, stored, text string) {
	t.Helper()
	file, err := set.Open(t.Context(), name)
	must(t, err)
	size, offset := int64(len(stored)), len(text)/2
	if done, total := file.Progress(); done != size || total != size {
		t.Errorf("%s: progress is %d of %d, want all of %d", name, done, total, size)
	}
	got := make([]byte, len(text))
	if n, err := file.ReadAt(got, int64(offset)); !errors.Is(err, io.EOF) || string(got[:n]) != text[offset:] {
		t.Errorf("%s: ReadAt gave %d bytes and %v, want the last %d and EOF", name, n, err, len(text)-offset)
	}
	info, err := set.Describe(t.Context(), name)
	must(t, err)
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(stored))); info.SHA256 != want || info.Size != size || info.Name != name {
		t.Errorf("got %+v, want size %d and hash %s", info, size, want)
	}
	raw, err := set.Raw(t.Context(), name)
	must(t, err)
	if got, err := io.ReadAll(raw); err != nil || string(got) != stored {
		t.Errorf("%s: Raw gave %d bytes and %v, want the %d stored", name, len(got), err, size)
	}
}

func TestTextThatIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"", "1", "(", "no line end", "a 1\r\nb 2\r\n", "caf\xe9 1\n", "10%\r20%\rdone\n",
		"\x1b[31m1.5\x1b[0m\a\b\f\n", "odd \x01 byte\n", "MZ 1.5\n", "CDF 0.25\n", "温度 1.5\n",
		strings.Repeat("10%\r", headSize) + "\n",
	} {
		if got, err := decodeBytes(t, text); err != nil || got != text {
			t.Errorf("%.40q became %.40q, with error %v", text, got, err)
		}
	}
}

func TestCRLFAmongCRIsOneLineEnd(t *testing.T) {
	got, err := io.ReadAll(&crReader{reader: iotest.OneByteReader(strings.NewReader("a\rb\r\nc\n\nd\r\r"))})
	if want := "a\nb\nc\n\nd\n\n"; err != nil || string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestArchiveCutAnywhereIsAnError(t *testing.T) {
	first, second := table(150), strings.Repeat("0 ", 40)
	for name, parts := range map[string][]string{
		"a.gz":       {gzipped(first), gzipped(second)},
		"a.zst":      {zstded(first), skippableFrame, zstded(second)},
		"no-sum.zst": {zstded(first, zstd.WithEncoderCRC(false)), zstded(second, zstd.WithEncoderCRC(false))},
	} {
		whole := ""
		for _, part := range parts {
			// A cut exactly between two parts leaves a valid archive, which nothing can tell from a whole one.
			for cut := min(len(whole), 1); cut < len(part); cut++ {
				set := newSet(t, Options{})
				_, err := readText(t, set, writeFile(t, name, whole+part[:cut]))
				if err == nil {
					t.Errorf("%s cut at %d+%d was read with no error", name, len(whole), cut)
					continue
				}
				wantError(t, err, name, "truncated")
			}
			whole += part
		}
	}
}

func TestDamagedInputs(t *testing.T) {
	text := table(20_000)
	flip := func(stored string, at int) string { return stored[:at] + string([]byte{^stored[at]}) + stored[at+1:] }
	wide := inUTF16(utf8BOM+text, binary.LittleEndian)
	for name, test := range map[string]struct{ stored, want string }{
		"gzip checksum":     {flip(gzipped(text), len(gzipped(text))-6), "gzip data is damaged"},
		"gzip then garbage": {gzipped(text) + "appended by mistake\n", "gzip data is damaged"},
		"zstd checksum":     {flip(zstded(text), len(zstded(text))-1), "zstd data is damaged"},
		"zstd then garbage": {zstded(text) + "appended by mistake\n", "zstd data is damaged"},
		"zstd 1 GB window":  {zstdMagic + "\x00\xa0\x01\x00\x00", "window of over 128 MB"},
		"zstd 1 GB segment": {zstdMagic + "\xa0\x00\x00\x00\x40\x01\x00\x00", "window of over 128 MB"},
		"odd UTF-16":        {wide[:len(wide)-1], "UTF-16 text is truncated"},
		"odd without BOM":   {"1\x002\x003", "UTF-16 text is truncated"},
		"half a pair":       {wide + "\x35\xd8", "UTF-16 text is truncated"},
		"lone surrogate":    {"\xff\xfe1\x00\x35\xd81\x00", "UTF-16 text is invalid at byte 4"},
		"beyond Unicode":    {"\xff\xfe\x00\x00\x00\x00\x11\x00", "UTF-32 text is invalid at byte 4"},
		"cut UTF-32":        {"\xff\xfe\x00\x001\x00", "UTF-32 text is truncated"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := decodeBytes(t, test.stored)
			wantError(t, err, "standard input: ", test.want)
		})
	}
}

func TestBinaryIsRefusedByName(t *testing.T) {
	noise := make([]byte, headSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	doubles, _ := binary.Append(nil, binary.LittleEndian, []float64{1, 2.5, 0.1})
	shorts, _ := binary.Append(nil, binary.LittleEndian, []int16{1, 2, 3, 4, 5, 6})
	for _, test := range []struct{ stored, want string }{
		{"\xfd7zXZ\x00\x00", "xz -dc"},
		{"BZh91AY&SYabc", "bzip2 -dc"},
		{"PK\x03\x04\x14", "zip archive"},
		{"\x93NUMPY\x01\x00", "numpy.savetxt"},
		{"\x7fELF\x02\x01", "ELF program"},
		{"ulpscope session 1\n", "saved session"},
		{gzipped(strings.Repeat("\x00", 257) + "ustar"), "tar archive"},
		{gzipped(gzipped("1\n")), "compressed twice"},
		{"1 2\n3\x00 4\n", "is binary"},
		{string(doubles), "is binary"},
		{string(shorts), "is binary"},
		{strings.ReplaceAll(string(noise), "\x00", "0"), "is binary"},
	} {
		_, err := decodeBytes(t, test.stored)
		wantError(t, err, test.want)
	}
}

// However the bytes arrive, they decode alike: a replay depends on it.
func FuzzDecode(f *testing.F) {
	for _, stored := range storedForms("1.5 µ𝛥\n2\n") {
		f.Add(stored)
	}
	read := func(stored io.Reader) (string, error) {
		reader, _, err := decode(stored, "", false)
		if err != nil {
			return "", err
		}
		text, err := io.ReadAll(io.LimitReader(reader, 1<<20))
		return string(text), err
	}
	f.Fuzz(func(t *testing.T, stored string) {
		whole, wholeErr := read(strings.NewReader(stored))
		dribbled, dribbledErr := read(iotest.OneByteReader(strings.NewReader(stored)))
		if (wholeErr == nil) != (dribbledErr == nil) || wholeErr == nil && whole != dribbled {
			t.Errorf("at once: %q, %v; byte by byte: %q, %v", whole, wholeErr, dribbled, dribbledErr)
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := table(16 << 20)
	for form, stored := range map[string]string{
		"plain": text, "gzip": gzipped(text), "zstd": zstded(text), "UTF-16": inUTF16(text, binary.LittleEndian),
	} {
		b.Run(form, func(b *testing.B) {
			set, path, block := newSet(b, Options{}), writeFile(b, "out", stored), make([]byte, chunkSize)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, reader := openText(b, set, path)
				_, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, reader, block)
				must(b, err)
			}
		})
	}
}
