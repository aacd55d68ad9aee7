package recorder

import "embed"

// Source is the files that a tracked program needs, to be copied into one folder of its build.
//
//go:embed env.go inject.go map_other.go map_unix.go record.go recorder.go replay.go site.go stack.go store.go
var Source embed.FS
