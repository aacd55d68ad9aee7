// Package brief lets one analysis tell another that the evidence would be thrown
// away. For a small file, quoting rows costs many times what comparing them does.
package brief

import "context"

type key struct{}

// Ask returns a context under which a run may leave out its evidence, and the
// figures that list places. Its verdict, headline, counts and sizes stay the same.
func Ask(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, true) }

// Asked reports whether ctx comes from [Ask].
func Asked(ctx context.Context) bool { return ctx.Value(key{}) != nil }
