package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/engine/workflow"
	"pith/internal/tool"
)

// workflowTool is the tool that runs a workflow.
const workflowTool = "agent"

// offerWorkflows makes each workflow a prompt, which clients show as a command.
func (s *Server) offerWorkflows() {
	declared, err := s.host.Registry.Lookup(workflowTool)
	if err != nil || !s.host.Offers(declared) {
		return
	}
	var arguments []*sdk.PromptArgument
	for _, param := range declared.Params() {
		if param.Type == "string" && len(param.Enum) == 0 && !param.Unlisted {
			arguments = append(arguments, &sdk.PromptArgument{Name: param.Name, Description: param.Doc})
		}
	}
	for _, known := range workflow.All() {
		s.protocol.AddPrompt(&sdk.Prompt{Name: known.Name, Description: known.Summary, Arguments: arguments}, s.runWorkflow)
	}
}

func (s *Server) runWorkflow(ctx context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	c := s.clientOf(request)
	if question := c.rootsQuestion(request.Params.InputResponses); question != nil {
		return &sdk.GetPromptResult{InputRequests: question}, nil
	}
	args := map[string]any{}
	for name, value := range request.Params.Arguments {
		args[name] = value
	}
	args["workflow"] = request.Params.Name
	reply, err := c.call(ctx, tool.Request{Tool: workflowTool, Args: args})
	if err != nil {
		return nil, err
	}
	return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: reply.Text}}}}, nil
}
