package instrument

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// SourceDigest changes when a source file does, in the folder of any of the program's packages outside the standard library.
func (p *Program) SourceDigest(ctx context.Context) (string, error) {
	packages, err := p.list(ctx)
	if err != nil {
		return "", err
	}
	sum, seen := sha256.New(), map[string]bool{}
	for _, pkg := range packages {
		if pkg.Standard || seen[pkg.Dir] {
			continue
		}
		seen[pkg.Dir] = true
		entries, _ := os.ReadDir(pkg.Dir) // some folders exist only in an overlay
		for _, entry := range entries {
			name := entry.Name()
			if !slices.Contains([]string{".go", ".s", ".c", ".h"}, filepath.Ext(name)) {
				continue
			}
			text, _ := p.read(filepath.Join(pkg.Dir, name)) // what can't be read was not built
			_, _ = fmt.Fprintf(sum, "%s %d %s", name, len(text), text)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
