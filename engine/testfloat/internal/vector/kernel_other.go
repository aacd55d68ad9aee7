//go:build !amd64

package vector

var useKernel = false

func (c *column) decode(text []byte, stride int, vectors []Vector) bool {
	return c.decodePortable(text, stride, vectors)
}
