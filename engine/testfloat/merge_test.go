package testfloat_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard/shardtest"
	sf "github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

func TestShardsMergeToTheWhole(t *testing.T) {
	var raised sf.Flags
	sticky := func(_ vector.Spec, v *vector.Vector) { raised |= v.Flags; v.Flags = raised }
	truncating := inMode(func(m *sf.Mode) { m.Rounding = sf.MinMag }, correct)
	flushed := fileOf(t, sseFlush, "f32_mul", 6000)
	var many []string
	for i := range 14 {
		u := []unit{truncating, denormalsZero(truncating), unfused(correct)}[i%3]
		many = append(many, fmt.Sprint(i, ".f16_mulAdd.tv"), fileOf(t, u, "f16_mulAdd", 400+i))
	}
	for name, c := range map[string]struct {
		options testfloat.Options
		files   []string
	}{
		"pass":                 {files: []string{"f32_div.tv", fileOf(t, correct, "f32_div", 40)}},
		"fewer than shards":    {files: []string{"f16_add.tv", wrongLine + rightLine}},
		"one fault":            {files: []string{"f32_mul.tv", flushed}},
		"one vector rules out": {files: []string{"f32_mul.tv", flushed + "00800000 3F000000 00400000 00\n"}},
		"two faults":           {files: []string{"f64_mulAdd.tv", fileOf(t, unfused(sseFlush), "f64_mulAdd", 1500)}},
		"sticky flags":         {files: []string{"f32_div.tv", fileOf(t, sticky, "f32_div", 500)}},
		"not sticky":           {files: []string{"f16_add.tv", rightLine + "3C00 1000 3C00 05\n"}},
		"another function":     {files: []string{"f32_add.tv", fileOf(t, correct, "f32_mul.rmax", 500)}},
		"many failing files":   {files: many},
		"sections":             {files: []string{"all.tv", "# spec: f16_add\n" + wrongLine + "# spec: extF80_add.rmax.precision32\n" + fileOf(t, truncating, "extF80_add.rmax.precision32", 200)}},
		"no flags column":      {files: []string{"f32_mul.tv", answersOf(sseFlush, specNamed(t, "f32_mul"), vector.NoFlags, 500)}},
		"flags unchecked":      {testfloat.Options{NoFlags: true}, []string{"f32_add.tv", fileOf(t, correct, "f32_mul", 300)}},
		"strict and overruled": {
			testfloat.Options{CheckNaNs: true, SpecOptions: testfloat.SpecOptions{Round: "near_even", Specialization: "RISCV"}},
			[]string{"f32_add.rmin.tv", fileOf(t, correct, "f32_add", 500)},
		},
		"on a target": {testfloat.Options{On: "cpu"}, []string{"f32_mul.tv", flushed, "f128_add.tv", fileOf(t, correct, "f128_add", 9)}},
	} {
		whole := shardtest.Encode(t, check(t, c.options, c.files...).Finding)
		for _, count := range []int{1, 2, 7} {
			merged, err := testfloat.Merge(t.Context(), shardtest.Split(t, count, func(shard string) *finding.Finding {
				options := c.options
				options.Shard = shard
				return check(t, options, c.files...).Finding
			}))
			if err != nil {
				t.Fatalf("%s in %d: %v", name, count, err)
			}
			if got := shardtest.Encode(t, merged); got != whole {
				t.Errorf("%s in %d:\n%.900s\nwhole:\n%.900s", name, count, got, whole)
			}
		}
	}
}

func TestADamagedShardIsNamed(t *testing.T) {
	text := strings.Repeat(wrongLine, 4)
	first := check(t, testfloat.Options{Shard: "0/2"}, "f16_add.tv", text).Finding
	second := shardtest.Encode(t, check(t, testfloat.Options{Shard: "1/2"}, "f16_add.tv", text).Finding)
	for _, c := range [][3]string{
		{`"carry"`, `"lost"`, "lacks what merging needs"},
		{`"sheets"`, `"lost"`, "lacks some of its files"},
		{`"cases":2`, `"cases":1`, "don't add up"},
		{`"failures":[{"line"`, `"lost":[{"line"`, "don't add up"},
		{`"cleared":"`, `"cleared":"AAAA`, "other fault models"},
		{`"got":"`, `"got":"?`, "is no vector"},
		{`"spec":"f16_add"`, `"spec":"f16_sub"`, "other functions"},
	} {
		var damaged finding.Finding
		if err := damaged.UnmarshalJSON(bytes.ReplaceAll([]byte(second), []byte(c[0]), []byte(c[1]))); err != nil {
			t.Fatal(err)
		}
		_, err := testfloat.Merge(t.Context(), shardtest.Saved(t, first, &damaged))
		if err == nil || !strings.HasPrefix(err.Error(), "shard 1/2") || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
}
