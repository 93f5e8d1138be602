package typecheck

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pith/internal/base/text"
)

// prepareGo needs no trust, as the go command runs none of a module's code to compile it.
func prepareGo(j *job) error {
	var packages []string
	for _, file := range j.files {
		// The go command passes over these folders too, unless they are named.
		if slices.Contains(j.Files, file) || !ignoredByGo.MatchString(j.fromFolder(file)) {
			packages = append(packages, path.Clean(path.Dir(j.fromFolder(file))))
		}
	}
	packages = slices.Compact(slices.Sorted(slices.Values(packages)))
	for i, folder := range packages {
		packages[i] = strings.TrimSuffix("./"+folder, "/.")
	}
	const mostShown, mostNamed = 5, 500
	if j.whole || len(packages) > mostNamed {
		packages = []string{"./..."}
	}
	if j.show("go", append([]string{"go", "vet"}, packages...)...); len(packages) > mostShown {
		j.show("go", "go", "vet", "./...")
	}
	if j.hasAny(j.folder, "go.mod") == "" {
		j.show("go", append([]string{"go", "vet"}, j.Files...)...)
	}
	j.check = func(ctx context.Context, t tree) (findings, error) { return j.compileGo(ctx, t, packages) }
	return j.fromPath("go")
}

var (
	ignoredByGo = regexp.MustCompile(`/(?:testdata|[_.][^/]*)/`)
	goError     = regexp.MustCompile(`(?m)^(\S[^\n]*?\.go):(\d+)(?::(\d+))?: (.*(?:\n\t.*)*)`)
)

// goPackage is what go list says of a package, or of its variant with tests.
type goPackage struct {
	Dir, Export       string
	DepOnly           bool
	GoFiles, CgoFiles []string
	Error             *struct{ Pos, Err string }
}

// compileGo has go list compile packages and their tests. Unlike go vet it gives
// every error, unlike go test it links nothing, and a later go test reuses its work.
func (j *job) compileGo(ctx context.Context, t tree, packages []string) (found findings, err error) {
	var env []string
	if j.Untrusted != nil || j.Offline {
		// A go.mod can name a toolchain to fetch and run, and hosts to fetch from.
		env = []string{"GOTOOLCHAIN=local", "GOPROXY=off", "GONOPROXY=none"}
	}
	if len(packages) == 0 {
		return found, nil
	}
	args := []string{"list", "-e", "-export", "-test", "-deps", "-buildvcs=false", "-json=Dir,Export,DepOnly,GoFiles,CgoFiles,Error"}
	result, err := j.start(ctx, t, env, slices.Concat(args, t.args, packages)...)
	// The compiler stops at ten errors unless it is told otherwise, and then shares no work with go test.
	if err == nil && bytes.Contains(result.Stdout, []byte(": too many errors")) {
		result, err = j.start(ctx, t, env, slices.Concat(args, []string{"-gcflags=-e"}, t.args, packages)...)
	}
	if err != nil {
		return found, err
	}
	compiled, blocked := map[string]bool{}, false
	var unplaced error
	for decoder := json.NewDecoder(bytes.NewReader(result.Stdout)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			return found, noVerdict(result)
		}
		if p.Error != nil {
			problems, err := j.goErrors(t, p)
			found.errors, unplaced = append(found.errors, problems...), cmp.Or(unplaced, err)
			found.stopped = found.stopped || len(problems) > 0 && p.Error.Pos != ""
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			if !p.DepOnly && !filepath.IsAbs(name) {
				compiled[t.pathOf(p.Dir, name)] = true
				blocked = blocked || p.Export == "" && p.Error == nil
			}
		}
	}
	if len(found.errors) == 0 && (unplaced != nil || !result.OK() || blocked) {
		return found, cmp.Or(unplaced, noVerdict(result))
	}
	found.stopped = found.stopped || blocked || unplaced != nil
	found.unread = slices.DeleteFunc(slices.Clone(j.Files), func(file string) bool { return compiled[file] })
	found.whyUnread = "a build constraint or its name leaves it out here"
	return found, nil
}

// goErrors gives an error for a failure that is not the code's, such as a module that is not downloaded.
func (j *job) goErrors(t tree, p goPackage) ([]Error, error) {
	message := p.Error.Err
	switch {
	case strings.Contains(message, "build constraints exclude all Go files") && !p.DepOnly:
		return nil, nil
	case strings.Contains(message, "GOPROXY=off") && !strings.Contains(message, "cannot find module providing"), strings.Contains(message, "dial tcp"):
		return nil, errors.New("lacks a module; run go mod download")
	case p.Error.Pos != "":
		message = p.Error.Pos + ": " + message
	}
	if problems := t.errorsIn(t.abs(j.folder), message, goError); len(problems) > 0 {
		return problems, nil
	}
	// An import cycle, or two package names in a folder, has no line.
	for _, file := range j.Files {
		if filepath.Dir(t.abs(file)) == p.Dir {
			problem := Error{Path: file}
			problem.Line, problem.Column, problem.Message = 1, 1, text.OneLine(message)
			return []Error{problem}, nil
		}
	}
	return nil, fmt.Errorf("gave no verdict: %s", text.Shorten(text.OneLine(message), 240))
}

// goOverlay shows the go command the base commit in place.
func goOverlay(j *job, scratch string) (tree, error) {
	replace := map[string]string{}
	for i, file := range j.Base.Differing {
		replace[j.abs(file)] = ""
		if content, existed := j.Base.Text(file); existed {
			replace[j.abs(file)] = filepath.Join(scratch, fmt.Sprint(i, path.Ext(file)))
			if err := os.WriteFile(replace[j.abs(file)], content, 0o600); err != nil {
				return tree{}, err
			}
		}
	}
	overlay := filepath.Join(scratch, "overlay.json")
	content, _ := json.Marshal(map[string]any{"Replace": replace})
	t := tree{root: j.Root, args: []string{"-overlay", overlay}, aliases: map[string]string{}}
	for file, standIn := range replace {
		t.aliases[standIn] = file
	}
	return t, os.WriteFile(overlay, content, 0o600)
}
