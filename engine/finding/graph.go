package finding

// Graph is a directed graph with counted edges, such as merged call stacks. It may have cycles.
type Graph struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Compared means that the graph lays two others, a and b, over one another.
	Compared bool   `json:"compared,omitempty"`
	Nodes    []Node `json:"nodes"`
	Edges    []Edge `json:"edges"`
	// Omitted counts the further nodes that were not kept.
	Omitted int64 `json:"omitted,omitempty"`
}

// Node is one vertex of a [Graph].
type Node struct {
	Label string `json:"label"`
	// Detail is a second line, such as a place in the source.
	Detail string `json:"detail,omitempty"`
	Status Status `json:"status,omitempty"`
}

// Edge joins two of a [Graph]'s nodes by index. A session file may hold any values, so check the bounds.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Count is a's count in a compared graph, and CountB is b's.
	Count  int64 `json:"count"`
	CountB int64 `json:"count_b,omitempty"`
}
