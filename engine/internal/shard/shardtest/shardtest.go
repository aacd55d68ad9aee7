// Package shardtest helps to test an analysis's merge against its run in one process.
package shardtest

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

// Encode gives a finding's JSON, for comparing.
func Encode(t testing.TB, f *finding.Finding) string {
	t.Helper()
	encoded, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

// Saved gives findings as they come back from sessions.
func Saved(t testing.TB, findings ...*finding.Finding) []engine.Shard {
	t.Helper()
	shards := make([]engine.Shard, len(findings))
	for i, f := range findings {
		if err := json.Unmarshal([]byte(Encode(t, f)), &shards[i].Finding); err != nil {
			t.Fatal(err)
		}
	}
	return shards
}

// Split runs each of count shards, the last first.
func Split(t testing.TB, count int, run func(shard string) *finding.Finding) []engine.Shard {
	t.Helper()
	var findings []*finding.Finding
	for index := count - 1; index >= 0; index-- {
		findings = append(findings, run(fmt.Sprint(index, "/", count)))
	}
	return Saved(t, findings...)
}
