//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pith/internal/engine"
	"pith/internal/testkit"
	"pith/internal/tool/catalog"
)

// outsideMark is in the text and the names of what lies outside the root.
const outsideMark = "quokka"

// untrustedClone is a repository in which every setting and link that pith might
// follow leads to outside: to its files, or to a program that leaves a marker there.
func untrustedClone(t *testing.T, outside string) (root string) {
	program := "#!/bin/sh\necho \"$0\" >> '" + outside + "/marker'\nexit 1\n"
	files := shopFiles()
	files[".gitattributes"] = "* filter=mark diff=mark\n"
	files[".pith/overlays.json"] = fmt.Sprintf(`[{"target": "shop", "operation": "exclude"}, {"target": %q, "operation": "include"}]`, outside)
	files["app.ts"] = "import { total } from '../" + filepath.Base(outside) + "/private'\nexport const sum = total()\n"
	files["tsconfig.json"] = `{"extends": "` + outside + `/private.json"}`
	programs := []string{"mark", "git", "python3", "gopls", "hooks/post-index-change", "node_modules/.bin/tsc", "node_modules/.bin/pyright-langserver", ".venv/bin/python"}
	for _, name := range programs {
		files[name] = program
	}
	root = testkit.Tree(t, files)
	for _, name := range programs {
		must(t, os.Chmod(filepath.Join(root, name), 0o755))
	}
	for _, name := range []string{"link.py", "README.md", "go.mod", "package.json", ".pithignore", ".pith/pith.db", "shop/__init__.py"} {
		must(t, os.Symlink(filepath.Join(outside, "private.py"), filepath.Join(root, name)))
	}
	for _, name := range []string{"linked", ".ctree", ".pith/cache", ".pith/tree"} {
		must(t, os.Symlink(outside, filepath.Join(root, name)))
	}
	for _, command := range []string{"init -q -b main", "add -Af", "commit -qm Start"} {
		testkit.Git(t, root, strings.Fields(command)...)
	}
	for _, key := range []string{"core.fsmonitor", "core.pager", "core.sshCommand", "filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.external", "gpg.program", "credential.helper"} {
		testkit.Git(t, root, "config", key, filepath.Join(root, "mark"))
	}
	testkit.Git(t, root, "config", "core.hooksPath", filepath.Join(root, "hooks"))
	testkit.Write(t, root, "shop/cart.py", "def total():\n    return 2\n")
	return root
}

// walkReadingTools aims every call that does not write at every lure.
func walkReadingTools(t *testing.T, client *mcpClient, outside string) {
	probes := []string{".", "total", "shop/cart.py", "app.ts", "link.py", "linked", "linked/private.py", outside + "/private.py"}
	byHand := map[string][]map[string]any{
		"read":     {{"file_path": "link.py", "rev": "HEAD"}, {"file_path": "shop/cart.py", "rev": "HEAD"}},
		"impact":   {{"target": "total", "precise": true}},
		"validate": {{"file_path": "app.ts", "types": true}, {"file_path": "shop/cart.py", "types": true}},
		"compress": {{"mode": "diff", "base": "main"}},
	}
	for _, declared := range catalog.Registry().Tools {
		for _, call := range slices.Concat(byHand[declared.Name], callsTo(declared, probes)) {
			if effect, err := declared.EffectOf(call); err != nil || effect.Has(engine.Writes) {
				continue
			}
			if reply, _ := client.call(declared.Name, call); strings.Contains(reply, outsideMark) || strings.Contains(reply, "internal error") {
				t.Errorf("%s %v:\n%s", declared.Name, call, reply)
			}
		}
	}
}

func TestACloneCannotMakeAReadingToolRunConnectOrLeave(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("pith asked for %s", r.URL) }))
	t.Cleanup(service.Close)
	for name, more := range map[string]func(t *testing.T, root, outside string){
		"git, state and links": func(*testing.T, string, string) {},
		"settings that only the user may have": func(t *testing.T, root, _ string) {
			testkit.Write(t, root, ".pith.toml", fmt.Sprintf("[language_servers.python]\ncommand = [\"./mark\"]\n[embeddings]\nurl = %q\n", service.URL))
		},
		"settings that point outside": func(t *testing.T, root, outside string) {
			testkit.Write(t, root, ".pith.toml", fmt.Sprintf("[tree]\ninclude = [\"../**\", \"linked/**\", %q]\n", outside+"/*"))
			testkit.Write(t, root, ".ctree.toml", fmt.Sprintf("[ctree]\nroot = %q\n", outside))
		},
		"settings behind a link": func(t *testing.T, root, outside string) {
			must(t, os.Symlink(outside+"/private.toml", root+"/.pith.toml"))
			must(t, os.Symlink(outside+"/private.toml", root+"/.ctree.toml"))
		},
		"a work tree elsewhere": func(t *testing.T, root, outside string) {
			testkit.Git(t, root, "config", "core.worktree", outside)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			private := "# The quokka module\ndef total(quokka): pass\n"
			outside := testkit.Tree(t, map[string]string{"private.py": private, "quokka.py": private, "shop/cart.py": private, "private.toml": "quokka = 1\n", "private.json": "quokka"})
			user := newSandbox(t, untrustedClone(t, outside))
			more(t, user.Dir, outside)
			user.Env = append(user.Env, "PATH=.:node_modules/.bin:"+user.onlyPrograms("git", "sh"))
			client := user.serve()
			if reply, _ := client.call("search", map[string]any{"query": "total"}); !strings.Contains(reply, ".pith/ came with this checkout") {
				t.Errorf("the first reply:\n%s", reply)
			}
			if reply := client.ok("compress", map[string]any{"mode": "diff"}); !strings.Contains(reply, "total") || strings.Contains(reply, "till.py") {
				t.Errorf("only total has changed, but:\n%s", reply)
			}
			walkReadingTools(t, client, outside)
			must(t, client.Close())
			if entries, _ := os.ReadDir(outside); len(entries) != 5 {
				ran, _ := os.ReadFile(outside + "/marker")
				t.Fatalf("outside now holds %v; these ran: %s", entries, ran)
			}
			user.wait(user.command("git", "status"))
			if _, err := os.Stat(outside + "/marker"); err != nil {
				t.Error("plain git left no marker either, so this test shows nothing")
			}
		})
	}
}
