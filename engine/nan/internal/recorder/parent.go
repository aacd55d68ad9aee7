package recorder

import (
	"fmt"
	"os"
	"path/filepath"
)

// Prepare checks the settings and the recording to replay, and starts the log and
// the recording afresh. A parent calls it before it starts the programs.
func (c Config) Prepare() error {
	in := c.Injection
	if err := in.Check(); err != nil {
		return err
	}
	for _, pair := range [][2]string{{c.Log, in.Replay}, {in.Record, in.Replay}, {c.Log, in.Record}} {
		if sameFile(pair[0], pair[1]) {
			return fmt.Errorf("%s can be only one of the log, the new recording and the recording to replay", pair[0])
		}
	}
	if in.Replay != "" {
		if _, err := ReadRecording(in.Replay); err != nil {
			return err
		}
	}
	if in.Record != "" {
		if err := os.WriteFile(in.Record, (&Record{Type: Recording}).Append(nil), 0o666); err != nil {
			return err
		}
	}
	if c.Log == "" {
		return nil
	}
	return os.WriteFile(c.Log, nil, 0o666)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a != "" && filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(first, second)
}

// Finish completes the log once the programs have ended, in whatever way: it adds the events that were
// only counted, and the recorded injections that a replay never reached. If the programs ran
// to their end, whole says so in the log. It returns how a replay departed from its recording.
func (c Config) Finish(whole bool) (mismatches []string, err error) {
	var records []Record
	if c.Counts != "" {
		if records, err = collectCounts(c.Counts); err != nil {
			return nil, err
		}
	}
	if c.Injection.Replay != "" {
		var missed []string
		if mismatches, missed, err = c.checkReplay(); err != nil {
			return nil, err
		}
		for _, text := range missed {
			mismatches, records = append(mismatches, text), append(records, Record{Type: Mismatch, Text: text})
		}
	}
	if whole {
		records = append(records, Record{Type: End})
	}
	var text []byte
	for i := range records {
		text = records[i].Append(text)
	}
	log, err := openToAppend(c.Log)
	if err != nil {
		return nil, err
	}
	if _, err := log.Write(text); err != nil {
		_ = log.Close()
		return nil, err
	}
	return mismatches, log.Close()
}

// collectCounts empties the folder, so that it can serve another run.
func collectCounts(folder string) ([]Record, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, entry := range entries {
		if ours, _ := filepath.Match("counts[0-9]*", entry.Name()); !ours {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		chunk, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		records = append(records, unwritten(chunk)...)
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// checkReplay returns the mismatches that the programs logged, and what none of them injected.
func (c Config) checkReplay() (logged, missed []string, err error) {
	recorded, err := ReadRecording(c.Injection.Replay)
	if err != nil {
		return nil, nil, err
	}
	log, err := os.Open(c.Log)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = log.Close() }()
	key := func(r *Record) string { return fmt.Sprint(r.Program, " ", planKey(r.Site, r.Op), " ", r.Nth) }
	made := map[string]bool{}
	if _, err := Scan(log, func(r *Record) {
		if r.Type == Mismatch {
			logged = append(logged, r.Text)
		} else if r.Kind == Injected {
			made[key(r)] = true
		}
	}); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", c.Log, err)
	}
	var unmade []Record
	for i := range recorded {
		if !made[key(&recorded[i])] {
			unmade = append(unmade, recorded[i])
		}
	}
	return logged, describeMissed(unmade), nil
}
