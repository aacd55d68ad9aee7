package arrays

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// npyOf writes a .npy file. Its data is a slice, in the order in which it is to be stored.
func npyOf(descr string, fortran bool, data any, shape ...int64) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], shapeText(shape))
	file := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	if descr[0] == '>' {
		return must(binary.Append(file, binary.BigEndian, data))
	}
	return must(binary.Append(file, binary.LittleEndian, data))
}

func vector[T any](descr string, values ...T) []byte {
	return npyOf(descr, false, values, int64(len(values)))
}

func f64(values ...float64) []byte { return vector("<f8", values...) }

func npzOf(method uint16, members map[string][]byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		must(must(archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: method})).Write(members[name]))
	}
	must(0, archive.Close())
	return file.Bytes()
}

func gzipped(content []byte) []byte {
	var file bytes.Buffer
	w := must(gzip.NewWriterLevel(&file, gzip.BestSpeed))
	must(w.Write(content))
	must(0, w.Close())
	return file.Bytes()
}

func within(tolerance string) Options {
	return Options{Options: numdiff.Options{Tolerance: must(numdiff.ParseTolerance(tolerance))}}
}

// streamed compares two contents as if they came through pipes.
func streamed(t testing.TB, a, b []byte, options Options) (*finding.Finding, error) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // they were only read
	for name, content := range map[string][]byte{"a": a, "b": b} {
		inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil })
	}
	return Run(t.Context(), must(NewRequest("a", "b", options)), engine.Env{Inputs: inputs})
}

func figuresOf(f *finding.Finding) Figures { return must(finding.FiguresOf[Figures](f)) }

func requireText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from %q", text, got)
		}
	}
}
