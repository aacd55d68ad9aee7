package main

import (
	"context"
	"io"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
)

// savingFailures gives a check that writes its failing vectors to path. The
// file is replaced only once there is a verdict; a pass leaves it empty.
func savingFailures(path string) engine.RunFunc {
	return func(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
		var f *finding.Finding
		err := replaceFile(path, "the failures", func(out io.Writer) (err error) {
			f, err = testfloat.RunSavingFailures(out, path)(ctx, request, env)
			return err
		})
		if err != nil {
			return nil, err
		}
		return f, nil
	}
}
