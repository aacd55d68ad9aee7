package input

import (
	"bytes"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/internal/lines"
)

// signature is how a well-known kind of binary file can be told.
type signature struct {
	offset       int
	magic        string
	kind, advice string
	// certain is set where no text starts that way, so the head needn't look binary too.
	certain bool
}

const (
	unpack     = "unpack it and name a file inside"
	toText     = "write its numbers out as text"
	nameOutput = "name the file that holds its output"
)

var signatures = [...]signature{
	{0, "\xfd7zXZ\x00", "xz data", "pipe it in from `xz -dc`", true},
	{4, "1AY&SY", "bzip2 data", "pipe it in from `bzip2 -dc`", true},
	{0, "\x04\x22\x4d\x18", "lz4 data", "pipe it in from `lz4 -dc`", true},
	{0, "\x1f\x9d", "data from compress", "pipe it in from `gzip -dc`", true},
	{0, gzipMagic, "data that was compressed twice", "undo one of the two first", true},
	{0, zstdMagic, "data that was compressed twice", "undo one of the two first", true},
	{0, "PK\x03\x04", "a zip archive (as .npz and .xlsx files are)", unpack, true},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", unpack, true},
	{257, "ustar", "a tar archive", unpack, false},
	{0, "\x93NUMPY", "a NumPy array", toText + ", as numpy.savetxt does", true},
	{0, "\x89HDF\r\n", "an HDF5 or netCDF-4 file", toText + ", as h5dump and ncdump do", true},
	{0, "CDF", "a netCDF file", toText + ", as ncdump does", false},
	{0, "MATLAB ", "a MATLAB file", toText, false},
	{0, "PAR1", "a Parquet file", toText, false},
	{0, "SQLite format 3\x00", "an SQLite database", toText, true},
	{0, "ulpscope session ", "a saved session", "open it by itself, as in `ulpscope run.ulp`", true},
	{0, "\x7fELF", "an ELF program", nameOutput, true},
	{0, "\xcf\xfa\xed\xfe", "a Mach-O program", nameOutput, true},
	{0, "MZ", "a Windows program", nameOutput, false},
	{0, "%PDF-", "a PDF document", toText, false},
	{0, "\x89PNG\r\n", "a PNG image", "name a text file", true},
	{0, "\xff\xd8\xff", "a JPEG image", "name a text file", true},
}

// refuseBinary returns an error that says what head looks like, unless it looks like text.
func refuseBinary(head []byte) error {
	binary := isBinary(head)
	for _, s := range signatures {
		if (binary || s.certain) && bytes.HasPrefix(head[min(s.offset, len(head)):], []byte(s.magic)) {
			return lines.NotTextError(fmt.Sprintf("is %s, not plain text; %s", s.kind, s.advice))
		}
	}
	if binary {
		return lines.NotTextError("is binary, not text; " + toText + ", or give raw arrays to `ulpscope diff --dtype`")
	}
	return nil
}

// isBinary reports whether head has a NUL, or far more control characters than
// a log picks up. One random byte in ten is such a character.
func isBinary(head []byte) bool {
	controls := 0
	for _, c := range head {
		if c < ' ' && (c < '\a' || c > '\r') && c != '\x1b' {
			controls++
		}
	}
	return bytes.IndexByte(head, 0) >= 0 || controls >= 32 && controls > len(head)/16
}
