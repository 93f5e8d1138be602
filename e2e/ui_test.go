package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// A dashboard is a running `pith ui`.
type dashboard struct {
	t   testing.TB
	URL string
}

func (s *sandbox) serveDashboard(flags ...string) dashboard {
	s.t.Helper()
	page := dashboard{t: s.t}
	s.listen(&page, append([]string{"ui"}, flags...)...)
	return page
}

// send asks for an address relative to the page's. With a body, it posts.
func (d dashboard) send(address, body string, header http.Header) (status int, answer string, received http.Header) {
	d.t.Helper()
	base, _ := url.Parse(d.URL)
	target, _ := base.Parse(address)
	request, _ := http.NewRequest(http.MethodGet, target.String(), strings.NewReader(body))
	if body != "" {
		request.Method = http.MethodPost
	}
	if header != nil {
		request.Header, request.Host = header, header.Get("Host")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		d.t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content), response.Header
}

func TestDashboardAnswersOnlyItsOwnPage(t *testing.T) {
	t.Parallel()
	page := newSandbox(t, cartProject(t)).serveDashboard()
	for _, test := range []struct {
		address, body string
		header        http.Header
		want          int
	}{
		{"", "", nil, http.StatusOK},
		{strings.TrimSuffix(page.URL, "/"), "", nil, http.StatusOK},
		{"call/files", "{}", nil, http.StatusOK},
		{"/", "", nil, http.StatusUnauthorized},
		{"/wrong/call/files", "{}", nil, http.StatusUnauthorized},
		{"call/files", "{}", http.Header{"Origin": {"http://example.com"}}, http.StatusForbidden},
		{"", "", http.Header{"Host": {"example.com"}}, http.StatusForbidden},
		{"call/undo", "", nil, http.StatusNotFound},
		{"call/shell", `{"args":{"cmd":"true"}}`, nil, http.StatusMethodNotAllowed},
		{"call/facts", `{"args":{"action":"delete"}}`, nil, http.StatusBadRequest},
		{"call/search", `{"args":`, nil, http.StatusBadRequest},
		{"call/pin", `{"args":{"target":"../outside"}}`, nil, http.StatusUnprocessableEntity},
	} {
		if got, answer, _ := page.send(test.address, test.body, test.header); got != test.want {
			t.Errorf("%q with %s %v gave %d, want %d: %s", test.address, test.body, test.header, got, test.want, answer)
		}
	}
	if _, _, header := page.send("", "", nil); !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("the page's headers are %v", header)
	}
}

func TestReadOnlyDashboardChangesNothing(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, cartProject(t))
	user.ok("edit", "cart.py", "--old-string", "prices", "--new-string", "costs")
	user.ok("memory", "add", "Rates are in tax.py")
	user.ok("control", "pin", "cart.py")
	testkit.Write(t, user.Dir, "tax.py", "rate = 20\n")
	facts := user.ok("memory", "export")
	testkit.Write(t, user.Dir, "cart.py", textOf(t, user.Dir, "cart.py")+"# changed\n")
	page := user.serveDashboard("--read-only")
	for _, operation := range []string{"sessions", "usage", "files", "sent", "overlays", "edits", "facts"} {
		if status, answer, _ := page.send("call/"+operation, "{}", nil); status != http.StatusOK {
			t.Errorf("%s: %s", operation, answer)
		}
	}
	if got := user.ok("memory", "export"); !strings.HasPrefix(got, "stale overlay") || !strings.HasSuffix(got, facts) {
		t.Errorf("want the agent's notice, and the facts %s; got %s", facts, got)
	}
	for operation, args := range map[string]string{"pin": `{"target":"cart.py"}`, "exclude": `{"target":"cart.py"}`, "undo": `{"id":1}`} {
		if _, answer, _ := page.send("call/"+operation, `{"args":`+args+`}`, nil); !strings.Contains(answer, "--read-only") {
			t.Errorf("%s: %s", operation, answer)
		}
	}
	if _, answer, _ := page.send("about", "", nil); !strings.Contains(answer, `"refused":["pin","unpin","exclude","include","remove","clear","undo"]`) {
		t.Errorf("about: %s", answer)
	}
	if _, answer, _ := page.send("call/search", `{"args":{"query":"costs"}}`, nil); !strings.Contains(answer, "self.costs") {
		t.Errorf("search: %s", answer)
	}
}

func TestDashboardSeesWhatTheSessionWouldAndCostsItNothing(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, cartProject(t))
	testkit.Write(t, user.Dir, "tax.py", "def total():\n    return 0\n")
	user.ok("control", "exclude", "tax.py", "--scope", "call")
	var before, after struct {
		Session string
		Calls   int
	}
	page := user.serveDashboard()
	_, listed, _ := page.send("call/sessions", "{}", nil)
	var sessions struct {
		Result struct{ Sessions []struct{ ID string } }
	}
	if err := json.Unmarshal([]byte(listed), &sessions); err != nil || len(sessions.Result.Sessions) != 1 {
		t.Fatalf("sessions: %s", listed)
	}
	as := fmt.Sprintf(`"session":%q,"agent":"cli"`, sessions.Result.Sessions[0].ID)
	user.json(&before, "status", "--agent", "other", "--session", sessions.Result.Sessions[0].ID)
	_, answer, _ := page.send("call/search", `{`+as+`,"args":{"query":"total"}}`, nil)
	user.json(&after, "status", "--agent", "other", "--session", before.Session)
	if after != before {
		t.Errorf("the session went from %+v to %+v", before, after)
	}
	var shown struct{ Text string }
	_ = json.Unmarshal([]byte(answer), &shown) // a failure shows as a difference below
	if got := user.ok("search", "total"); shown.Text != got || strings.Contains(got, "tax.py:") {
		t.Errorf("the page shows:\n%s\nthe agent gets:\n%s", answer, got)
	}
}

// browse runs a scenario of testdata/clients/dashboard.cjs in Chromium.
func browse(t *testing.T, user *sandbox, scenario string) {
	t.Helper()
	node := needLibrary(t, "playwright-core", "node", "-e", `require.resolve("playwright-core")`)
	program, _ := filepath.Abs("testdata/clients/dashboard.cjs")
	browser := user.command(node, program, testkit.Need(t, "chromium"), user.serveDashboard().URL, scenario, pithBinary(t))
	// Chromium keeps a socket there, and the test's own folder has too long a path for one.
	browser.Env = append(browser.Env, "TMPDIR="+os.TempDir())
	if got := user.wait(browser); got.Code != 0 {
		t.Fatalf("%s%s", got.Stdout, got.Stderr)
	}
}

func TestDashboardInChromium(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a file's name cannot hold < here")
	}
	const markup = `<img src=x onerror=alert(1)>`
	user := newSandbox(t, cartProject(t))
	testkit.Write(t, user.Dir, markup+".py", "def total():\n    return '"+markup+"'\n")
	testkit.Write(t, user.Dir, "app/[id]/page.js", "export const page = 1\n")
	user.ok("session", "start", markup)
	user.ok("read", "cart.py")
	user.ok("memory", "add", "Cart.total is not "+markup)
	user.ok("edit", "cart.py", "--old-string", "self.prices)", "--new-string", "self.prices, '"+markup+"')", "--summary", markup)
	browse(t, user, "everyPanel")
	if got := user.ok("read", "cart.py"); strings.Contains(got, "prices, ") {
		t.Errorf("the edit was not undone:\n%s", got)
	}
	if got := user.ok("control", "list"); !strings.Contains(got, "pin "+markup+".py") || !strings.Contains(got, "exclude app/[id]/") || strings.Contains(got, "cart.py") {
		t.Errorf("the overlays are:\n%s", got)
	}
}

func TestDashboardShowsAndSteersExactly(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a file's name cannot hold ? here")
	}
	long := "def first():\n    return 1\n"
	for i := range 200 {
		long += fmt.Sprintf("\ndef other%d():\n    return %[1]d\n", i)
	}
	root := testkit.Repo(t, map[string]string{
		".gitignore": "local.txt\n", "local.txt": "mine\n", "gone.py": "old = 1\n", "notes.txt": "some notes\n", "more notes.txt": "more\n",
		"long.py": long, "use.py": "from long import other7\n\nother7()\n", "pets.py": "def feed_puppy():\n    pass\n",
		"lib/a.go": "package lib\n", "lib/a_test.go": "package lib\n", "lib/b.go": "package lib\n", "lib/deep/b_test.go": "package deep\n",
		"solo/only.txt": "alone\n", "[id].tsx": "a\n", "i.tsx": "b\n", "what?.txt": "c\n", "whats.txt": "d\n", "a*.md": "e\n", "ab.md": "f\n", "open{.md": "g\n",
	})
	user := newSandbox(t, root)
	user.ok("model", "pull", testkit.Model(t, testkit.StaticModel))
	turn := `{"type":"session_meta","payload":{"id":"c1","cwd":%q}}
{"type":"response_item","timestamp":"2026-01-02T03:04:05Z","payload":{"role":"user","content":[{"type":"input_text","text":"the walrus decision"}]}}
`
	testkit.Write(t, user.Home, ".codex/sessions/c1.jsonl", fmt.Sprintf(turn, root))
	browse(t, user, "twoAgents")
}

func TestDashboardOnTenThousandFilesByKeyboard(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "chromium")
	user := newSandbox(t, testkit.Tree(t, nil))
	for i := range 5000 {
		testkit.Write(t, user.Dir, fmt.Sprintf("flat/%04d.txt", i), "one two three\n")
		testkit.Write(t, user.Dir, fmt.Sprintf("deep/%d/%d/%d.txt", i%10, i%70, i), "one\n")
	}
	browse(t, user, "tenThousandFiles")
	if got := user.ok("control", "list"); !strings.Contains(got, "pin flat/4999.txt") {
		t.Errorf("the overlays are:\n%s", got)
	}
}
