package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pith/internal/testkit"
)

// TestScript runs testdata/script, where $CHECKOUT is pith's source, with these commands beside testscript's own:
//
//	need PROGRAM...            skip the rest without these programs; in CI, fail
//	exits CODE PROGRAM ARG...  like exec, with the exit code that must come
//	commit                     commit every file here, in a new repository if need be
//	mcp start [FLAG...]        start a server here, in place of the last one
//	mcp list                   print the names of the listed tools
//	[!] mcp call TOOL [JSON]   print a tool's reply; with !, it must be an error
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                "testdata/script",
		UpdateScripts:      *update,
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			user := newSandbox(env.T().(testing.TB), env.WorkDir)
			checkout, err := filepath.Abs("..")
			env.Vars = append(append(env.Vars, user.Env...), "CHECKOUT="+checkout)
			env.Values[scriptKey{}] = &scriptState{user: user}
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": scriptNeed, "exits": scriptExits, "commit": scriptCommit, "mcp": scriptMCP,
		},
	})
}

type scriptKey struct{}

type scriptState struct {
	user   *sandbox
	client *mcpClient
}

func stateOf(ts *testscript.TestScript) *scriptState { return ts.Value(scriptKey{}).(*scriptState) }

func scriptNeed(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		testkit.Need(stateOf(ts).user.t, program)
	}
}

func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func scriptCommit(ts *testscript.TestScript, _ bool, _ []string) {
	if ts.Exec("git", "rev-parse", "--git-dir") != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "Save the files"))
}

func scriptMCP(ts *testscript.TestScript, negated bool, args []string) {
	state := stateOf(ts)
	switch {
	case len(args) > 0 && args[0] == "start":
		state.startServer(ts, args[1:])
	case state.client == nil:
		ts.Fatalf("no server: use `mcp start` first")
	case len(args) == 1 && args[0] == "list":
		for _, tool := range state.client.tools() {
			fmt.Fprintln(ts.Stdout(), tool.Name)
		}
	case len(args) >= 2 && args[0] == "call":
		arguments := append(args[2:], "{}")[0]
		reply, failed := state.client.call(args[1], json.RawMessage(arguments))
		fmt.Fprintln(ts.Stdout(), strings.TrimSuffix(reply, "\n"))
		if failed != negated {
			ts.Fatalf("the reply's isError is %v", failed)
		}
	default:
		ts.Fatalf("usage: mcp start [FLAG...] | mcp list | mcp call TOOL [JSON]")
	}
}

func (s *scriptState) startServer(ts *testscript.TestScript, flags []string) {
	if s.client != nil {
		ts.Check(s.client.Close())
	}
	// testscript offers no list of the variables that the script has set.
	ts.Check(ts.Exec("env"))
	s.user.Env = strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	s.user.Dir = ts.MkAbs(".")
	client := s.user.serve(flags...)
	ts.Defer(func() { _ = client.Close() })
	s.client = client
}
