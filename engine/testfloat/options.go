package testfloat

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Kind is the kind of a check's requests and findings.
const Kind = "testfloat"

// SpecOptions name a function and its mode. What they leave empty comes from a
// file's name, and failing that is TestFloat's default.
type SpecOptions struct {
	// Function is TestFloat's name, such as f64_mulAdd.
	Function string `json:"function,omitempty"`
	// Round is near_even, near_maxMag, minMag, min, max or odd.
	Round string `json:"round,omitempty"`
	// Tininess is before or after.
	Tininess string `json:"tininess,omitempty"`
	// Exact says whether rounding to an integer raises inexact.
	Exact *bool `json:"exact,omitempty"`
	// Precision is 80, 64 or 32, for extF80 arithmetic.
	Precision string `json:"precision,omitempty"`
	// Specialization is 8086-SSE, ARM-VFPv2 or RISCV: the bits of NaNs and invalid integers.
	Specialization string `json:"specialization,omitempty"`
}

// Options are the settings of a check. The zero value does as testfloat_ver does.
type Options struct {
	SpecOptions
	// CheckNaNs asks for the very bits of a NaN, where any quiet NaN would pass.
	CheckNaNs bool `json:"check_nans,omitempty"`
	// CheckInvalidInts asks for the very integer of an invalid conversion.
	CheckInvalidInts bool `json:"check_invalid_ints,omitempty"`
	// NoFlags leaves the flags unchecked. A cmd: target then answers with results only.
	NoFlags bool `json:"no_flags,omitempty"`
	// Shard is I/N, to check only every Nth vector of each file, starting with vector I from 0.
	// NewRequest also takes "auto", under Slurm.
	Shard string `json:"shard,omitempty"`
	// On is soft, cpu, vulkan[:DEVICE] or cmd:PROGRAM: what computes results from the
	// files' operands. With soft, the default, the files' own results are what is checked.
	On string `json:"on,omitempty"`
	// Timeout is how long a cmd: target may keep us waiting, such as "90s".
	Timeout string `json:"timeout,omitempty"`
}

// requestOptions are what a request holds.
type requestOptions struct {
	Options
	Skipped skippedFiles `json:"skipped,omitzero"`
}

// NewRequest checks options and builds the request to check inputs. A folder
// stands for the vector files in and below it.
func NewRequest(inputs []string, options Options) (finding.Request, error) {
	var err error
	if options.Shard, err = shard.Resolve(options.Shard); err != nil {
		return finding.Request{}, err
	}
	if _, err := newRules(options); err != nil {
		return finding.Request{}, err
	}
	files, skipped, err := expandFolders(inputs)
	if err != nil {
		return finding.Request{}, err
	}
	encoded, err := json.Marshal(requestOptions{options, skippedOf(skipped)})
	return finding.Request{Kind: Kind, Inputs: files, Options: encoded, Command: options.command(inputs)}, err
}

// OnlyReads reports that a request has no target. One may start a program, and
// another machine's processor or GPU would not give the rows that were saved.
func OnlyReads(request finding.Request) bool {
	options, err := finding.OptionsOf[Options](request)
	return err == nil && (options.On == "" || options.On == softTarget)
}

func (o Options) command(inputs []string) []string {
	words := append([]string{"ulpscope", "testfloat", "check"}, o.flags()...)
	if o.CheckNaNs {
		words = append(words, "--check-nans")
	}
	if o.CheckInvalidInts {
		words = append(words, "--check-invalid-ints")
	}
	if o.NoFlags {
		words = append(words, "--no-flags")
	}
	return command.WithInputs(command.WithFlags(words, "--shard", o.Shard, "--on", o.On, "--timeout", o.Timeout), inputs...)
}

// flags is o as a command line has it.
func (o SpecOptions) flags() []string {
	words := command.WithFlags(nil, "--function", o.Function, "--round", o.Round, "--tininess", o.Tininess,
		"--precision", o.Precision, "--specialization", o.Specialization)
	switch {
	case o.Exact == nil:
		return words
	case *o.Exact:
		return append(words, "--exact")
	}
	return append(words, "--exact=false")
}

// settings checks o, and gives what it names.
func (o SpecOptions) settings() (vector.Settings, error) {
	var all vector.Settings
	if o.Exact != nil {
		all, _ = vector.Word(map[bool]string{true: "exact", false: "notexact"}[*o.Exact])
	}
	specialization := o.Specialization
	if full, ok := map[string]string{"x86": "8086-SSE", "sse": "8086-SSE", "arm": "ARM-VFPv2", "risc-v": "RISCV"}[strings.ToLower(specialization)]; ok {
		specialization = full
	}
	for _, option := range []struct {
		setting              vector.Setting
		prefix, value, wants string
	}{
		{vector.Function, "", o.Function, ""},
		{vector.Rounding, "r", o.Round, "--round takes near_even, near_maxMag, minMag, min, max or odd"},
		{vector.Tininess, "tininess", o.Tininess, "--tininess takes before or after"},
		{vector.Precision, "precision", o.Precision, "--precision takes 80, 64 or 32"},
		{vector.Convention, "", specialization, "--specialization takes 8086-SSE, ARM-VFPv2 or RISCV"},
	} {
		found, ok := vector.Word(option.prefix + option.value)
		if !ok {
			found, _ = vector.Word(option.value)
		}
		switch {
		case option.value == "":
		case found.Has(option.setting):
			all = found.Over(all)
		case option.setting == vector.Function:
			return all, unknownFunction(option.value)
		default:
			return all, fmt.Errorf("%s, not %q", option.wants, option.value)
		}
	}
	return all, nil
}

func unknownFunction(name string) error {
	if like := vector.Resembling(name); len(like) > 0 && len(like) <= 6 {
		return fmt.Errorf("TestFloat has no function %q (did you mean %s?)", name, phrase.Joined(like, "or"))
	}
	return fmt.Errorf("TestFloat has no function %q; its names go like f32_add, f64_mulAdd and extF80_to_ui64", name)
}

// rules are options that have been checked.
type rules struct {
	settings vector.Settings
	strict   vector.Strictness
	shard    shard.Shard
}

func newRules(o Options) (rules, error) {
	r := rules{strict: vector.Strictness{NaNs: o.CheckNaNs, InvalidInts: o.CheckInvalidInts, NoFlags: o.NoFlags}}
	var settingsErr, shardErr error
	r.settings, settingsErr = o.settings()
	r.shard, shardErr = shard.Parse(o.Shard)
	_, timeoutErr := parseTimeout(o.On, o.Timeout)
	for _, err := range []error{settingsErr, shardErr, checkTargetName(o.On), timeoutErr} {
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

func parseTimeout(on, timeout string) (time.Duration, error) {
	if timeout == "" {
		return 0, nil
	}
	if !strings.HasPrefix(on, programPrefix) {
		return 0, errors.New("--timeout goes with --on cmd:PROGRAM")
	}
	limit, err := time.ParseDuration(timeout)
	if err != nil {
		limit, err = time.ParseDuration(timeout + "s")
	}
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("--timeout takes a time such as 90s or 10m, not %q", timeout)
	}
	return limit, nil
}
