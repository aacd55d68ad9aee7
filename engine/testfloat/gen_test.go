package testfloat_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/testfloat"
)

func generatorOf(t *testing.T, function string) *testfloat.Generator {
	t.Helper()
	g, err := testfloat.NewGenerator(testfloat.GenOptions{SpecOptions: testfloat.SpecOptions{Function: function}})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestFewerGeneratedVectorsAreTheFirstOfMore(t *testing.T) {
	g, shorter := generatorOf(t, "f128_div"), ""
	for _, count := range []int{0, 1, 321, 322, 2000} { // one buffer is 322 lines
		var out strings.Builder
		if err := g.Write(t.Context(), &out, int64(count)); err != nil {
			t.Fatal(err)
		}
		if lines := strings.Count(out.String(), "\n"); lines != count || !strings.HasPrefix(out.String(), shorter) {
			t.Fatalf("asked for %d vectors, got %d lines or another start", count, lines)
		}
		shorter = out.String()
	}
}

func TestEndlessGenerationStopsWithItsReaderOrContext(t *testing.T) {
	g := generatorOf(t, "f16_mul")
	reader, writer := io.Pipe()
	go func() {
		_, _ = io.CopyN(io.Discard, reader, 100_000)
		_ = reader.Close()
	}()
	if err := g.Write(t.Context(), writer, -1); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("with the reader gone: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.Write(ctx, io.Discard, -1); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}
