package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"pith/internal/testkit"
)

// A scriptedResponder stands in for the model behind Codex, which is real. It
// speaks the streaming Responses API. Codex's models call tools from JavaScript,
// so each turn is one expression.
type scriptedResponder struct {
	turns []string

	mutex    sync.Mutex
	requests []string
}

func (m *scriptedResponder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/responses" {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	if turn := len(m.requests); turn < len(m.turns) {
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"c%d","name":"exec","input":%q}`, turn, "text(JSON.stringify(await "+m.turns[turn]+"))")
	}
	m.requests = append(m.requests, string(body))
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{{"created", `"response":{"id":"r"}`}, {"output_item.done", `"item":` + item}, {"completed", `"response":{"id":"r"}`}} {
		fmt.Fprintf(w, "event: response.%s\ndata: {\"type\":\"response.%[1]s\",%s}\n\n", event[0], event[1])
	}
}

func TestCodexRunsTheServerAndTheHooks(t *testing.T) {
	t.Parallel()
	codex := testkit.Need(t, "codex")
	user := newSandbox(t, testkit.Repo(t, map[string]string{
		"cart.py":    "class Cart:\n    def total(self):\n        return sum(self.prices)\n",
		"pay.py":     "from cart import Cart\n\n\ndef pay():\n    return Cart().total()\n",
		"private.py": "HIDDEN = 'not for the model'\n",
	}))
	// Codex drops XDG_CONFIG_HOME, and with it this exclusion, unless the entry names it.
	user.Env = append(user.Env, "XDG_CONFIG_HOME="+t.TempDir())
	user.ok("control", "exclude", "private.py", "--scope", "global")
	user.ok("setup", "codex", "--user", "--hooks")

	model := &scriptedResponder{turns: []string{
		`tools.mcp__pith__impact({target: "Cart.total"})`,
		`tools.mcp__pith__session({action: "plan", data: "Add the tax"})`,
		`tools.mcp__pith__read({file_path: "private.py"})`,
		`tools.mcp__pith__shell({cmd: "echo ran > unapproved"})`,
		`tools.apply_patch("*** Begin Patch\n*** Update File: cart.py\n@@\n-    def total(self):\n+    def total(self, tax):\n*** End Patch")`,
	}}
	api := httptest.NewServer(model)
	defer api.Close()
	// This way of running it refuses whatever needs approval. The hooks are the test's own.
	command := []string{"exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", cartTrace}
	for _, setting := range []string{
		"model_provider=scripted", fmt.Sprintf("model_providers.scripted={name='scripted',base_url='%s/v1',wire_api='responses'}", api.URL),
		"analytics.enabled=false", "check_for_update_on_startup=false", "features.plugins=false", "features.apps=false",
	} {
		command = append(command, "--config", setting)
	}
	got := user.wait(user.command(codex, command...))
	if got.Code != 0 || len(model.requests) != len(model.turns)+1 {
		t.Fatalf("after %d requests: %+v", len(model.requests), got)
	}

	first, last := model.requests[0], model.requests[len(model.turns)]
	for _, name := range mainTools {
		wantParts(t, first, "mcp__pith__"+name+"(args")
	}
	wantParts(t, first, "Looking up code with pith", "pith/SKILL.md", "pith ranked")
	wantParts(t, got.Stderr, "pith/impact (completed)", "pith/session (completed)", "pith/shell (failed)")
	wantParts(t, last, "private.py is excluded", "signature of Cart.total changed", "pay.py:5")
	if strings.Contains(last, "not for the model") {
		t.Error("the model was sent an excluded file")
	}
}
