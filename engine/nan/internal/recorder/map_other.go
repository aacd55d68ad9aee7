//go:build !(linux || darwin || freebsd || netbsd || openbsd || dragonfly)

package recorder

import "os"

func mapFile(*os.File, int) []byte { return nil }
