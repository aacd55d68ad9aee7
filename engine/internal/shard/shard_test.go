package shard

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	if s, err := Parse("1/4"); err != nil || s != (Shard{1, 4}) || s.String() != "1/4" {
		t.Errorf("1/4 gave %v, %v", s, err)
	}
	for _, text := range []string{"4/4", "-1/4", "0/0", "1", "1/", "a/b", "1/2/3", "0/99999999999"} {
		if s, err := Parse(text); err == nil {
			t.Errorf("%q gave %v", text, s)
		}
	}
}

func TestSkip(t *testing.T) {
	for position, want := range []int64{1, 0, 2, 1, 0} {
		if got := (Shard{1, 3}).Skip(int64(position)); got != want {
			t.Errorf("from %d: %d, want %d", position, got, want)
		}
	}
}

func TestFromSlurm(t *testing.T) {
	array := func(values string) (settings string) {
		for i, value := range strings.Fields(values) {
			settings += " ARRAY_TASK_" + []string{"ID", "MIN", "MAX", "STEP", "COUNT"}[i] + "=" + value
		}
		return settings
	}
	for environment, want := range map[string]string{
		array("2 0 3 1 4"):                                "2/4",
		array("5 1 7 2 4"):                                "2/4",
		array("1 0 1 1 2") + " PROCID=0 NTASKS=4":         "1/2",
		array("1 0 1 1 2") + " PROCID=2 STEP_NUM_TASKS=3": "5/6",
		"PROCID=1 NTASKS=2 STEP_NUM_TASKS=2":              "1/2",
		array("3 0 4 1 3"):                                "", // --array=0,3,4
		array("2 2 2 1 1"):                                "", // resubmitted
		"PROCID=0 NTASKS=4":                               "", // sbatch without srun
		"":                                                "",
	} {
		variables := map[string]string{}
		for setting := range strings.FieldsSeq(environment) {
			name, value, _ := strings.Cut(setting, "=")
			variables["SLURM_"+name] = value
		}
		got, err := FromSlurm(func(name string) string { return variables[name] })
		if got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%s: %v, %v; want %q", environment, got, err, want)
		}
	}
}
