package probe

import _ "embed" // for Source

// Source is the file that a tracked program needs. Its import of the recorder must be adapted.
//
//go:embed ulpscope_probe.go
var Source string
