package sessions

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/sessions/internal/journal"
)

// The types of record.
const (
	entryRecord  = "entry"
	markRecord   = "mark"
	unmarkRecord = "unmark"
	cursorRecord = "cursor"
	lostRecord   = "lost"
	chunkRecord  = "chunk"
	embedRecord  = "embed"
)

// key names what a record is about. Of the records with one key, the last counts.
type key struct{ kind, id string }

// change is a record and its meaning. It is never modified. At most one of
// entry, mark, cursor and loss is set: none for a removed mark or an unknown record.
type change struct {
	key    key
	record journal.Record
	entry  *Entry
	mark   *Mark
	cursor *Cursor
	loss   *loss
	// inputs can hash the entry's inputs, which is put off until it is saved.
	inputs *input.Set
}

// identified is the payload of an unmark record.
type identified struct {
	ID string `json:"id"`
}

// loss is the payload of a lost record, which carries a damaged session's warning into its copies.
type loss struct {
	Warning string `json:"warning"`
}

// newChange encodes value and decodes it again, so that a store shows just what its file will.
func newChange(recordType string, value any) (*change, error) {
	payload, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encoding the %s: %w", recordType, err)
	}
	record := journal.Record{Type: recordType, Payload: payload}
	if err := record.Check(); err != nil {
		return nil, err
	}
	return decodeChange(record)
}

// decodeChange gives a record its meaning. One that it can't make sense of
// comes back as unknown, with the error.
func decodeChange(record journal.Record) (*change, error) {
	record.Payload = bytes.Clone(record.Payload)
	c := &change{record: record}
	var err error
	switch record.Type {
	case entryRecord:
		c.entry = new(Entry)
		err = json.Unmarshal(record.Payload, c.entry)
		if c.key = (key{entryRecord, c.entry.ID}); err == nil && c.entry.Finding == nil {
			err = errors.New("it has no finding")
		}
	case markRecord:
		c.mark = new(Mark)
		err = json.Unmarshal(record.Payload, c.mark)
		c.key = key{markRecord, c.mark.ID}
	case unmarkRecord:
		var removed identified
		err = json.Unmarshal(record.Payload, &removed)
		c.key = key{markRecord, removed.ID}
	case cursorRecord:
		c.cursor = new(Cursor)
		err = json.Unmarshal(record.Payload, c.cursor)
		c.key = key{kind: cursorRecord}
	case lostRecord:
		c.loss = new(loss)
		err = json.Unmarshal(record.Payload, c.loss)
		c.key = key{lostRecord, c.loss.Warning}
	}
	if err != nil || c.key == (key{}) {
		return &change{key: key{id: record.Type + " " + string(record.Payload)}, record: record}, err
	}
	return c, nil
}

// changes holds the last change for each key, in the order in which the keys first came.
type changes struct {
	order []key
	last  map[key]*change
}

func (cs *changes) put(all ...*change) {
	if cs.last == nil {
		cs.last = map[key]*change{}
	}
	for _, c := range all {
		if cs.last[c.key] == nil {
			cs.order = append(cs.order, c.key)
		}
		cs.last[c.key] = c
	}
}

// drop forgets those of written that nothing has replaced since.
func (cs *changes) drop(written []*change) {
	for _, c := range written {
		if cs.last[c.key] == c {
			delete(cs.last, c.key)
		}
	}
	cs.order = slices.DeleteFunc(cs.order, func(k key) bool { return cs.last[k] == nil })
}

func (cs *changes) list() []*change {
	all := make([]*change, len(cs.order))
	for i, k := range cs.order {
		all[i] = cs.last[k]
	}
	return all
}

// with returns a copy of cs that has the later changes too.
func (cs *changes) with(later ...*change) *changes {
	merged := &changes{order: slices.Clone(cs.order), last: maps.Clone(cs.last)}
	merged.put(later...)
	return merged
}

func (cs *changes) session() *Session {
	s := new(Session)
	for _, c := range cs.list() {
		switch {
		case c.entry != nil:
			s.Entries = append(s.Entries, *c.entry)
		case c.mark != nil:
			mark := *c.mark
			if in := cs.last[key{entryRecord, mark.Entry}]; in != nil {
				mark.Outdated = mark.Basis.outdatedBy(in.entry.Finding)
			}
			s.Marks = append(s.Marks, mark)
		case c.loss != nil:
			s.Warnings = append(s.Warnings, c.loss.Warning)
		case c.cursor != nil:
			s.Cursor = Cursor{Entry: c.cursor.Entry, Panes: maps.Clone(c.cursor.Panes)}
		}
	}
	slices.SortStableFunc(s.Marks, func(a, b Mark) int { return a.Created.Compare(b.Created) })
	return s
}

func recordsOf(all []*change) []journal.Record {
	records := make([]journal.Record, len(all))
	for i, c := range all {
		records[i] = c.record
	}
	return records
}
