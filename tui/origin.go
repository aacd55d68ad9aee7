package tui

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

// origin is where a request came from. A request holds the text of its rules and
// the names in its folders, so a rerun has to build it again to see them change.
type origin struct {
	// plan is nil where the request can only be run as it is.
	plan panes.Planner
	// planned is its last answer. Where the tab's request differs, a pane has changed it.
	planned finding.Request
	// unplanned says that the request only holds the place of the first answer.
	unplanned bool
	// named are inputs as the user named them, which the request may have replaced with the files in them.
	named []string
}

// renewed is the task with its request built again, and the pane's changes kept.
func (h *Hub) renewed(ctx context.Context, t task) (task, error) {
	if t.plan == nil || t.request.Kind == "" {
		return t, nil
	}
	fresh, err := t.plan(ctx)
	if err == nil {
		fresh, err = panes.Settle(ctx, h.analyses, t.inputs, fresh)
	}
	if err == nil && t.unplanned {
		t.request, t.planned, t.unplanned = fresh, fresh, false
	}
	if err != nil || fresh.Kind != t.request.Kind { // a tab keeps its analysis, and so its cursor and marks
		return t, err
	}
	before, own := t.planned, t.request
	t.request, t.planned = fresh, fresh
	if !bytes.Equal(own.Options, before.Options) {
		t.request.Options, t.request.Command = mergeOptions(before.Options, own.Options, fresh.Options), own.Command
	}
	return t, nil
}

// mergeOptions has the values of fresh that have changed since before, and otherwise those of own.
func mergeOptions(before, own, fresh json.RawMessage) json.RawMessage {
	if bytes.Equal(before, fresh) {
		return own
	}
	var was, mine, now map[string]json.RawMessage
	if json.Unmarshal(own, &mine) != nil || json.Unmarshal(fresh, &now) != nil || mine == nil || now == nil {
		return fresh
	}
	_ = json.Unmarshal(before, &was) // what was no object had no fields
	merged := maps.Clone(mine)
	for _, fields := range []map[string]json.RawMessage{was, now} {
		for name := range fields {
			if merged[name] = mergeOptions(was[name], mine[name], now[name]); merged[name] == nil {
				delete(merged, name)
			}
		}
	}
	encoded, _ := json.Marshal(merged) // each part has just been parsed
	return encoded
}
