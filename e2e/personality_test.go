package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// A linked is the binary under another name.
type linked struct {
	*sandbox
	program string
}

func linkAs(user *sandbox, name string) linked {
	program := filepath.Join(user.t.TempDir(), name)
	if err := os.Symlink(pithBinary(user.t), program); err != nil {
		user.t.Skip(err)
	}
	return linked{user, program}
}

func (l linked) ok(args ...string) string {
	l.t.Helper()
	got := l.wait(l.command(l.program, args...))
	if got.Code != 0 {
		l.t.Fatalf("%q: %+v", args, got)
	}
	return got.Stdout
}

// serve connects to a server that must list just these tools.
func (l linked) serve(tools []string, flags ...string) *mcpClient {
	l.t.Helper()
	client := l.connect(l.command(l.program, append(flags, "--mcp")...))
	var listed []string
	for _, tool := range client.tools() {
		listed = append(listed, tool.Name)
	}
	if slices.Sort(listed); !slices.Equal(listed, tools) {
		l.t.Errorf("it lists %v", listed)
	}
	return client
}

func expectMatch(t testing.TB, got, pattern string) []string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(got)
	if found == nil {
		t.Fatalf("no match for %s in:\n%s", pattern, got)
	}
	return found
}

const (
	oldTotal = "package shop\n\n// Total sums all the prices.\nfunc Total() int { return 1 }\n"
	newTotal = "package shop\n\n// Total sums all the prices.\nfunc Total() int { return rate() }\n"
)

func TestCtreeKeepsItsConfigFlagsAndFolder(t *testing.T) {
	root := testkit.Repo(t, map[string]string{"src/cart.go": oldTotal, "src/tax.go": "package shop\n\nfunc rate() int { return 2 }\n", "notes.py": "x = 1\n"})
	ctree := linkAs(newSandbox(t, root), "ctree")
	ctree.ok("init", "--syntax", "go", "--strong", "src/cart.go")
	expectMatch(t, ctree.ok("--reasoning", "medium", "check"), `latest_before=\nlatest_after=0001\nrev_file=\.ctree/go/[0-9a-f]{8}/snapshots/rev/0001\.txt\nhashes=\w+,\w+\n`)

	client := ctree.serve([]string{"check", "get_baseline", "get_depends", "get_revs", "get_text"}, "--sw", "2", "--template", "jinja")
	expectMatch(t, client.ok("get_baseline", nil), `(?s)^\{% block.*function Total: sums all\n`)
	testkit.Write(t, root, "src/cart.go", newTotal)
	hash := expectMatch(t, client.ok("check", nil), `rev_file=\.ctree/go/.*/rev/0002\.txt\nhashes=(\w+)\n`)[1]
	expectMatch(t, client.ok("get_text", map[string]any{"hashes": hash}), `return rate\(\)`)
	expectMatch(t, client.ok("get_depends", map[string]any{"target": hash}), `src/tax.go`)
	if reply, failed := client.call("shell", map[string]any{"command": "true"}); !failed {
		t.Errorf("another tool ran: %s", reply)
	}
	if status := testkit.Git(t, root, "status", "--short"); status != " M src/cart.go\n?? .ctree.toml\n" {
		t.Errorf("git sees:\n%s", status)
	}

	elsewhere := linkAs(newSandbox(t, t.TempDir()), "ctree")
	expectMatch(t, elsewhere.ok("check", "--config", filepath.Join(root, ".ctree.toml")), "latest_after=0002")
	expectMatch(t, elsewhere.ok("reset", "--root", root), "latest_after=0000")
	expectMatch(t, ctree.ok("clean"), "removed 1 snapshot")
}

func TestCtreeOverwritesNoSnapshotThatItDidNotWrite(t *testing.T) {
	root := testkit.Tree(t, map[string]string{"cart.go": oldTotal})
	ctree := linkAs(newSandbox(t, root), "ctree")
	folder := expectMatch(t, ctree.ok("check"), `(\.ctree/.*)/rev/0001\.txt`)[1]
	ctree.ok("clean")
	theirs := []string{folder + "/.baseline.txt", folder + "/rev/0001.txt", ".ctree/rust/00000000/snapshots/.baseline.txt"}
	for _, name := range theirs {
		testkit.Write(t, root, name, "the original's\n")
	}

	expectMatch(t, ctree.ok("check"), "left alone")
	testkit.Write(t, root, "cart.go", newTotal)
	expectMatch(t, ctree.ok("check"), "latest_after=0002")
	ctree.ok("reset")
	expectMatch(t, ctree.ok("clean"), "removed 1 snapshot\nleft alone.*\nleft alone")
	for _, name := range theirs {
		if kept, err := os.ReadFile(filepath.Join(root, name)); string(kept) != "the original's\n" {
			t.Errorf("%s holds %q, %v", name, kept, err)
		}
	}
}

func TestPathfinderServesThePathTools(t *testing.T) {
	root := testkit.Repo(t, map[string]string{"src/cart.go": oldTotal, ".gitignore": "target\n", "target/debug/report.txt": "built\n"})
	pathfinder := linkAs(newSandbox(t, t.TempDir()), "pathfinder")
	tools := []string{"path_resolve", "reindex_paths", "roots_list", "tool_retry_with_resolve"}
	built := map[string]any{"check_path": "target/debug/reprot.txt"}

	client := pathfinder.serve(tools, "--root", root)
	expectMatch(t, client.ok("tool_retry_with_resolve", map[string]any{"path": "src/crat.go"}), "func Total")
	expectMatch(t, client.ok("path_resolve", built), "^no match")
	refusal, _ := client.call("shell", map[string]any{"cmd": "true"})
	expectMatch(t, refusal, "refused")
	expectMatch(t, pathfinder.serve(tools, "--root", root, "--include-builds").ok("path_resolve", built), "^target/debug/report.txt ")

	expectMatch(t, pathfinder.ok("-V"), `potion-base-8M.*256`)
	pathfinder.Env = append(pathfinder.Env, "PF_MCP_INFERENCE=code")
	expectMatch(t, pathfinder.ok("-V"), `potion-code-16M-v2.*256`)
}

func TestAModelFindsWhatIsRightInMeaningAndWrongInWords(t *testing.T) {
	model := testkit.Model(t, testkit.StaticModel)
	user := newSandbox(t, testkit.Tree(t, map[string]string{
		"media/photo.py": "", "media/sound.py": "", "billing/invoice.py": "", "vehicles/engine.py": "",
	}))
	expectMatch(t, user.ok("path-resolve", "media/picture.py"), "^no match")
	testkit.Write(t, user.Home, ".config/pith/config.toml", "[models]\ngeneral = '"+model+"'\n")
	expectMatch(t, user.ok("path-resolve", "media/picture.py"), `candidates:\nmedia/photo.py .*similar meaning`)
	expectMatch(t, user.ok("path-resolve", "media/zebra.py"), "^no match")
	if got := strings.TrimSpace(user.ok("find", "cars")); filepath.Base(got) != "vehicles" {
		t.Errorf("found %s", got)
	}
}
