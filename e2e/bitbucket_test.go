package e2e

import (
	"bufio"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/engine"
	"pith/internal/testkit"
	"pith/internal/tool/catalog"
)

// bitbucketUser is logged in through the environment, in a clone of SHOP/cart.
func bitbucketUser(t *testing.T) (*sandbox, *bitbucketServer) {
	server, user := newBitbucketServer(t), newSandbox(t, testkit.Repo(t, nil))
	testkit.Git(t, user.Dir, "remote", "add", "origin", server.URL+"/scm/shop/cart.git")
	user.Env = append(user.Env, "PITH_BITBUCKET_TOKEN="+bitbucketToken)
	user.ok("bitbucket", "login", "--url", server.URL+"/", "--ca-file", server.CAFile)
	return user, server
}

func wantTokenInNoFile(t *testing.T, user *sandbox) {
	t.Helper()
	for _, top := range []string{user.Dir, user.Home} {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			if content, _ := os.ReadFile(path); entry.Type().IsRegular() && strings.Contains(string(content), bitbucketToken) {
				t.Errorf("%s holds the token", path)
			}
			return nil
		})
	}
}

func TestEveryBitbucketAction(t *testing.T) {
	t.Parallel()
	user, server := bitbucketUser(t)
	agent := user.serve()
	const repository = `"repository":{"project":{"key":"SHOP"},"slug":"cart"}`
	cases := []struct {
		action       string
		args         object
		reply, write string
	}{
		{"status", nil, "Bitbucket 9.4.2, and the token works\naccount dev@example.com@" + server.URL + " (active)\ndefault repository SHOP/cart", ""},
		{"whoami", nil, "dev@example.com at", ""},
		{"list_projects", nil, "5 projects\nA\nB\nC\nD\nSHOP", ""},
		{"list_projects", object{"limit": 2, "offset": 1}, "B\nC\n… more: offset=3", ""},
		{"list_repos", nil, "SHOP: 1 repository\ncart", ""},
		{"get_repo", nil, "defaultBranch=main", ""},
		{"list_prs", object{"state": "merged"}, "#7 MERGED Round once (round → main, by dev)", ""},
		{"get_pr", nil, "reviewer lead APPROVED\nFloats drift.", ""},
		{"get_pr_diff", nil, "-old\n+new\n", ""},
		{"get_pr_diff", object{"max_tokens": 200}, "open one with file_path\na.py +1 -1\nbig.py +200 -0", ""},
		{"get_pr_diff", object{"max_tokens": 200, "file_path": "big.py"}, "+a line\n… more: offset=", ""},
		{"get_pr_activities", nil, "lead COMMENTED: Why?\n  : Cents.", ""},
		{"create_pr", object{"title": "T", "description": "D", "from_branch": "round", "reviewers": "a, b"}, "SHOP/cart: created pull request #7",
			`POST /rest/api/pull-requests {"description":"D","fromRef":{"id":"refs/heads/round",` + repository +
				`},"reviewers":[{"user":{"name":"a"}},{"user":{"name":"b"}}],"title":"T","toRef":{"id":"refs/heads/main",` + repository + `}}`},
		{"comment_pr", object{"body": "Fine"}, "SHOP/cart: commented", `POST /rest/api/pull-requests/7/comments {"text":"Fine"}`},
		{"approve_pr", nil, "SHOP/cart: approved", "POST /rest/api/pull-requests/7/approve null"},
		{"unapprove_pr", nil, "SHOP/cart: took back", "DELETE /rest/api/pull-requests/7/approve null"},
		{"decline_pr", nil, "SHOP/cart: declined pull request #7 DECLINED", `POST /rest/api/pull-requests/7/decline?version=3 {"version":3}`},
		{"merge_pr", nil, "SHOP/cart: merged pull request #7 MERGED", `POST /rest/api/pull-requests/7/merge?version=4 {"version":4}`},
		{"merge_pr", object{"body": "Round"}, "merged", `POST /rest/api/pull-requests/7/merge?version=5 {"message":"Round","version":5}`},
		{"list_prs", object{"from_branch": "round", "title": "T"}, "list_prs takes no from_branch or title, so that was ignored", ""},
		{"list_commits", object{"pr_id": 7}, "1 commit\nfacade", ""},
		{"build_status", object{"pr_id": 7}, "1 build of facade01234\nINPROGRESS", ""},
		{"build_status", object{"commit": "facade01234"}, "1 build of facade01234\nINPROGRESS", ""},
		{"build_status", object{"commit": mainCommit}, "FAILED unit", ""},
		{"create_branch", object{"branch": "fix", "commit": "facade"}, "fix from facade", `POST /rest/branch-utils/branches {"name":"fix","startPoint":"facade"}`},
		{"list_branches", nil, "main (default)", ""},
		{"create_branch", object{"branch": "round"}, "SHOP/cart: created branch round from main", `POST /rest/branch-utils/branches {"name":"round","startPoint":"refs/heads/main"}`},
		{"delete_branch", object{"branch": "round"}, "SHOP/cart: deleted branch", `DELETE /rest/branch-utils/branches {"dryRun":false,"name":"refs/heads/round"}`},
		{"list_commits", nil, ": Start\n", ""},
		{"list_activity", nil, "c0ffee", ""},
		{"build_status", nil, "1 build of c0ffee01234\nFAILED unit", ""},
		{"repo_settings", nil, "forkable=true", ""},
		{"update_repo_settings", object{"settings": `{"public":true}`}, "SHOP/cart: updated public", `PUT /rest/api {"public":true}`},
		{"list_webhooks", nil, "@ci.example.com", ""},
		{"create_webhook", object{"name": "ci", "url": "https://ci.example.com", "events": "pr:opened"}, "SHOP/cart: created webhook 4",
			`POST /rest/api/webhooks {"active":true,"events":["pr:opened"],"name":"ci","url":"https://ci.example.com"}`},
		{"delete_webhook", object{"webhook_id": 4}, "SHOP/cart: deleted webhook 4", "DELETE /rest/api/webhooks/4 null"},
		{"list_permissions", nil, "user dev REPO_ADMIN\ngroup staff REPO_READ", ""},
	}
	declared, _ := catalog.Registry().Lookup("bitbucket")
	untried := slices.Clone(declared.Params()[0].Enum)
	for _, c := range cases {
		args := object{"action": c.action}
		if strings.Contains(c.action+"_", "_pr_") && c.action != "create_pr" {
			args["pr_id"] = 7
		}
		for name, value := range c.args {
			args[name] = value
		}
		if reply := agent.ok("bitbucket", args); !strings.Contains(reply, c.reply) || strings.Contains(reply, "hunter2") || strings.Contains(reply, "ignored") != strings.Contains(c.reply, "ignored") {
			t.Errorf("%s replied\n%s\nwant %q", c.action, reply, c.reply)
		}
		if effect, _ := declared.EffectOf(args); effect.Has(engine.Writes) != (c.write != "") {
			t.Errorf("%s is declared as: %v", c.action, effect)
		}
		if got := server.takeWrites(); got != c.write {
			t.Errorf("%s sent\n%s\nwant\n%s", c.action, got, c.write)
		}
		if c.write != "" && !strings.Contains(agent.ok("edits", object{"action": "history"}), c.action+" SHOP/cart") {
			t.Errorf("%s is not in the ledger", c.action)
		}
		untried = slices.DeleteFunc(untried, func(action string) bool { return action == c.action })
	}
	if len(untried) > 0 {
		t.Errorf("not tried: %v", untried)
	}
	wantTokenInNoFile(t, user)
}

func TestBitbucketFailuresComeInWords(t *testing.T) {
	t.Parallel()
	user, server := bitbucketUser(t)
	fails := func(want string, args ...string) {
		t.Helper()
		if got := user.run(append([]string{"bitbucket"}, args...)...); got.Code == 0 || !strings.Contains(got.Stderr, want) || strings.Contains(got.Stderr, bitbucketToken) {
			t.Errorf("%v: %+v\nwant %q", args, got, want)
		}
	}
	server.change(func() { server.failures = []int{http.StatusTooManyRequests, http.StatusBadGateway} })
	user.ok("bitbucket", "list_branches")
	server.change(func() { server.failures = []int{http.StatusBadGateway} })
	fails("may have taken effect", "comment_pr", "--pr-id=7", "--body=Once")
	if writes := server.takeWrites(); strings.Count(writes, "Once") != 1 {
		t.Errorf("the write was sent as\n%s", writes)
	}
	server.change(func() { server.veto = true })
	fails("conflict: the branches conflict, so merge or rebase them first\nveto: Needs two approvals", "merge_pr", "--pr-id=7")
	server.change(func() { server.signInPage = true })
	fails("may have taken effect", "approve_pr", "--pr-id=7")
	fails("sign-in page", "get_pr_diff", "--pr-id=7")
	server.change(func() { server.signInPage = false })
	fails(`both "old" and "keep"`, "delete_branch", "--branch=old", "--name=keep")
	fails("needs pr_id", "merge_pr")
	fails("give project and repo", "list_prs", "--project=OTHER")
	fails("not a project's key", "get_repo", "--repo=..")
	user.ok("bitbucket", "set-default", "--project", "OTHER", "--repo", "till")
	fails("OTHER/till: Bitbucket answered 404: No such thing.", "get_repo")
	fails("private CA", "login", "--url", server.URL)
	user.Env = append(user.Env, "PITH_BITBUCKET_TOKEN=expired-"+bitbucketToken)
	fails("the token is wrong", "whoami")
	user.ok("bitbucket", "logout")
	fails("no Bitbucket account", "whoami")
}

func TestTwoServersAreNotMixedUp(t *testing.T) {
	t.Parallel()
	user, first := bitbucketUser(t)
	second := newBitbucketServer(t)
	user.ok("bitbucket", "login", "--url", second.URL, "--ca-file", second.CAFile)

	testkit.Git(t, user.Dir, "remote", "rename", "origin", "upstream")
	testkit.Git(t, user.Dir, "remote", "add", "origin", "https://staging.invalid/scm/other/cart.git")
	wantParts(t, user.ok("bitbucket", "approve_pr", "--pr-id=7"), "SHOP/cart: approved pull request #7\n")
	testkit.Git(t, user.Dir, "remote", "remove", "upstream")
	testkit.Git(t, user.Dir, "remote", "set-url", "origin", "ssh://git@staging.invalid:7999/shop/cart.git")
	wantParts(t, user.ok("bitbucket", "approve_pr", "--pr-id=7"), "the remote that named it is on staging.invalid")
	testkit.Write(t, user.Home, ".c3/config.json", `{"bitbucket":{"accounts":[{"base_url":"https://staging.invalid","username":"dev"}]}}`)
	user.ok("import")
	wantParts(t, user.run("bitbucket", "approve_pr", "--pr-id=7").Stderr, "pith bitbucket use dev@https://staging.invalid")

	user.ok("bitbucket", "use", first.URL)
	user.ok("bitbucket", "whoami")
	user.Env = append(user.Env, "PITH_BITBUCKET_TOKEN=that-of-another-server")
	wantParts(t, user.run("bitbucket", "whoami").Stderr, "PITH_BITBUCKET_TOKEN was not sent")
	wantTokenInNoFile(t, user)
}

// startKeyring runs a real Secret Service on a session bus of the user's own.
func startKeyring(t *testing.T, user *sandbox) {
	runtimeDir, err := os.MkdirTemp("", "bus") // short, as a socket's path must be
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(runtimeDir) })
	user.Env = append(user.Env, "XDG_RUNTIME_DIR="+runtimeDir, "DBUS_SESSION_BUS_ADDRESS=unix:path="+runtimeDir+"/bus")
	for _, command := range [][]string{
		{"dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:path=" + runtimeDir + "/bus"},
		{"gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"},
	} {
		daemon := user.command(testkit.Need(t, command[0]), command[1:]...)
		daemon.Stdin = strings.NewReader("password")
		output, _ := daemon.StdoutPipe()
		if err := daemon.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
		_, _ = bufio.NewReader(output).ReadString('\n')
	}
	// Asking too early would have the bus start a second, locked keyring.
	for range 300 {
		owners := user.wait(user.command("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"))
		if strings.Contains(owners.Stdout, "org.freedesktop.secrets") {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("the keyring did not start")
}

func TestTheTokenIsKeptInARealKeyring(t *testing.T) {
	t.Parallel()
	first, second, user := newBitbucketServer(t), newBitbucketServer(t), newSandbox(t, testkit.Repo(t, nil))
	login := func(server *bitbucketServer) exited {
		command := user.command("pith", "bitbucket", "login", "--url", server.URL, "--ca-file", server.CAFile)
		command.Stdin = strings.NewReader(bitbucketToken + "\r\n")
		return user.wait(command)
	}
	testkit.Need(t, "gnome-keyring-daemon")
	if got := login(first); got.Code != 1 || !strings.Contains(got.Stderr, "set PITH_BITBUCKET_TOKEN") {
		t.Errorf("with no keyring: %+v", got)
	}
	startKeyring(t, user)
	for _, server := range []*bitbucketServer{first, second} {
		if got := login(server); !strings.Contains(got.Stdout, "the token is in the keyring") {
			t.Fatalf("login: %+v", got)
		}
	}
	user.ok("bitbucket", "use", first.URL)
	if got := user.ok("bitbucket", "whoami"); !strings.Contains(got, first.URL) {
		t.Errorf("after use: %s", got)
	}
	wantTokenInNoFile(t, user)
	accounts := filepath.Join(user.Home, ".config", "pith", "bitbucket.json")
	before, _ := os.ReadFile(accounts)
	user.ok("bitbucket", "logout")
	testkit.Write(t, filepath.Dir(accounts), "bitbucket.json", string(before))
	if got := user.run("bitbucket", "whoami"); !strings.Contains(got.Stderr, "not found in keyring") {
		t.Errorf("the token outlived its logout: %+v", got)
	}
}

func TestImportTakesC3sBitbucketAccounts(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Repo(t, map[string]string{
		".c3/config.json": `{"bitbucket":{"active":{"base_url":"https://cloned.invalid","username":"x"},"default_project":"SHOP","default_repo":"cart"}}`,
	}))
	testkit.Write(t, user.Home, ".c3/config.json", `{"bitbucket":{"accounts":[{"base_url":"https://own.invalid/","username":"dev"}]}}`)
	for _, want := range []string{"C3 Bitbucket accounts: 2 imported", "C3 Bitbucket accounts: 0 imported, 2 already here"} {
		if got := user.ok("import"); !strings.Contains(got, want) {
			t.Errorf("import said\n%s\nwant %q", got, want)
		}
	}
	// With no token, status makes no request.
	if got := user.ok("bitbucket", "status"); !strings.Contains(got, "account dev@https://own.invalid (active)") || !strings.Contains(got, "SHOP/cart") {
		t.Errorf("status: %s", got)
	}
}
