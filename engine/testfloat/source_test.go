package testfloat_test

import (
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

func rowsOf(t *testing.T, source *testfloat.Source, q testfloat.Query) []testfloat.Row {
	t.Helper()
	rows, err := source.Rows(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestQueriesAgreeWithTheWholeFile(t *testing.T) {
	const vectors = 12_000
	got := check(t, testfloat.Options{}, "f32_mul.tv", answersOf(denormalsZero(sseFlush), specNamed(t, "f32_mul"), vector.Complete, vectors))
	all := rowsOf(t, got.source, testfloat.Query{Limit: math.MaxInt})
	if failing := slices.DeleteFunc(slices.Clone(all), func(r testfloat.Row) bool { return !r.Failed() }); len(all) != vectors || int64(len(failing)) != got.Failed {
		t.Fatalf("%d rows, %d failing: %s", len(all), len(failing), got.Headline)
	}
	for _, c := range []struct {
		filter testfloat.Filter
		keeps  func(testfloat.Row) bool
	}{
		{testfloat.Filter{}, func(testfloat.Row) bool { return true }},
		{testfloat.Filter{Failing: true}, testfloat.Row.Failed},
		{testfloat.Filter{Class: testfloat.FlagsOnly}, func(r testfloat.Row) bool { return r.Failed() && r.Got == r.Want }},
		{testfloat.Filter{Cause: "flush-to-zero"}, func(r testfloat.Row) bool { return r.Cause == "flush-to-zero" || r.Cause == got.cause() }},
		{testfloat.Filter{Pattern: regexp.MustCompile(" 05$")}, func(r testfloat.Row) bool { return r.GotFlags == 5 }},
	} {
		for _, from := range []int64{1, 4369, 4370, vectors} {
			for _, backward := range []bool{false, true} {
				want := slices.Clone(all[from-1:])
				if backward {
					want = slices.Clone(all[:from])
					slices.Reverse(want)
				}
				want = slices.DeleteFunc(want, func(r testfloat.Row) bool { return !c.keeps(r) })
				q := testfloat.Query{From: from, Backward: backward, Limit: 5, Filter: c.filter}
				if rows := rowsOf(t, got.source, q); !slices.Equal(rows, want[:min(5, len(want))]) {
					t.Errorf("%+v gave %v", q, rows)
				}
			}
		}
	}
}

func TestStoredRowsAreTheLiveOnes(t *testing.T) {
	got := check(t, testfloat.Options{}, "two.tv", "# spec: f16_add\n"+rightLine+wrongLine+rightLine+"# spec: f16_sub.rmin\n3C00 3C00 0000\n")
	live := rowsOf(t, got.source, testfloat.Query{Limit: 9})
	stored, err := testfloat.Stored(got.Finding, testfloat.Excerpt("mark", live[:2]))
	if err != nil {
		t.Fatal(err)
	}
	if rows := rowsOf(t, stored, testfloat.Query{Limit: 9}); !slices.Equal(rows, live[:2]) || stored.Complete(0) {
		t.Errorf("got %v, want %v", rows, live[:2])
	}
	second, ok := stored.FileAt(0, 6)
	q := testfloat.Query{File: second, Limit: 9}
	if rows := rowsOf(t, stored, q); !ok || len(rows) != 1 || !slices.Equal(rows, rowsOf(t, got.source, q)) || !stored.Complete(second) {
		t.Errorf("the second section has %v", rows)
	}
	if _, err := stored.Rows(t.Context(), testfloat.Query{File: 2, Limit: 1}); err == nil {
		t.Error("a file that isn't there has rows")
	}
}
