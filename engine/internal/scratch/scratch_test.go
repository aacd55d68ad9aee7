package scratch

import (
	"bytes"
	"testing"
)

func TestReadsAcrossFileAndMemory(t *testing.T) {
	b := New()
	defer b.Close()
	whole := bytes.Repeat([]byte("0123456789a"), inMemory/11+200)
	for _, part := range [][]byte{whole[:inMemory+5], whole[inMemory+5:]} {
		if err := b.Append(part); err != nil {
			t.Fatal(err)
		}
	}
	got := make([]byte, 100)
	for _, offset := range []int{0, inMemory - 50, len(whole) - 100} {
		if err := b.ReadAt(got, int64(offset)); err != nil || !bytes.Equal(got, whole[offset:offset+100]) {
			t.Errorf("at %d: %q, %v", offset, got, err)
		}
	}
	if b.ReadAt(got, int64(len(whole)-99)) == nil {
		t.Error("read beyond the end")
	}
}
