package tui

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/job"
)

// writePatience is how long closing waits for writes before it cancels them.
// Notes that miss the session's file then go to the recovery file.
const writePatience = 3 * time.Second

// role is what the person at a screen may do.
type role int

const (
	owner  role = iota
	guest       // browses the session, and marks it
	reader      // only browses
)

// HubOptions configure a [Hub].
type HubOptions struct {
	Analyses []panes.Analysis
	// Session is the file to share.
	Session string
	// ReadOnly keeps guests from making marks and notes.
	ReadOnly bool
}

// Hub is one session and whatever its screens have in common. It is safe for goroutines.
type Hub struct {
	analyses []panes.Analysis
	store    *sessions.Store
	role     role

	// ctx ends the runs. Writes outlive it, under writeCtx.
	ctx, writeCtx    context.Context
	stop, stopWrites context.CancelFunc
	writes           job.Queue

	mu       sync.Mutex
	revivals map[string]revivalOf // by entry ID
	sets     []*input.Set
	closed   bool
}

// NewHub opens a session for sharing with guests, and follows its file until Close.
func NewHub(ctx context.Context, options HubOptions) (*Hub, error) {
	store, err := sessions.Open(ctx, options.Session)
	if err != nil {
		return nil, err
	}
	guests := guest
	if options.ReadOnly {
		guests = reader
	}
	return newHub(ctx, options.Analyses, store, guests), nil
}

func newHub(ctx context.Context, analyses []panes.Analysis, store *sessions.Store, role role) *Hub {
	h := &Hub{analyses: analyses, store: store, role: role, revivals: map[string]revivalOf{}}
	h.ctx, h.stop = context.WithCancel(ctx)
	h.writeCtx, h.stopWrites = context.WithCancel(context.WithoutCancel(ctx))
	go store.Follow(h.ctx)
	return h
}

// Guest makes the workbench for one connection, which lasts as long as ctx.
// The guest signs marks as author, and sees the session alone: stored evidence
// and embedded inputs, but no other file. It can't open, save, export or rerun.
//
// The model also has a method Leave(), which saves a half-typed note. Call it
// once the program has ended, and before [Hub.Close].
func (h *Hub) Guest(ctx context.Context, author string) tea.Model {
	return newModel(ctx, h, author)
}

// Close finishes writing the marks made so far, and frees the session.
func (h *Hub) Close() error {
	h.stop()
	h.finishWrites()
	err := h.store.Close()

	h.mu.Lock()
	defer h.mu.Unlock()
	for _, set := range h.sets {
		err = errors.Join(err, set.Close())
	}
	h.sets, h.closed = nil, true
	return err
}

func (h *Hub) finishWrites() {
	impatience := time.AfterFunc(writePatience, h.stopWrites)
	defer impatience.Stop()
	h.writes.Wait()
	h.stopWrites()
}

// keep holds set open until the hub closes, since the session hashes and
// embeds a finding's inputs long after its run.
func (h *Hub) keep(set *input.Set) *input.Set {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		_ = set.Close() // it has opened nothing yet
	} else {
		h.sets = append(h.sets, set)
	}
	return set
}

// analysis is the table's row for kind. A kind that it lacks gets a row that can't run.
func (h *Hub) analysis(kind string) panes.Analysis {
	at := slices.IndexFunc(h.analyses, func(a panes.Analysis) bool { return a.Kind == kind })
	if at < 0 {
		return panes.Analysis{Kind: kind, Title: kind}
	}
	return h.analyses[at]
}

// onlyReads reports whether the request is sure to do no more than read its inputs.
func (h *Hub) onlyReads(request finding.Request) bool {
	a := h.analysis(request.Kind)
	return a.Run != nil && a.OnlyReads != nil && a.OnlyReads(request)
}
