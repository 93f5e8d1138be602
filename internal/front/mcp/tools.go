package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/base/progress"
	"pith/internal/engine"
	"pith/internal/tool"
)

// listing is the answer to tools/list, in the profile's order.
func listing(host *tool.Host) []*sdk.Tool {
	tools := []*sdk.Tool{}
	for _, listed := range host.Listed() {
		tools = append(tools, &sdk.Tool{
			Name:        listed.Name,
			Description: listed.Tool.Summary,
			InputSchema: listed.Tool.Schema(host.Profile.Detail),
			Annotations: annotationsOf(host.Effect(listed.Tool)),
		})
	}
	return tools
}

// annotationsOf leaves out what the protocol assumes: that a tool which is not
// read-only may destroy, and that any tool reaches an open world.
func annotationsOf(effect engine.Effect) *sdk.ToolAnnotations {
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: !effect.Has(engine.Writes | engine.Runs)}
	if !effect.Has(engine.Runs | engine.Network) {
		annotations.OpenWorldHint = new(false)
	}
	return annotations
}

// callTool gives every failure as a result, since a model never sees the text
// of a protocol error.
func (s *Server) callTool(ctx context.Context, name string, request *sdk.CallToolRequest) *sdk.CallToolResult {
	args, err := tool.DecodeArgs(request.Params.Arguments)
	if err != nil {
		return textResult(err.Error(), true)
	}
	if token := request.Params.GetProgressToken(); token != nil {
		reporter := &progressReporter{ctx: ctx, session: request.Session, token: token}
		defer reporter.stop()
		ctx = progress.With(ctx, reporter.report)
	}
	c := s.clientOf(request)
	reply, err := c.call(ctx, tool.Request{Tool: name, Args: args})
	if c.pinsChanged(ctx) {
		s.offerPins()
	}
	if err != nil {
		return textResult(err.Error(), true)
	}
	return textResult(reply.Text, false)
}

func textResult(text string, isError bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: isError}
}

const progressInterval = 100 * time.Millisecond

// A progressReporter keeps to the protocol's rules: each report is higher than
// the last, and none follows the reply.
type progressReporter struct {
	ctx     context.Context
	session *sdk.ServerSession
	token   any

	mutex   sync.Mutex
	last    int64
	sent    time.Time
	stopped bool
}

func (r *progressReporter) report(done, total int64, activity string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.stopped || time.Since(r.sent) < progressInterval {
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
}
