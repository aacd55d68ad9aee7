// Package gorun tracks NaN and Inf in an unmodified Go program or its tests,
// by rebuilding them from rewritten source. Make a request with [NewRequest]
// and carry it out with [Run]. It needs the go command.
package gorun

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// Kind is the kind of a tracked run's requests and findings.
const Kind = "nan-run"

// Figures are those of the run's log, and of the run itself.
type Figures struct {
	nan.Figures
	// ExitStatus is the program's, or -1 after a signal, which Signal then names.
	ExitStatus int    `json:"exit_status"`
	Signal     string `json:"signal,omitempty"`
	// Stopped is "timeout" or "interrupt" if the program was not left to finish.
	Stopped string `json:"stopped,omitempty"`
	// Operations counts the tracked operations in the source, and Packages the packages that have them.
	Operations int `json:"operations"`
	Packages   int `json:"packages"`
	// Unseen lists where a NaN could have gone unseen.
	Unseen []Gap `json:"unseen"`
	// Mismatches say how a replay departed from its recording.
	Mismatches []string `json:"mismatches,omitempty"`
}

// Gap is code of one package that is not tracked, for one reason.
type Gap = instrument.Gap

// Run is an [engine.RunFunc]. It hands a [*nan.Source] to env.Browse. The program gets env.Console;
// without one, the end of its output is kept as evidence. Once the program has started,
// the end of ctx interrupts it, and there is still a finding.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(request.Dir)
	if err != nil {
		return nil, err
	}
	config := recorder.Config{Log: absolute(dir, options.Log), PerSite: options.PerSite, Injection: options.injection(dir)}
	if err := checkFiles(config); err != nil {
		return nil, err
	}
	if config.Log == "" {
		folder, err := os.MkdirTemp("", "ulpscope-log-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		config.Log = filepath.Join(folder, "events.log")
	}
	program, err := instrument.Build(ctx, instrument.Options{Command: options.Command, Dir: dir})
	if err != nil {
		return nil, err
	}
	defer program.Close()

	r := &run{options: options, program: program, injecting: config.Injection.Active()}
	streams := instrument.RunOptions{Stdout: &r.output, Stderr: &r.output}
	if c := env.Console; c != nil {
		streams = instrument.RunOptions{Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr}
	}
	streams.Timeout, _ = options.timeout()
	if r.outcome, err = program.Run(ctx, config, streams); err != nil {
		return nil, err
	}
	f, err := readLog(context.WithoutCancel(ctx), request, env, config.Log)
	if err != nil {
		return nil, err
	}
	if f.Verdict != finding.Fail && r.outcome.Status > 0 && !r.outcome.Interrupted && !r.outcome.TimedOut {
		if err := program.CheckLinks(ctx); err != nil {
			return nil, err
		}
	}
	return f, r.conclude(f)
}

// checkFiles finds a bad recording before the build, and keeps a slip such as --log main.go from destroying a file.
func checkFiles(config recorder.Config) error {
	if config.Injection.Replay != "" {
		if _, err := recorder.ReadRecording(config.Injection.Replay); err != nil {
			return err
		}
	}
	for _, path := range []string{config.Log, config.Injection.Record} {
		info, err := os.Stat(path)
		if err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isOurs(path)) {
			return fmt.Errorf("%s exists and is no log or recording of ulpscope's, so it won't be overwritten; choose another file", path)
		}
	}
	return nil
}

func isOurs(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(recorder.Tag))))
	return bytes.Equal(head, []byte(recorder.Tag))
}

// providing keeps two runs that share a set of inputs from opening each other's log.
var providing sync.Mutex

// readLog hands the log over as a stream, so that it can be browsed after it is deleted, or overwritten by the
// next run. The stream always has an end record: the counts are whole however the program ended, and conclude tells how it did.
func readLog(ctx context.Context, request finding.Request, env engine.Env, path string) (*finding.Finding, error) {
	defer runenv.OwnInputs(&env, request)()
	log, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	providing.Lock()
	defer providing.Unlock()
	const name = "the run's log"
	end := (&recorder.Record{Type: recorder.End}).Append(nil)
	env.Inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(io.MultiReader(log, bytes.NewReader(end))), nil })
	f, err := nan.FromLogs(ctx, request, env, name)
	if err == nil {
		f.Inputs = nil
	}
	return f, err
}
