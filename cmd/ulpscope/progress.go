package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	// progressDelay keeps quick runs free of flicker.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// progressLine is one line on a terminal that a slow run keeps up to date. It
// draws nothing before it is first told something, since ssh may be asking for a password.
type progressLine struct {
	terminal io.Writer
	delay    time.Duration

	mu          sync.Mutex
	off         bool
	timer       *time.Timer
	text, drawn string
}

func newProgressLine(terminal io.Writer, on bool) *progressLine {
	return &progressLine{terminal: terminal, delay: progressDelay, off: !on}
}

func (p *progressLine) advance(progress engine.Progress) {
	const megabyte = 1_000_000
	text := finding.Count(progress.Done/megabyte) + " MB read"
	switch {
	case progress.Unit != "" && progress.Total > 0:
		text = fmt.Sprintf("%d%% of %s", min(100*progress.Done/progress.Total, 100), finding.Plural(progress.Total, progress.Unit))
	case progress.Unit != "":
		text = finding.Plural(progress.Done, progress.Unit) + " done"
	case progress.Total > 0:
		text = fmt.Sprintf("%d%% of %s MB", min(100*progress.Done/progress.Total, 100), finding.Count(progress.Total/megabyte))
	}
	p.show(text)
}

func (p *progressLine) show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.text = text; p.timer == nil && !p.off {
		p.timer = time.AfterFunc(p.delay, p.draw)
	}
}

func (p *progressLine) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.off {
		return
	}
	if p.drawn != p.text {
		p.drawn = p.text
		_, _ = io.WriteString(p.terminal, eraseLine+"ulpscope: "+p.text) // progress is a courtesy
	}
	p.timer.Reset(progressInterval)
}

// clear removes the line for good.
func (p *progressLine) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn != "" {
		_, _ = io.WriteString(p.terminal, eraseLine)
	}
	p.off, p.drawn = true, ""
}
