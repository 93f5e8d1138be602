package mcp

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/base/parallel"
	"pith/internal/base/trust"
	"pith/internal/base/workspace"
	"pith/internal/tool"
)

// rootsPatience is how long calls wait for a client to name its folders. An
// answer that comes later still counts from then on.
const rootsPatience = 2 * time.Second

// A client is one connected agent.
type client struct {
	session  *sdk.ServerSession
	caller   *tool.Caller
	lifetime context.Context
	cancel   context.CancelFunc
	work     sync.WaitGroup
	listed   atomic.Pointer[[]string] // the pins, as the client last knew them
	answered atomic.Bool              // a stateless client has named its folders

	mutex sync.Mutex
	// asking ends when the latest question about the roots is answered or overdue.
	asking context.Context
}

func newClient(session *sdk.ServerSession, caller *tool.Caller) *client {
	c := &client{session: session, caller: caller}
	c.lifetime, c.cancel = context.WithCancel(context.Background())
	c.findRoots()
	return c
}

func (c *client) close() {
	c.cancel()
	c.work.Wait()
}

// findRoots asks the client where it works, and indexes there in the background.
func (c *client) findRoots() {
	asking, answered := context.WithTimeout(c.lifetime, rootsPatience)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.asking = asking
	c.answered.Store(false)
	c.work.Go(func() {
		if roots, given := c.askRoots(); given && c.latestQuestion() == asking {
			c.caller.SetClientRoots(roots)
		}
		answered()
		// The first call meets the same failure, and has someone to tell.
		_ = parallel.Safely(c.index)
	})
}

func (c *client) latestQuestion() context.Context {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.asking
}

// awaitRoots keeps a call from running in the folder that the client just left.
func (c *client) awaitRoots(ctx context.Context) {
	for {
		asking := c.latestQuestion()
		select {
		case <-ctx.Done():
			return
		case <-asking.Done():
			if c.latestQuestion() == asking {
				return
			}
		}
	}
}

// firstStatelessProtocol has no requests from a server: its questions go in a result.
const firstStatelessProtocol = "2026-07-28"

// rootsProtocol is the client's version if its roots are to be asked for, else "".
//
//nolint:staticcheck // the newest protocol deprecates roots, and still has them
func (c *client) rootsProtocol() string {
	params := c.session.InitializeParams()
	if len(c.caller.Host.Roots) > 0 || params == nil || params.Capabilities == nil || params.Capabilities.RootsV2 == nil {
		return ""
	}
	return params.ProtocolVersion
}

//nolint:staticcheck // as above
func (c *client) askRoots() (folders []string, given bool) {
	if protocol := c.rootsProtocol(); protocol == "" || protocol >= firstStatelessProtocol {
		return nil, false
	}
	answer, err := c.session.ListRoots(c.lifetime, nil)
	if err != nil {
		return nil, false
	}
	return foldersOf(answer), true
}

// rootsQuestion is what a request of the newest protocol must be sent back with,
// until the client has named its folders. It takes the answer from the retry.
//
//nolint:staticcheck // as above
func (c *client) rootsQuestion(responses sdk.InputResponseMap) sdk.InputRequestMap {
	const id = "roots"
	switch answer, isAnswer := responses[id].(*sdk.ListRootsResult); {
	case isAnswer:
		c.caller.SetClientRoots(foldersOf(answer))
	case responses == nil && c.rootsProtocol() >= firstStatelessProtocol && !c.answered.Load():
		return sdk.InputRequestMap{id: &sdk.ListRootsParams{}}
	}
	c.answered.Store(true)
	return nil
}

//nolint:staticcheck // as above
func foldersOf(answer *sdk.ListRootsResult) (folders []string) {
	for _, root := range answer.Roots {
		if root == nil {
			continue
		}
		if info, err := os.Stat(pathOfURI(root.URI)); err == nil && info.IsDir() {
			folders = append(folders, pathOfURI(root.URI))
		}
	}
	return folders
}

// mayBeTrusted says that the user trusts one of the client's projects, or that
// these are not known yet and the server's own folder is none.
func (c *client) mayBeTrusted(ctx context.Context) bool {
	c.awaitRoots(ctx)
	return slices.ContainsFunc(c.caller.Roots(), func(folder string) bool {
		root, err := workspace.RealRoot(folder)
		return err != nil || trust.Has(root)
	})
}

// pathOfURI gives "" for what is not a file. Some clients send a bare path, or
// do not escape theirs.
func pathOfURI(uri string) string {
	path := strings.TrimPrefix(strings.TrimPrefix(uri, "file://localhost"), "file://")
	if unescaped, err := url.PathUnescape(path); err == nil && path != uri {
		path = unescaped
	}
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

func (c *client) index() error {
	project, err := c.caller.Project()
	if err != nil {
		return err
	}
	defer project.Close()
	_, err = project.Index().Snapshot(c.lifetime, nil)
	return err
}

// call runs a tool for this client, until it cancels the call or goes.
func (c *client) call(ctx context.Context, request tool.Request) (*tool.Reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.lifetime, cancel)()
	c.awaitRoots(ctx)
	return c.caller.Call(ctx, request)
}
