// Package progress carries reports of long work to whoever waits for it. It
// never prints.
package progress

import (
	"context"
	"time"
)

// Listener hears that done of total steps are complete. Total is 0 if unknown.
type Listener func(done, total int64, activity string)

type key struct{}

// With returns a context whose reports go to listen.
func With(ctx context.Context, listen Listener) context.Context {
	return context.WithValue(ctx, key{}, listen)
}

// Report tells the context's listener, if it has one.
func Report(ctx context.Context, done, total int64, activity string) {
	if listen, found := ctx.Value(key{}).(Listener); found {
		listen(done, total, activity)
	}
}

// A Limit is how long whoever made a call may be expected to wait for it.
type Limit struct {
	time.Duration
	// Renewed says that it takes reports of progress, and so will probably wait on.
	Renewed bool
}

type limitKey struct{}

// WithLimit returns a context whose caller has that limit.
func WithLimit(ctx context.Context, limit Limit) context.Context {
	return context.WithValue(ctx, limitKey{}, limit)
}

// Patience shortens a wait that would end too late for the answer to be heard.
// A caller that takes progress, and asked for more than its limit, gets all of it.
func Patience(ctx context.Context, wait time.Duration) time.Duration {
	limit, found := ctx.Value(limitKey{}).(Limit)
	if !found || limit.Renewed && wait > limit.Duration {
		return wait
	}
	return min(wait, limit.Duration-limit.Duration/12)
}
