package job

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestSoonIsPacedAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := Start(t.Context(), nil, func(ctx context.Context, j *Job[int]) error {
			for range 1000 {
				j.Soon(func(n *int) { *n++ })
				time.Sleep(time.Millisecond)
			}
			<-ctx.Done()
			return ctx.Err()
		})
		time.Sleep(time.Hour)
		status := j.Status()
		if status.State != 1000 || status.Version < 9 || status.Version > 11 {
			t.Errorf("a second's work gave %+v, want 1000 in about 10 updates", status)
		}
		j.Cancel()
		if status, _ = j.Watch(t.Context(), status.Version); !status.Done || !errors.Is(status.Err, context.Canceled) {
			t.Errorf("after Cancel: %+v", status)
		}
	})
}

func TestAJobWaitsForTheOneBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		first := Start(t.Context(), nil, func(context.Context, *Job[int]) error { <-gate; return nil })
		second := Start(t.Context(), first, func(context.Context, *Job[int]) error { panic("oops") })
		if synctest.Wait(); second.Status().Done {
			t.Error("the second job didn't wait")
		}
		close(gate)
		if status, _ := second.Watch(t.Context(), 0); status.Err == nil || !strings.Contains(status.Err.Error(), "oops") {
			t.Errorf("the panic became %v", status.Err)
		}
	})
}

func TestQueueKeepsOrderAroundWorkAside(t *testing.T) {
	var q Queue
	var done []int
	gate := make(chan struct{})
	var last <-chan error
	for i := range 5 {
		q.AddAside(func() error { <-gate; return nil })
		last = q.Add(func() error { done = append(done, i); return nil })
	}
	if err := <-last; err != nil || !slices.Equal(done, []int{0, 1, 2, 3, 4}) {
		t.Errorf("did %v, with %v", done, err)
	}
	close(gate)
	q.Wait()
}
