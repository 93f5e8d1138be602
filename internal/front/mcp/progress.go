package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// usualClientLimit is how long most clients wait for a reply, or for progress.
	usualClientLimit = time.Minute
	beatsPerLimit    = 12
	progressInterval = 100 * time.Millisecond
)

// A progressReporter keeps to the protocol's rules: each report is higher than
// the last, and none follows the reply. When a call has nothing to report it
// sends a heartbeat, so that the client goes on waiting.
type progressReporter struct {
	ctx     context.Context
	session *sdk.ServerSession
	token   any
	beat    time.Duration

	mutex     sync.Mutex
	heartbeat *time.Timer
	last      int64
	sent      time.Time
	stopped   bool
}

func newProgressReporter(ctx context.Context, session *sdk.ServerSession, token any, beat time.Duration) *progressReporter {
	r, began := &progressReporter{ctx: ctx, session: session, token: token, beat: beat}, time.Now()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.heartbeat = time.AfterFunc(beat, func() { r.report(0, 0, "running for "+time.Since(began).Round(time.Second).String()) })
	return r
}

func (r *progressReporter) report(done, total int64, activity string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.stopped {
		return
	}
	if r.heartbeat.Reset(r.beat); time.Since(r.sent) < progressInterval {
		return
	}
	if r.last, r.sent = max(done, r.last+1), time.Now(); total < r.last {
		total = 0
	}
	// A client that misses a report still gets its answer.
	_ = r.session.NotifyProgress(r.ctx, &sdk.ProgressNotificationParams{
		ProgressToken: r.token, Progress: float64(r.last), Total: float64(total), Message: activity,
	})
}

func (r *progressReporter) stop() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.stopped = true
	r.heartbeat.Stop()
}
