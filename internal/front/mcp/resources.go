package mcp

import (
	"context"
	"net/url"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/tool"
)

const pinPrefix = "pith://pin/"

// offerPins tells the SDK how to read a pin. Each time that it does, the SDK
// tells the clients that the resources have changed.
func (s *Server) offerPins() {
	s.protocol.AddResourceTemplate(&sdk.ResourceTemplate{Name: "pin", URITemplate: pinPrefix + "{+path}", MIMEType: "text/plain"}, s.readPin)
}

// pins is empty where there is no project, since clients list resources unasked.
func (c *client) pins(ctx context.Context) []string {
	c.awaitRoots(ctx)
	project, err := c.caller.Project()
	if err != nil {
		return nil
	}
	defer project.Close()
	project.Active, _ = project.ActiveOverlays() // a broken file is reported by the next call
	return project.Pins(ctx)
}

func (c *client) listPins(ctx context.Context) []*sdk.Resource {
	pins, resources := c.pins(ctx), []*sdk.Resource{}
	c.listed.Store(&pins)
	for _, pin := range pins {
		uri := pinPrefix + (&url.URL{Path: pin}).EscapedPath()
		resources = append(resources, &sdk.Resource{URI: uri, Name: pin, MIMEType: "text/plain"})
	}
	return resources
}

// pinsChanged says whether the list that the client took has just gone stale.
func (c *client) pinsChanged(ctx context.Context) bool {
	listed := c.listed.Load()
	if listed == nil {
		return false
	}
	pins := c.pins(ctx)
	return !slices.Equal(*listed, pins) && c.listed.CompareAndSwap(listed, &pins)
}

func (s *Server) readPin(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	c := s.clientOf(request)
	pin, err := url.PathUnescape(strings.TrimPrefix(request.Params.URI, pinPrefix))
	if err != nil || !slices.Contains(c.pins(ctx), pin) {
		return nil, sdk.ResourceNotFoundError(request.Params.URI)
	}
	call := tool.Request{Tool: "read", Args: map[string]any{"file_path": pin}}
	if strings.HasSuffix(pin, "/") {
		call.Tool = "compress"
	} else if strings.ContainsAny(pin, "*?{") {
		call = tool.Request{Tool: "search", Args: map[string]any{"action": "files", "query": pin, "top_k": mostGlobFiles}}
	}
	reply, err := c.call(ctx, call)
	if err != nil {
		return nil, err
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: reply.Text}}}, nil
}

const mostGlobFiles = 100
