package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pith/internal/base/progress"
	"pith/internal/engine"
	"pith/internal/testkit"
	"pith/internal/tool"
	"pith/internal/tool/catalog"
)

type noArgs struct{}

func declare(name string, effect engine.Effect, answer func(context.Context, *engine.Project) string) *tool.Tool {
	return tool.Define(tool.Spec{Name: name, Effect: effect, Aliases: []string{"old_" + name}},
		func(ctx context.Context, p *engine.Project, _ noArgs) (engine.Result, error) {
			return engine.Message{Text: answer(ctx, p)}, nil
		})
}

func sampleRegistry() *tool.Registry {
	return &tool.Registry{
		Profiles: []tool.Profile{{Name: "core", Tools: []string{"where", "wait", "crash"}}},
		Tools: []*tool.Tool{
			declare("where", engine.Reads, func(_ context.Context, p *engine.Project) string { return p.Root }),
			declare("who", engine.Reads, func(_ context.Context, p *engine.Project) string { return p.Client.Agent }),
			declare("crash", engine.Writes, func(context.Context, *engine.Project) string { panic("boom") }),
			declare("wait", engine.Runs, func(ctx context.Context, _ *engine.Project) string {
				for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
					progress.Report(ctx, 1, 10, "waiting")
				}
				return "stopped"
			}),
		},
	}
}

// A wire is the client's end of a server's standard input and output.
type wire struct {
	t   *testing.T
	in  io.WriteCloser
	out *bufio.Reader
}

func start(t *testing.T) *wire { return startWith(t, sampleRegistry(), usualClientLimit) }

func startWith(t *testing.T, registry *tool.Registry, clientLimit time.Duration) *wire {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Chdir(testkit.Tree(t, nil))
	host, err := tool.NewHost(registry, tool.Options{Options: engine.Options{Background: true}})
	if err != nil {
		t.Fatal(err)
	}
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	go func() {
		server := NewServer(host, engine.Client{Dir: ".", Env: os.Environ()}, "1")
		server.clientLimit = clientLimit
		serverOut.CloseWithError(server.ServeStdio(t.Context(), serverIn, serverOut))
	}()
	t.Cleanup(func() {
		if _, err := io.Copy(io.Discard, out); err != nil || host.Close() != nil {
			t.Errorf("the server ended badly: %v", err)
		}
	})
	return &wire{t, in, bufio.NewReader(out)}
}

func connect(t *testing.T, version, capabilities string) *wire {
	return start(t).shakeHands(version, capabilities)
}

func (w *wire) shakeHands(version, capabilities string) *wire {
	w.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"ada","version":"1"}}}`, version, capabilities)
	w.expect(`"protocolVersion":"` + version)
	w.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return w
}

func (w *wire) send(format string, args ...any) {
	w.t.Helper()
	if _, err := fmt.Fprintf(w.in, format+"\n", args...); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) call(id int, name string) {
	w.send(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, name)
}

func (w *wire) expect(parts ...string) string {
	w.t.Helper()
	line, err := w.out.ReadString('\n')
	for _, part := range parts {
		if !strings.Contains(line, part) || !json.Valid([]byte(line)) {
			w.t.Fatalf("got %s (%v), want JSON with %s", line, err, part)
		}
	}
	return line
}

func TestEveryHandshakeVersionIsSpoken(t *testing.T) {
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		t.Run(version, func(t *testing.T) {
			w := connect(t, version, "{}")
			w.call(1, "who")
			w.expect(`"text":"ada`)
		})
	}
}

func TestTheNewestProtocolNeedsNoHandshakeAndAsksOnceForRoots(t *testing.T) {
	w := start(t)
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}},"io.modelcontextprotocol/clientInfo":{"name":"eve","version":"1"}}`
	w.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"where",%s}}`, meta)
	w.expect(`"resultType":"input_required"`, `"roots":{"method":"roots/list"`)
	elsewhere := filepath.Join(testkit.Tree(t, map[string]string{"shop/a.txt": ""}), "shop")
	w.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"where","inputResponses":{"roots":{"roots":[{"uri":%q}]}},%s}}`, elsewhere, meta)
	w.expect(`shop\n"`, `"resultType":"complete"`)
	w.send(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"who",%s}}`, meta)
	w.expect(`"text":"eve`, `"resultType":"complete"`)
}

func TestTheListFollowsTheProfileAndTheEffects(t *testing.T) {
	w := connect(t, "2025-06-18", "{}")
	w.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	var reply struct {
		Result struct {
			Tools []struct {
				Name        string
				Annotations struct{ ReadOnlyHint, DestructiveHint, OpenWorldHint any }
			}
		}
	}
	if err := json.Unmarshal([]byte(w.expect()), &reply); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(reply.Result.Tools), "[{where {true false false}} {wait {false true true}} {crash {false true false}}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	w.call(2, "old_who")
	w.expect(`"text":"ada`)
}

func TestNoBadRequestEndsTheServer(t *testing.T) {
	w := connect(t, "2025-06-18", "{}")
	for request, want := range map[string][]string{
		`{"jsonrpc":`:              {`-32700`, `"id":null`},
		`[]`:                       {`-32600`},
		`{"id":7,"method":"ping"}`: {`-32600`, `"id":7`},
		`{"jsonrpc":"2.0","id":7,"method":"nothing"}`:                                          {`-32601`},
		`{"jsonrpc":"2.0","id":7,"method":"tools/call"}`:                                       {`"error"`},
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"crash"}}`:             {`boom`, `"isError":true`},
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"wher"}}`:              {`nearest: where`, `"isError":true`},
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"who","arguments":3}}`: {`must be a JSON object`, `"isError":true`},
	} {
		w.send("%s", request)
		w.expect(want...)
	}
	w.send(`{"id":"big","params":"%s"}`, strings.Repeat("x", maxFrameBytes))
	w.expect(`"id":"big"`, "at most 16 MiB")
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":3}` + "\r\n")
	w.call(8, "who")
	w.expect(`"id":8`, "ada")
}

func TestABatchIsAnsweredAsOne(t *testing.T) {
	w := connect(t, "2025-03-26", "{}")
	w.send(`[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/other"},5,{"jsonrpc":"2.0","id":2,"method":"ping"}]`)
	w.expect(`[{`, `"id":1`, `"id":2`, `-32600`)
}

func TestProgressRisesAndCancellationStopsTheCall(t *testing.T) {
	w := connect(t, "2025-06-18", "{}")
	w.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait","_meta":{"progressToken":"p"}}}`)
	w.expect("notifications/progress", `"progressToken":"p"`, `"progress":1`, `"total":10`)
	w.expect(`"progress":2`)
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	for !strings.Contains(w.expect("jsonrpc"), `"id":1`) {
	}
}

// gatedCommand prints a line, and another once the test has made the file go.
const gatedCommand = `"arguments":{"cmd":"echo begun; while [ ! -e go ]; do sleep 0.05; done; echo ended","timeout":300}`

func TestAHeartbeatKeepsALongCommandAlive(t *testing.T) {
	const limit = 1500 * time.Millisecond
	w := startWith(t, catalog.Registry(), limit).shakeHands("2025-06-18", "{}")
	w.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"shell","_meta":{"progressToken":"p"},%s}}`, gatedCommand)
	for range beatsPerLimit + 2 {
		w.expect("notifications/progress", `"progressToken":"p"`)
	}
	testkit.Write(t, ".", "go", "")
	reply := w.expect()
	for strings.Contains(reply, "notifications/progress") {
		reply = w.expect()
	}
	if !strings.Contains(reply, `begun\nended`) {
		t.Errorf("got %s", reply)
	}
}

func TestAClientThatTakesNoProgressGetsTheOutputSoFarAndAJob(t *testing.T) {
	w := startWith(t, catalog.Registry(), time.Second).shakeHands("2025-06-18", "{}")
	w.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"shell",%s}}`, gatedCommand)
	replies := w.expect("job 1 running", " job=1 timeout=300")
	testkit.Write(t, ".", "go", "")
	for id := 2; !strings.Contains(replies, "job 1 exit"); id++ {
		w.send(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"shell","arguments":{"job":"1","timeout":300}}}`, id)
		replies += w.expect("job 1 ")
	}
	if !strings.Contains(replies, "exit 0") || strings.Count(replies, "begun") != 1 || strings.Count(replies, "ended") != 1 {
		t.Errorf("got %s", replies)
	}
}

func TestRequestsPipedInAreAnsweredBeforeTheEnd(t *testing.T) {
	w := connect(t, "2025-06-18", "{}")
	w.call(1, "who")
	_ = w.in.Close()
	w.expect("ada")
	if rest, err := io.ReadAll(w.out); len(rest) > 0 || err != nil {
		t.Errorf("after the last answer came %q, %v", rest, err)
	}
}

func TestCallsRunInTheClientsLatestRoot(t *testing.T) {
	base := testkit.Tree(t, map[string]string{"first one/a.txt": "", "second/b.txt": ""})
	w := connect(t, "2025-06-18", `{"roots":{"listChanged":true}}`)
	for i, folder := range []string{"first one", "second"} {
		if i > 0 {
			w.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
		}
		w.expect(`"roots/list"`, fmt.Sprintf(`"id":%d`, i+1))
		w.call(10+i, "where") // before the client has answered
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(base), "/") + "/" + folder}
		w.send(`{"jsonrpc":"2.0","id":%d,"result":{"roots":[{"uri":"https://example.com"},{"uri":%q}]}}`, i+1, uri.String())
		w.expect(folder + `\n"`)
	}
}

// Any line is answered with JSON or taken as messages, and never breaks the reader.
func FuzzAccept(f *testing.F) {
	for _, line := range []string{`{"jsonrpc":"2.0","id":1,"method":"ping"}`, `[1,{"id":{}}]`, "\ufeff{", `{"id":"x","jsonrpc":2}`, "null"} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var out strings.Builder
		newLineConnection(nil, &out).accept(line)
		if reply := out.String(); reply != "" && (!json.Valid([]byte(reply)) || strings.Count(reply, "\n") != 1) {
			t.Errorf("%q was answered with %q", line, reply)
		}
	})
}
