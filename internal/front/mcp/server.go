// Package mcp serves pith's tools over the Model Context Protocol, on standard
// input and output or on HTTP. It never decides what a tool does or may do, and
// never writes anything but protocol to a client.
package mcp

import (
	"cmp"
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/base/parallel"
	"pith/internal/engine"
	"pith/internal/tool"
)

// Server answers any number of clients from one host.
type Server struct {
	host     *tool.Host
	defaults engine.Client
	protocol *sdk.Server
	// clientLimit is how long a client is taken to wait for a call.
	clientLimit time.Duration

	mutex   sync.Mutex
	clients map[*sdk.ServerSession]*client
	work    sync.WaitGroup // all that still uses the host
}

// NewServer makes a server. Each client starts from defaults, and acts under its
// own name unless they name an agent.
func NewServer(host *tool.Host, defaults engine.Client, version string) *Server {
	s := &Server{host: host, defaults: defaults, clientLimit: usualClientLimit, clients: map[*sdk.ServerSession]*client{}}
	s.protocol = sdk.NewServer(&sdk.Implementation{Name: "pith", Version: version}, &sdk.ServerOptions{
		Instructions: host.Profile.Instructions,
		Capabilities: &sdk.ServerCapabilities{
			Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}, Resources: &sdk.ResourceCapabilities{ListChanged: true},
		},
	})
	s.protocol.AddTool(&sdk.Tool{Name: everyTool, InputSchema: map[string]any{"type": "object"}},
		func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.callTool(ctx, ctx.Value(toolNameKey{}).(string), call), nil
		})
	s.offerPins()
	s.offerWorkflows()
	s.protocol.AddReceivingMiddleware(survivePanics, s.dispatch)
	return s
}

// The SDK runs only the tools that it lists, and pith runs others too. So the SDK
// knows one tool, every call is sent there, and its real name goes in the context.
const everyTool = "pith"

type toolNameKey struct{}

// dispatch steps in where the SDK would answer from its fixed lists.
func (s *Server) dispatch(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, isCall := request.(*sdk.CallToolRequest); isCall {
			ctx = context.WithValue(ctx, toolNameKey{}, call.Params.Name)
			call.Params.Name = everyTool
		}
		result, err := next(ctx, method, request)
		if err != nil {
			return nil, err
		}
		switch method {
		case "notifications/initialized":
			s.clientOf(request)
		case "notifications/roots/list_changed":
			s.clientOf(request).findRoots()
		case "tools/list":
			result.(*sdk.ListToolsResult).Tools = listing(s.host, s.clientOf(request).mayBeTrusted(ctx))
		case "resources/list":
			result.(*sdk.ListResourcesResult).Resources = s.clientOf(request).listPins(ctx)
		}
		return result, nil
	}
}

func survivePanics(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		err = parallel.Safely(func() (err error) {
			result, err = next(ctx, method, request)
			return err
		})
		return result, err
	}
}

// clientOf finds who sent a request. It starts to index a new client's project.
func (s *Server) clientOf(request sdk.Request) *client {
	session := request.GetSession().(*sdk.ServerSession)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.clients[session]; known != nil {
		return known
	}
	connecting := s.defaults
	connecting.Agent = s.agentOf(request)
	c := newClient(session, s.host.Connect(connecting))
	s.clients[session] = c
	s.work.Go(func() {
		_ = session.Wait() // however it ended, the client is gone
		c.close()
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.clients, session)
	})
	return c
}

func (s *Server) agentOf(request sdk.Request) string {
	var fromHeader, clientName string
	if extra := request.GetExtra(); extra != nil {
		fromHeader = extra.Header.Get(agentHeader)
	}
	if params := request.GetSession().(*sdk.ServerSession).InitializeParams(); params != nil && params.ClientInfo != nil {
		clientName = params.ClientInfo.Name
	}
	return cmp.Or(fromHeader, s.defaults.Agent, clientName)
}

// close cancels every client's calls and waits for them to end.
func (s *Server) close() {
	s.mutex.Lock()
	for _, c := range s.clients {
		c.cancel()
	}
	s.mutex.Unlock()
	for session := range s.protocol.Sessions() {
		_ = session.Close()
	}
	s.work.Wait()
}
