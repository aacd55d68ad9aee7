package npy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
)

func file(version byte, descr, shape, data string) []byte {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape)
	size := []byte{byte(len(header)), 0, 0, 0}[:min(2*version, 4)]
	return []byte(Magic + string([]byte{version, 0}) + string(size) + header + data)
}

func readAll(data []byte) (values []float64, err error) {
	r, err := NewReader("x.npy", bytes.NewReader(data))
	for err == nil {
		var raw []byte
		if raw, err = r.Next(3); err == nil {
			values = r.Type.AppendFloats(values, raw)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return values, err
}

func TestElements(t *testing.T) {
	for _, c := range []struct {
		descr, shape, data string
		want               []float64
	}{
		{"'<f8'", "()", "\x00\x00\x00\x00\x00\x00\xf8\xbf", []float64{-1.5}},
		{"'>f8'", "(1,)", "\xbf\xf8\x00\x00\x00\x00\x00\x00", []float64{-1.5}},
		{"'<f4'", "(1, 1)", "\x00\x00\xc0\x3f", []float64{1.5}},
		{"'>f2'", "(2L,)", "\x3e\x00\x00\x01", []float64{1.5, 0x1p-24}},
		{"'>c8'", "(1,)", "\x3f\xc0\x00\x00\xc0\x00\x00\x00", []float64{1.5, -2}},
		{"'|i1'", "(4,)", "\xff\x7f\x80\x00", []float64{-1, 127, -128, 0}},
		{"'>i2'", "(1,)", "\xff\xfe", []float64{-2}},
		{"'<u4'", "(1,)", "\xff\xff\xff\xff", []float64{1<<32 - 1}},
		{"'|b1'", "(2,)", "\x01\x00", []float64{1, 0}},
		{"'<f8'", "(0, 3)", "", nil},
	} {
		for version := byte(1); version <= 3; version++ {
			if got, err := readAll(file(version, c.descr, c.shape, c.data)); err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s in version %d: %v, %v; want %v", c.descr, version, got, err, c.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string][]byte{
		"pickled":      file(1, "'|O'", "(1,)", ""),
		"record array": file(1, "[('x', '<f8')]", "(1,)", ""),
		"long doubles": file(1, "'<f16'", "(1,)", ""),
		"not numbers":  file(1, "'<U5'", "(1,)", ""),
		"version 4":    file(4, "'<f8'", "(1,)", ""),
		"cut off":      file(1, "'<f8'", "(2,)", "12345678"),
		"more data":    file(1, "'|u1'", "(1,)", "12"),
		"damaged":      file(1, "'<f8'", "(4294967296, 4294967296)", ""),
	} {
		if _, err := readAll(data); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "x.npy: ") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file(1, "'<f2'", "(2, 1)", "abcd"))
	f.Add(file(2, "'>c8'", "(1,)", "abcdefgh"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if values, err := readAll(data); err == nil && len(values) > len(data) {
			t.Errorf("%d values from %d bytes", len(values), len(data))
		}
	})
}
