package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pith/internal/engine"
	"pith/internal/testkit"
	"pith/internal/tool"
	"pith/internal/tool/catalog"
)

// A guardedCall is one action of one tool, with arguments that would take effect.
type guardedCall struct {
	tool   *tool.Tool
	args   map[string]any
	effect engine.Effect
}

// guardedArguments are given to every tool that takes them. What they write has
// the word GUARDED in it.
var guardedArguments = map[string]any{
	"file_path": "cart.py", "file": "cart.py", "target": "cart.py", "query": "total", "scope": "cart.py", "name_path": "total", "project": "other",
	"old_string": "return 1", "new_string": "return 'GUARDED'", "cmd": "echo GUARDED > made.txt",
	"fact": "GUARDED", "fact_id": "f1", "data": "GUARDED", "summary": "GUARDED", "tag": "GUARDED", "task": "GUARDED",
}

// everyCall walks the registry: each tool, with each choice of each argument
// that has choices. So a new tool or action is held to the guards unasked.
func everyCall(t *testing.T) (calls []guardedCall) {
	for _, declared := range catalog.Registry().Tools {
		base, variants := map[string]any{}, []map[string]any{{}}
		for _, param := range declared.Params() {
			if value, known := guardedArguments[param.Name]; known && len(param.Enum) == 0 {
				base[param.Name] = value
			} else if param.Required {
				base[param.Name] = append(slices.Clone(param.Enum), "total")[0]
			}
			for _, choice := range param.Enum {
				variants = append(variants, map[string]any{param.Name: choice})
			}
		}
		writes := false
		for _, variant := range variants {
			args := maps.Clone(base)
			maps.Copy(args, variant)
			effect, err := declared.EffectOf(args)
			if err != nil {
				t.Fatalf("%s %v: %v; add to guardedArguments", declared.Name, args, err)
			}
			writes = writes || effect.Has(engine.Writes)
			calls = append(calls, guardedCall{declared, args, effect})
		}
		if declared.Effect.Has(engine.Writes) && !declared.Gateway && !writes {
			t.Errorf("no call here makes %s write; add to guardedArguments", declared.Name)
		}
	}
	return calls
}

// A route is a way to make a call.
type route struct {
	tool string
	args map[string]any
}

func (r route) throughMore() route {
	return route{"more", map[string]any{"tool": r.tool, "args": r.args}}
}

func (c guardedCall) localRoutes() []route {
	direct := route{c.tool.Name, c.args}
	routes := []route{direct, direct.throughMore(), direct.throughMore().throughMore()}
	if !c.tool.Gateway {
		routes = append(routes, route{"tool_retry_with_resolve", map[string]any{"tool": c.tool.Name, "args": c.args}})
	}
	for _, alias := range append([]string{strings.ToUpper(c.tool.Name)}, c.tool.Aliases...) {
		routes = append(routes, route{alias, c.args}.throughMore())
	}
	for _, alias := range c.tool.Aliases {
		routes = append(routes, route{alias, c.args})
	}
	return routes
}

func (c guardedCall) projectRoutes(allowWrite bool) []route {
	if !slices.Contains(catalog.ProjectTools, c.tool.Name) {
		return nil
	}
	args := maps.Clone(c.args)
	if name := map[string]string{"search": "search_action", "memory": "mem_action", "edits": "edits_action"}[c.tool.Name]; name != "" {
		args[name] = args["action"]
	}
	args["action"], args["project"], args["allow_write"] = c.tool.Name, "other", allowWrite
	return []route{{"project", args}, {"c3_project", args}, route{"project", args}.throughMore()}
}

// guardedUser works in one project, and has registered another like it.
func guardedUser(t *testing.T) (user *sandbox, other string) {
	files := map[string]string{"cart.py": "def total():\n    return 1\n"}
	user, other = newSandbox(t, testkit.Repo(t, files)), testkit.Repo(t, files)
	user.ok("project", "add", other, "--name", "other")
	for _, root := range []string{user.Dir, other} {
		user.ok("--root", root, "memory", "add", "totals are whole")
		user.ok("--root", root, "edit", "cart.py", "--old-string", "total():", "--new-string", "total( ):")
	}
	return user, other
}

// userData is all that a write could change, but for caches and the record of
// what was sent.
func userData(user *sandbox, root string) string {
	var data strings.Builder
	for _, top := range []string{root, filepath.Join(user.Home, ".config")} {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			if entry.Name() == ".git" || entry.Name() == "cache" {
				return filepath.SkipDir
			}
			if content, err := os.ReadFile(path); err == nil && !strings.HasPrefix(entry.Name(), "pith.db") && len(content) > 0 {
				fmt.Fprintf(&data, "%s: %s\n", path, content)
			}
			return nil
		})
	}
	for _, view := range [][]string{{"memory", "export"}, {"edits", "history"}, {"session", "restore"}} {
		shown := user.ok(append([]string{"--root", root, "--json"}, view...)...)
		fmt.Fprintln(&data, view, strings.Count(shown, "GUARDED"), strings.Contains(shown, "totals are whole"))
	}
	return data.String()
}

func wantRefusals(t *testing.T, client *mcpClient, routes []route, refused bool, reason string) {
	t.Helper()
	if !refused {
		routes = routes[:min(len(routes), 1)] // it may run, and must then change nothing
	}
	for _, way := range routes {
		if reply, failed := client.call(way.tool, way.args); refused && (!failed || !strings.Contains(reply, reason)) {
			t.Errorf("%s %v was not refused for %s:\n%s", way.tool, way.args, reason, reply)
		}
	}
}

func TestReadOnlyStopsEveryWriteByEveryRoute(t *testing.T) {
	t.Parallel()
	user, other := guardedUser(t)
	before := userData(user, user.Dir) + userData(user, other)
	client := user.serve("--read-only")
	for _, call := range everyCall(t) {
		refused := call.effect.Has(engine.Writes | engine.Runs)
		wantRefusals(t, client, call.localRoutes(), refused, "--read-only")
		wantRefusals(t, client, call.projectRoutes(true), refused, "--read-only")
	}
	for _, command := range [][]string{
		{"project", "add", "."}, {"project", "add-zoekt", "z", absentService()}, {"model", "pull"}, {"import"}, {"run", "echo GUARDED > made.txt"},
	} {
		if got := user.run(append([]string{"--read-only"}, command...)...); got.Code != 1 || !strings.Contains(got.Stderr, "--read-only") {
			t.Errorf("pith --read-only %v: %+v", command, got)
		}
	}
	if after := userData(user, user.Dir) + userData(user, other); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestOnlyAllowWriteLetsACallWriteInAnotherProject(t *testing.T) {
	t.Parallel()
	user, other := guardedUser(t)
	before := userData(user, other)
	client := user.serve()
	calls := slices.DeleteFunc(everyCall(t), func(call guardedCall) bool { return call.projectRoutes(false) == nil })
	for _, call := range calls {
		wantRefusals(t, client, call.projectRoutes(false), call.effect.Has(engine.Writes), "allow_write=true")
	}
	if after := userData(user, other); after != before {
		t.Fatalf("before:\n%s\nafter:\n%s", before, after)
	}

	// With leave, the same calls do write: so the check above can fail.
	changedBy := map[string]bool{}
	for _, call := range calls {
		if call.effect.Has(engine.Writes) && !changedBy[call.tool.Name] {
			client.call("project", call.projectRoutes(true)[0].args)
			after := userData(user, other)
			changedBy[call.tool.Name], before = after != before, after
		}
	}
	if want := map[string]bool{"edit": true, "edits": true, "memory": true, "shell": true}; !maps.Equal(changedBy, want) {
		t.Errorf("the tools that changed the project: %v", changedBy)
	}
}
