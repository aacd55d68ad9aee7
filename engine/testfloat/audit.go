package testfloat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
)

// AuditKind is the kind of an audit's requests and findings.
const AuditKind = "audit"

const (
	defaultAuditCount = 2000
	// Fewer vectors would miss whole kinds of case, and more would not stay in memory.
	minAuditCount, maxAuditCount = 500, 100_000
)

// AuditOptions are the settings of an audit. The zero value audits this processor.
type AuditOptions struct {
	// On, Timeout and NoFlags are as in [Options], but On is cpu by default.
	On      string `json:"on,omitempty"`
	Timeout string `json:"timeout,omitempty"`
	NoFlags bool   `json:"no_flags,omitempty"`
	// Count is how many vectors each function gets in each mode, 2,000 by default.
	Count int `json:"count,omitempty"`
	// Seed chooses the vectors. It is 1 by default.
	Seed uint64 `json:"seed,omitempty"`
	// Full adds tables of every failure's cause and every reason for not running,
	// after which the evidence no longer fits one screen.
	Full bool `json:"full,omitempty"`
}

// NewAuditRequest checks options and builds the request to profile a target.
func NewAuditRequest(options AuditOptions) (finding.Request, error) {
	options.On = cmp.Or(options.On, "cpu")
	if err := options.check(); err != nil {
		return finding.Request{}, err
	}
	words := command.WithFlags([]string{"ulpscope", "testfloat", "audit"}, "--on", options.On, "--timeout", options.Timeout)
	if options.NoFlags {
		words = append(words, "--no-flags")
	}
	if options.Count != 0 {
		words = append(words, "-n", strconv.Itoa(options.Count))
	}
	if options.Seed != 0 {
		words = append(words, "--seed", strconv.FormatUint(options.Seed, 10))
	}
	if options.Full {
		words = append(words, "--full")
	}
	encoded, err := json.Marshal(options)
	return finding.Request{Kind: AuditKind, Options: encoded, Command: words}, err
}

func (o AuditOptions) check() error {
	if o.Count != 0 && (o.Count < minAuditCount || o.Count > maxAuditCount) {
		return fmt.Errorf("-n takes from %d to %s vectors for each function and mode, not %d", minAuditCount, finding.Count(maxAuditCount), o.Count)
	}
	_, err := newRules(o.target())
	return err
}

func (o AuditOptions) target() Options {
	return Options{On: cmp.Or(o.On, "cpu"), Timeout: o.Timeout, NoFlags: o.NoFlags}
}

// Audit is an [engine.RunFunc]. It runs generated vectors for every function and
// mode on a target, and describes what came back. Its figures are [AuditFigures],
// and it hands env.Browse a [*Source].
func Audit(ctx context.Context, request finding.Request, env engine.Env) (f *finding.Finding, err error) {
	options, err := finding.OptionsOf[AuditOptions](request)
	if err != nil {
		return nil, err
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	on, err := options.target().openTarget(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, on.Close()) }()
	a := &auditor{on: on, noFlags: options.NoFlags, count: cmp.Or(options.Count, defaultAuditCount), seed: cmp.Or(options.Seed, 1), env: env}
	figures, err := a.run(ctx)
	if err != nil {
		return nil, err
	}
	f = &finding.Finding{
		Kind: AuditKind, Verdict: figures.verdict(), Headline: figures.summary(),
		Request: request, Device: on.Info().Device, Evidence: figures.evidence(on.Info().Device, options.Full),
	}
	return f, f.SetFigures(figures)
}
