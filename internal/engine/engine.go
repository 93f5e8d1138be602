package engine

import (
	"errors"
	"io"
	"sync"

	"golang.org/x/sync/semaphore"

	"pith/internal/base/workspace"
	"pith/internal/change/shell"
	"pith/internal/engine/root"
)

// Options is how the user started pith.
type Options struct {
	Roots []string // from --root; the first is the main one
	// Watch keeps a watch on each root, which pays off over many calls.
	Watch bool
	// Background says that the process outlives a call, so that jobs and the
	// making of vectors can go on after it.
	Background bool
	// IncludeBuilds also resolves paths in ignored build folders.
	IncludeBuilds bool
	Tree          root.TreeOptions
}

// Engine holds what the calls of one process share.
type Engine struct {
	Options
	pool  *root.Pool
	jobs  shell.Jobs
	turns *semaphore.Weighted
}

// New opens no root until a call needs one.
func New(options Options) *Engine {
	return &Engine{Options: options, pool: root.NewPool(options.Watch), turns: semaphore.NewWeighted(callCapacity)}
}

// Close ends the jobs, and the work of every open root.
func (e *Engine) Close() error { return errors.Join(e.jobs.Close(), e.pool.Close()) }

// Client is what a front knows of one connected agent, or of the one command of
// a terminal.
type Client struct {
	Agent string // may be empty
	Env   []string
	Dir   string    // the working folder
	Stdin io.Reader // piped input, or nil
	Bans  Bans
	// Session is the id of the session to act in. Without one, a connection
	// starts its own, or with JoinSession goes on with its agent's newest.
	Session     string
	JoinSession bool
	// WholeExports lifts the default budget from an export, which is a backup.
	WholeExports bool
	// Passive marks a client whose replies no agent reads, such as a hook. It
	// uses up nothing that lasts one call or is told once.
	Passive bool
	// Unrecorded keeps the replies out of what the session was sent.
	Unrecorded bool
	// Actor, if set, is the session and agent under which the client's changes are
	// logged, while it sees the project as Session does.
	Actor string
	// SchemaTokens is what the list of tools costs the client's agent.
	SchemaTokens func() int
}

// Connection is a Client, with what lasts from one of its calls to the next.
type Connection struct {
	Client
	engine     *Engine
	sessions   sync.Map // session.Ref by sessionKey
	warned     sync.Map // the roots of which it was told that they cannot record
	sawImports sync.Map // the roots in which it has looked for data to import

	mutex       sync.Mutex
	clientRoots []string
}

// Connect starts a client's connection.
func (e *Engine) Connect(client Client) *Connection { return &Connection{Client: client, engine: e} }

// SetClientRoots takes the folders that the client says it works in.
func (c *Connection) SetClientRoots(roots []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clientRoots = roots
}

// Roots is the folders of --root, else the client's, else the project around
// the working folder. The first is the main one.
func (c *Connection) Roots() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.engine.Roots) > 0 {
		return c.engine.Roots
	}
	if len(c.clientRoots) == 0 {
		c.clientRoots = []string{workspace.FindRoot(workspace.RealPath(c.Dir))}
	}
	return c.clientRoots
}
