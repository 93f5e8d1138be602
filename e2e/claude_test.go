package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pith/internal/testkit"
)

// A scriptedModel stands in for the model behind Claude Code, which is real. It
// speaks the streaming Messages API, and asks for one tool after another.
type scriptedModel struct {
	calls []map[string]any

	mutex  sync.Mutex
	seen   string   // the longest conversation that it was sent
	child  string   // the first that a child agent sent
	loaded []string // the tools that the first request gave in full
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Tools []struct {
			Name     string
			Deferred bool `json:"defer_loading"`
		}
		Messages json.RawMessage
	}
	if json.Unmarshal(body, &request) != nil || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	isChild := !strings.Contains(string(request.Messages), "Go on.")
	if isChild && len(request.Tools) > 0 {
		m.child = cmp.Or(m.child, string(request.Messages))
	} else if len(request.Messages) > len(m.seen) {
		m.seen = string(request.Messages)
	}
	if m.loaded == nil {
		for _, tool := range request.Tools {
			if !tool.Deferred {
				m.loaded = append(m.loaded, tool.Name)
			}
		}
	}
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if step := strings.Count(string(request.Messages), `"tool_result"`); len(request.Tools) > 0 && !isChild && step < len(m.calls) {
		input, _ := json.Marshal(m.calls[step]["input"])
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, step, m.calls[step]["name"])
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, input), "tool_use"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, len(body))},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", `,"delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}`},
		{"message_stop", ""},
	} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

func (m *scriptedModel) use(tool string, input map[string]any) {
	m.calls = append(m.calls, map[string]any{"name": tool, "input": input})
}

// mainTools are those that a client must show its model from the start.
var mainTools = []string{"search", "read", "impact", "edit", "validate"}

// cartTrace is a prompt that leads to Cart.total.
const cartTrace = "Go on.\n\nTraceback (most recent call last):\n  File \"/app/cart.py\", line 3, in total\n    return sum(self.prices)\nTypeError: unsupported operand"

func TestClaudeCodeRunsTheServerAndTheHooks(t *testing.T) {
	t.Parallel()
	claude := testkit.Need(t, "claude")
	const original = "\ufeffclass Cart:\r\n    def total(self):\r\n        return sum(self.prices)\r\n"
	user := newSandbox(t, testkit.Repo(t, map[string]string{
		"cart.py":  original,
		"build.sh": "for i in $(seq 400); do echo \"compiling unit $i\"; done; echo 'warning: unit 7 is stale'",
		// The second would hide the first, and so the guidance.
		"AGENTS.md": "Prices are cents.\n", "CLAUDE.local.md": "Be brief.\n",
	}))
	user.ok("setup", "claude", "--hooks", "--filter")
	user.ok("session", "plan", "Round once, at the end")

	cart, model := filepath.Join(user.Dir, "cart.py"), &scriptedModel{}
	model.use("mcp__pith__read", map[string]any{"file_path": "cart.py", "symbols": []string{"Cart.total"}})
	model.use("Bash", map[string]any{"command": "sh build.sh"})
	model.use("Agent", map[string]any{"subagent_type": "Explore", "description": "Look around", "prompt": "Look around.", "run_in_background": false})
	model.use("Read", map[string]any{"file_path": cart})
	model.use("Edit", map[string]any{"file_path": cart, "old_string": "sum(self.prices)", "new_string": "round(sum(self.prices)"})
	api := httptest.NewServer(model)
	defer api.Close()
	// Away from its maker's API, Claude Code hides no tools unless told to.
	user.Env = append(user.Env, "ANTHROPIC_BASE_URL="+api.URL, "ANTHROPIC_API_KEY=none", "ENABLE_TOOL_SEARCH=true",
		"DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	if got := user.wait(user.command(claude, "-p", cartTrace, "--allowedTools", "Bash(sh build.sh),Read,Edit,mcp__pith__read")); got.Code != 0 {
		t.Fatalf("claude: %+v", got)
	}

	ours := slices.DeleteFunc(model.loaded, func(name string) bool { return !strings.HasPrefix(name, "mcp__pith__") })
	if len(ours) != len(mainTools) || slices.ContainsFunc(mainTools, func(name string) bool { return !slices.Contains(ours, "mcp__pith__"+name) }) {
		t.Errorf("the first request had %q, want just %q", ours, mainTools)
	}
	wantParts(t, model.seen, "Prices are cents", "Looking up code with pith", "Find, read, trace and change code", "Round once, at the end",
		"pith ranked", "cart.py:2-3", "warning: unit 7 is stale", "lines left out", "new syntax error")
	wantParts(t, model.child, "Looking up code with pith")
	if strings.Contains(model.seen, "compiling unit 200") {
		t.Errorf("the model was sent the noise:\n%s", model.seen)
	}
	user.ok("edits", "undo", "--file", "cart.py")
	if restored, _ := os.ReadFile(cart); string(restored) != original {
		t.Errorf("undoing the client's edit left %q", restored)
	}
}
