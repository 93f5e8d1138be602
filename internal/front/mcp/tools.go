package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/base/progress"
	"pith/internal/engine"
	"pith/internal/tool"
)

// listing is the answer to tools/list, in the profile's order.
func listing(host *tool.Host, trusted bool) []*sdk.Tool {
	tools := []*sdk.Tool{}
	for _, listed := range host.Listed() {
		effect := host.Effect(listed.Tool)
		if listed.Tool.RunsIfTrusted && !trusted {
			effect &^= engine.Runs
		}
		declared := &sdk.Tool{
			Name:        listed.Name,
			Description: listed.Tool.Summary,
			InputSchema: listed.Tool.Schema(host.Profile.Detail),
			Annotations: annotationsOf(effect, listed.Tool.Additive),
		}
		if listed.Tool.Main {
			declared.Meta = sdk.Meta{"anthropic/alwaysLoad": true}
		}
		tools = append(tools, declared)
	}
	return tools
}

// annotationsOf gives every hint, since clients take the worst for one that is missing.
func annotationsOf(effect engine.Effect, additive bool) *sdk.ToolAnnotations {
	readOnly := !effect.Has(engine.Writes | engine.Runs)
	return &sdk.ToolAnnotations{
		ReadOnlyHint:    readOnly,
		IdempotentHint:  readOnly,
		DestructiveHint: new(!readOnly && !additive),
		OpenWorldHint:   new(effect.Has(engine.Network) || effect.Has(engine.Runs) && !additive),
	}
}

// callTool gives every failure as a result, since a model never sees the text
// of a protocol error.
func (s *Server) callTool(ctx context.Context, name string, request *sdk.CallToolRequest) *sdk.CallToolResult {
	args, err := tool.DecodeArgs(request.Params.Arguments)
	if err != nil {
		return textResult(err.Error(), true)
	}
	c := s.clientOf(request)
	if question := c.rootsQuestion(request.Params.InputResponses); question != nil {
		return &sdk.CallToolResult{InputRequests: question}
	}
	token := request.Params.GetProgressToken()
	ctx = progress.WithLimit(ctx, progress.Limit{Duration: s.clientLimit, Renewed: token != nil})
	if token != nil {
		reporter := newProgressReporter(ctx, request.Session, token, s.clientLimit/beatsPerLimit)
		defer reporter.stop()
		ctx = progress.With(ctx, reporter.report)
	}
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
