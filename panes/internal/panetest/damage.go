package panetest

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

// Damage changes about one value in six of some JSON, as a session from elsewhere
// might: lists are cut, numbers go out of range, and text gets escape sequences.
func Damage(encoded json.RawMessage, random *rand.Rand) json.RawMessage {
	var value any
	if json.Unmarshal(encoded, &value) != nil {
		return encoded
	}
	damaged, _ := json.Marshal(damage(value, random)) // what was decoded encodes
	return damaged
}

func damage(value any, random *rand.Rand) any {
	hit := random.IntN(6) == 0
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			value[name] = damage(value[name], random)
		}
	case []any:
		if hit {
			value = value[:random.IntN(len(value)+1)/2]
		}
		for i := range value {
			value[i] = damage(value[i], random)
		}
		return value
	case float64:
		if hit {
			return []int64{0, -1, -7, 1 << 30, 1<<63 - 1, -1 << 63}[random.IntN(6)]
		}
	case string:
		if hit && !slices.Contains([]string{"NaN", "+Inf", "-Inf"}, value) {
			return "\x1b[2J温\n" + value
		}
	}
	return value
}
