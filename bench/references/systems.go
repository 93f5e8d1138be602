package references

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pith/bench/fetch"
	"pith/bench/rig"
	"pith/internal/client/lsp"
)

// rustCorpus is the library of a crate, given as name@version, with its default features and its unit tests.
// rust-analyzer must be on PATH, and find the standard library's source.
func rustCorpus(r *rig.Rig, release string) corpus {
	name, version, _ := strings.Cut(release, "@")
	root := r.Copy(fetch.Release("crates", name, version), name)
	var manifest map[string]any
	rig.Must(toml.Unmarshal(rig.Get(os.ReadFile(filepath.Join(root, "Cargo.toml"))), &manifest))
	for _, table := range []string{"dev-dependencies", "test", "bench", "example"} {
		delete(manifest, table)
	}
	rig.Must(os.WriteFile(filepath.Join(root, "Cargo.toml"), rig.Get(toml.Marshal(manifest)), 0o644))
	for _, folder := range []string{"tests", "benches", "examples"} {
		rig.Must(os.RemoveAll(filepath.Join(root, folder)))
	}
	c := corpus{name: release, judge: "rust-analyzer", root: root, judged: filesMatching(root, `^src/.*\.rs$`)}
	c.references = byServer(knownServer(c.judge), root)
	c.tag(r, `\.rs$`, "--language-force=Rust")
	return c
}

// cppCorpus is the library in one of Debian's source packages. Its files are compiled as one, so that clangd reads each header once.
func cppCorpus(r *rig.Rig, release string) corpus {
	root := r.Copy(fetch.DebianSource(release), release)
	c := corpus{name: release, judge: "clangd", root: root, judged: map[string]bool{}}
	var whole strings.Builder
	left := regexp.MustCompile(`(?i)test|bench|example|windows|^(third_party|contrib|issues|docs?)/|util/(api|parse|read|sandbox)\.|leveldbutil`)
	for _, file := range slices.Sorted(maps.Keys(filesMatching(root, `\.(cc|cpp)$`))) {
		if !left.MatchString(file) {
			fmt.Fprintf(&whole, "#include %q\n", file)
		}
	}
	unit := filepath.Join(root, "whole.cxx")
	rig.Must(os.WriteFile(unit, []byte(whole.String()), 0o644))
	flags := []string{"-std=c++17", "-w", "-I" + root, "-I" + filepath.Join(root, "include"), "-I" + filepath.Join(root, "src"), "-DLEVELDB_PLATFORM_POSIX", unit}
	commands := []map[string]any{{"directory": root, "file": unit, "arguments": append([]string{"clang++", "-ferror-limit=0"}, flags...)}}
	rig.Must(os.WriteFile(filepath.Join(root, "compile_commands.json"), rig.Get(json.Marshal(commands)), 0o644))
	for file := range strings.FieldsSeq(rig.Run(r.Command(root, "g++", append([]string{"-MM"}, flags...)...)).Output) {
		if inside, found := strings.CutPrefix(file, root+"/"); found && file != unit {
			c.judged[filepath.Clean(inside)] = true
		}
	}
	c.references = byServer(knownServer(c.judge), root)
	c.tag(r, `\.h(pp)?$`, "--language-force=C++", "--kinds-C++=+p")
	return c
}

func knownServer(name string) lsp.Server {
	servers := lsp.KnownServers()
	return servers[slices.IndexFunc(servers, func(server lsp.Server) bool { return server.Name == name })]
}

func filesMatching(root, pattern string) map[string]bool {
	files, wanted := map[string]bool{}, regexp.MustCompile(pattern)
	rig.Must(fs.WalkDir(os.DirFS(root), ".", func(file string, _ fs.DirEntry, err error) error {
		if wanted.MatchString(file) {
			files[file] = true
		}
		return err
	}))
	return files
}

// tag takes the symbols of some judged files from Universal Ctags, without constructors, operators and locals.
func (c *corpus) tag(r *rig.Rig, pattern string, flags ...string) {
	groups := map[string]string{
		"function": "function", "prototype": "function", "method": "method", "struct": "type", "class": "type", "enum": "type", "interface": "type",
		"typedef": "type", "field": "value", "member": "value", "variable": "value", "enumerator": "value",
	}
	flags = append(flags, "--output-format=json", "--fields=+nK", "--sort=no", "-f", "-")
	for _, file := range slices.Sorted(maps.Keys(c.judged)) {
		if !regexp.MustCompile(pattern).MatchString(file) {
			continue
		}
		lines := strings.Split(string(rig.Get(os.ReadFile(filepath.Join(c.root, file)))), "\n")
		for line := range strings.Lines(rig.Run(r.Command(c.root, "ctags", append(flags, file)...)).Output) {
			var tag struct {
				Name, Kind, Scope, ScopeKind string
				Line                         int
			}
			rig.Must(json.Unmarshal([]byte(line), &tag))
			owner, group := strings.ReplaceAll(tag.Scope, "::", "."), groups[tag.Kind]
			if group == "function" && (tag.ScopeKind == "class" || tag.ScopeKind == "struct") {
				group = "method"
			}
			at := regexp.MustCompile(`\b` + regexp.QuoteMeta(tag.Name) + `\b`).FindStringIndex(lines[tag.Line-1])
			isSpecial := strings.HasPrefix(tag.Name, "operator") || strings.HasPrefix(tag.Name, "~") || strings.HasSuffix("."+owner, "."+tag.Name)
			if group != "" && at != nil && !isSpecial && tag.ScopeKind != "function" && tag.ScopeKind != "method" && !strings.Contains(owner, "__anon") {
				c.symbols = append(c.symbols, symbol{file, owner, tag.Name, group, tag.Line, at[0]})
			}
		}
	}
}
