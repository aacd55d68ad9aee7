//go:build !novulkan && (amd64 || arm64) && !android

package vk

import (
	"errors"
	"strings"
	"testing"
)

func TestNoLoaderSaysWhatToInstall(t *testing.T) {
	for _, library := range []string{"libulpscope-absent.so.1", "libc.so.6"} {
		_, err := openFirst([]string{library})
		if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "install libvulkan1") || !strings.Contains(err.Error(), library) {
			t.Errorf("%s: %v", library, err)
		}
	}
}
