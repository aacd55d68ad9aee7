//go:build aix || linux || solaris

package input

import "golang.org/x/sys/unix"

const getTermios = unix.TCGETS
