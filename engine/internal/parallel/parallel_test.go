package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachIndexComesOnce(t *testing.T) {
	const n = 1000
	calls, told := make([]int, n), 0
	err := For(t.Context(), n, func(i int) { calls[i]++ }, func(finished, of int) {
		if told++; finished != told || of != n {
			t.Errorf("call %d was told %d of %d", told, finished, of)
		}
	})
	if err != nil || told != n || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("%v, told %d times, calls %v", err, told, calls)
	}
}

func TestStoppingGivesTheCause(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	cause, calls := errors.New("enough"), 0
	if err := Among(ctx, 1, 10, func(int) { calls++; stop(cause) }); !errors.Is(err, cause) || calls != 1 {
		t.Errorf("%v after %d calls", err, calls)
	}
}
