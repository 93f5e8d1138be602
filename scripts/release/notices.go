package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	grammarModule = "github.com/smacker/go-tree-sitter"
	sqliteModule  = "github.com/mattn/go-sqlite3"
	// tokenModule is not linked, but the embedded o200k table is made from it.
	tokenModule = "github.com/tiktoken-go/tokenizer"

	libcLicence = "/usr/share/common-licenses/LGPL-2.1"
	libcNotice  = "This program is statically linked with the GNU C Library, whose source is at https://sourceware.org/glibc/. " +
		"To link it with another version, build it from pith's source.\n\n"
)

// A module is a dependency, with the folders of it that pith uses.
type module struct {
	Path, Version, Dir string
	folders            []string
}

// notices gathers the licences of all that the program holds.
func (r release) notices() ([]byte, error) {
	modules, err := r.modules()
	if err != nil {
		return nil, err
	}
	notices := []byte("pith includes the work of others, under these terms.\n")
	for _, module := range modules {
		licences, err := module.licences()
		if err != nil {
			return nil, err
		}
		vendored, err := module.vendored()
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "\n======== %s %s ========\n%s%s", module.Path, module.Version, licences, vendored)
	}
	if r.system != "linux" {
		return notices, nil
	}
	licence, err := os.ReadFile(libcLicence)
	if err != nil {
		return nil, fmt.Errorf("a Linux program holds glibc, whose licence Debian and Ubuntu have: %w", err)
	}
	return fmt.Appendf(notices, "\n======== GNU C Library ========\n%s", section("LGPL-2.1", libcNotice+string(licence))), nil
}

func (r release) modules() ([]module, error) {
	linked, err := r.output("go", "list", "-deps", "-json=Dir,Module", mainPackage)
	if err != nil {
		return nil, err
	}
	embedded, err := r.output("go", "list", "-json=Dir,Module", tokenModule)
	if err != nil {
		return nil, err
	}
	toolchain, err := r.output("go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(toolchain, "\n")
	// Homebrew keeps Go's licence one folder above its root.
	modules := []module{{Path: "Go", Version: version, Dir: filepath.Dir(root), folders: []string{root}}}
	byPath := map[string]module{}
	for decoder := json.NewDecoder(strings.NewReader(linked + embedded)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module module
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		if pkg.Module.Version != "" {
			pkg.Module.folders = append(byPath[pkg.Module.Path].folders, pkg.Dir)
			byPath[pkg.Module.Path] = pkg.Module
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		modules = append(modules, byPath[path])
	}
	return modules, nil
}

// licences are those in the used folders, and in the folders above them.
func (m module) licences() (string, error) {
	isLicence := regexp.MustCompile(`^(?i:licen[cs]e|copying|notice|patents)(-\w+)?(\.txt|\.md)?$`).MatchString
	paths := map[string]bool{}
	for _, folder := range m.folders {
		for ; len(folder) >= len(m.Dir) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				if !entry.IsDir() && isLicence(entry.Name()) {
					paths[filepath.Join(folder, entry.Name())] = true
				}
			}
		}
	}
	if len(paths) == 0 {
		return "", fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", m.Path, m.Dir)
	}
	var licences strings.Builder
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		name, _ := filepath.Rel(m.Dir, path)
		licences.WriteString(section(filepath.ToSlash(name), string(content)))
	}
	return licences.String(), nil
}

func section(title, body string) string {
	return "\n-- " + title + " --\n\n" + strings.Trim(body, "\r\n") + "\n"
}

// vendored tells of the work that a module copied from other projects.
func (m module) vendored() (string, error) {
	switch m.Path {
	case sqliteModule:
		return m.heading("SQLite", "sqlite3-binding.h")
	case tokenModule:
		return section("o200k_base", "pith's token table is this module's copy of the vocabulary of https://github.com/openai/tiktoken."), nil
	case grammarModule:
		unicode, err := m.heading("ICU", "utf8.h")
		if err != nil {
			return "", err
		}
		grammars, err := m.grammars()
		return unicode + grammars, err
	}
	return "", nil
}

// heading quotes a C file up to the end of its first block comment.
func (m module) heading(title, name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(m.Dir, name))
	heading, _, _ := strings.Cut(string(content), "*/")
	return section(title+", from "+name, heading+"*/"), err
}
