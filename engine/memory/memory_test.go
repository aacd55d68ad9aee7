package memory

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAfford(t *testing.T) {
	ctx := WithLimit(t.Context(), 64<<20, "the test")
	if err := errors.Join(Afford(t.Context(), 1<<50), Afford(ctx, 16<<20)); err != nil {
		t.Error(err)
	}
	if err := Afford(ctx, 64<<20); err == nil || !strings.Contains(err.Error(), "the 64 MiB that the test allows") {
		t.Errorf("got %v", err)
	}
}

func TestReadAll(t *testing.T) {
	ctx, text := WithLimit(t.Context(), 32<<20, "the test"), strings.Repeat("0123456789", 20_000)
	if got, err := ReadAll(ctx, iotest.DataErrReader(strings.NewReader(text))); got != text || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := ReadAll(ctx, iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a broken input gave %v", err)
	}
	if _, err := ReadAll(ctx, rand.NewChaCha8([32]byte{})); err == nil || !strings.HasPrefix(err.Error(), "out of memory") {
		t.Errorf("an endless input gave %v", err)
	}
}
