package nan

import (
	"encoding/json"
	"slices"
)

// Timeline is a run of events. Its JSON has each distinct stack once.
type Timeline []Event

type timelineJSON struct {
	Events []timelineEvent `json:"events"`
	Stacks [][]Frame       `json:"stacks"`
}

type timelineEvent struct {
	Event
	// Stack indexes the stacks, and hides the event's own.
	Stack *int `json:"stack,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (t Timeline) MarshalJSON() ([]byte, error) {
	encoded := timelineJSON{Events: make([]timelineEvent, len(t)), Stacks: [][]Frame{}}
	for i, e := range t {
		if encoded.Events[i].Event = e; len(e.Stack) == 0 {
			continue
		}
		index := slices.IndexFunc(encoded.Stacks, func(stack []Frame) bool { return slices.Equal(stack, e.Stack) })
		if index < 0 {
			index, encoded.Stacks = len(encoded.Stacks), append(encoded.Stacks, e.Stack)
		}
		encoded.Events[i].Stack = &index
	}
	return json.Marshal(encoded)
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Timeline) UnmarshalJSON(data []byte) error {
	var encoded timelineJSON
	if err := json.Unmarshal(data, &encoded); err != nil {
		return err
	}
	*t = make(Timeline, len(encoded.Events))
	for i, e := range encoded.Events {
		if (*t)[i] = e.Event; e.Stack != nil && *e.Stack >= 0 && *e.Stack < len(encoded.Stacks) {
			(*t)[i].Stack = encoded.Stacks[*e.Stack]
		}
	}
	return nil
}
