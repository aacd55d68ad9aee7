// Package npy reads NumPy's .npy format, versions 1 to 3, as a stream.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// Kind is NumPy's letter for a class of elements.
type Kind byte

// The kinds that can be read.
const (
	Float   Kind = 'f'
	Complex Kind = 'c'
	Int     Kind = 'i'
	Uint    Kind = 'u'
	Bool    Kind = 'b'
	// Brain is bfloat16, which only raw data can hold.
	Brain Kind = 'E'
)

// Type describes one element.
type Type struct {
	Kind Kind
	// Size is in bytes, and covers both parts of a complex number.
	Size      int
	BigEndian bool
}

// String is NumPy's name for t, such as "float32".
func (t Type) String() string {
	if t.Kind == Bool {
		return "bool"
	}
	return map[Kind]string{Float: "float", Complex: "complex", Int: "int", Uint: "uint", Brain: "bfloat"}[t.Kind] + strconv.Itoa(8*t.Size)
}

// Header describes an array.
type Header struct {
	Type Type
	// Fortran says that the first axis varies fastest in the file, not the last.
	Fortran bool
	// Shape is empty for a scalar.
	Shape []int64
}

// Len is the number of elements. [NewReader] has checked that their bytes fit an int64.
func (h Header) Len() int64 {
	n := int64(1)
	for _, length := range h.Shape {
		n *= length
	}
	return n
}

// MostAxes is NumPy's own limit on the length of a shape.
const MostAxes = 64

var errDamaged = errors.New("the .npy header is damaged; save the array again")

// refusal says why a sound array is not read.
type refusal string

func (r refusal) Error() string { return string(r) }

// IsRefusal reports the error for an array that is sound, but holds something other than numbers.
func IsRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

func readHeader(r io.Reader) (Header, error) {
	const longest = 1 << 20
	start := make([]byte, len(Magic)+2)
	if err := fill(r, start); err != nil {
		return Header{}, err
	}
	if !bytes.HasPrefix(start, []byte(Magic)) {
		return Header{}, errors.New("is not a .npy file")
	}
	major := start[len(Magic)]
	if major < 1 || major > 3 {
		return Header{}, fmt.Errorf("has .npy version %d, and only 1 to 3 are read", major)
	}
	var size [4]byte
	if err := fill(r, size[:min(2*major, 4)]); err != nil {
		return Header{}, err
	}
	length := binary.LittleEndian.Uint32(size[:])
	if length > longest {
		return Header{}, errDamaged
	}
	text := make([]byte, length)
	if err := fill(r, text); err != nil {
		return Header{}, err
	}
	return parseHeader(string(text))
}

// parseHeader reads a Python dictionary such as {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }.
func parseHeader(text string) (h Header, err error) {
	field := func(key, value string) string {
		if m := regexp.MustCompile(`['"]` + key + `['"]\s*:\s*(` + value + `)`).FindStringSubmatch(text); m != nil {
			return m[1]
		}
		return ""
	}
	descr, order, shape := field("descr", `\[|['"][^'"]+`), field("fortran_order", "True|False"), field("shape", `\([^)]*\)`)
	switch {
	case descr == "[":
		return h, refusal("holds a record array; save its fields as a plain array, as numpy.lib.recfunctions.structured_to_unstructured gives")
	case descr == "" || order == "" || shape == "":
		return h, errDamaged
	}
	if h.Type, err = parseType(descr[1:]); err != nil {
		return h, err
	}
	h.Fortran = order == "True"
	size := int64(h.Type.Size)
	for _, word := range strings.FieldsFunc(shape, func(r rune) bool { return strings.ContainsRune("(), L", r) }) {
		length, err := strconv.ParseInt(word, 10, 64)
		if err != nil || length < 0 || len(h.Shape) == MostAxes || length > math.MaxInt64/2/size {
			return h, errDamaged
		}
		h.Shape, size = append(h.Shape, length), size*max(length, 1)
	}
	return h, nil
}

func parseType(descr string) (Type, error) {
	code := strings.TrimLeft(descr, "<>|=")
	if code == "" {
		return Type{}, errDamaged
	}
	size, _ := strconv.Atoi(code[1:]) // 0 is no size that is read
	t := Type{Kind: Kind(code[0]), Size: size, BigEndian: descr[0] == '>'}
	sizes := map[Kind][]int{Float: {2, 4, 8}, Complex: {8, 16}, Int: {1, 2, 4, 8}, Uint: {1, 2, 4, 8}, Bool: {1}}
	switch {
	case slices.Contains(sizes[t.Kind], size):
		return t, nil
	case t.Kind == 'O':
		return t, refusal("holds pickled Python objects, which are never loaded; save an array of numbers")
	case t.Kind == 'V':
		return t, refusal(fmt.Sprintf("holds records with no fields (%q), as bfloat16 is saved; save them with astype(numpy.float32)", descr))
	case t.Kind == Float && size > 8 || t.Kind == Complex && size > 16:
		return t, refusal(fmt.Sprintf("holds long doubles (%q), whose layout depends on the machine; save them with astype(float)", descr))
	}
	return t, refusal(fmt.Sprintf("holds elements of type %q, which are not numbers; save an array of numbers", descr))
}
