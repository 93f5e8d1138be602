package typecheck

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func prepareCargo(j *job) error {
	j.show("cargo check", "cargo", "check", "--workspace", "--all-targets")
	if j.check = j.runCargo; j.hasAny(j.folder, "Cargo.toml") == "" {
		j.Command = ""
		return errors.New("no Cargo.toml is above the file")
	}
	return cmp.Or(j.needsTrust(), j.fromPath("cargo"))
}

// crate is what cargo metadata says of a member of the workspace.
type crate struct {
	ID           string
	Manifest     string `json:"manifest_path"`
	Dependencies []struct{ Path string }
	Targets      []struct{ Kind []string }
}

// affectedCrates is the members that hold a changed file, and those that depend on them.
func (j *job) affectedCrates(members []crate) []crate {
	affected := map[string]bool{}
	for _, file := range j.Files {
		for folder := range above(file) {
			if j.hasAny(folder, "Cargo.toml") != "" {
				affected[j.abs(folder)] = true
				break
			}
		}
	}
	for count := 0; count != len(affected); {
		count = len(affected)
		for _, member := range members {
			if slices.ContainsFunc(member.Dependencies, func(d struct{ Path string }) bool { return affected[d.Path] }) {
				affected[filepath.Dir(member.Manifest)] = true
			}
		}
	}
	return slices.DeleteFunc(members, func(member crate) bool { return !j.whole && !affected[filepath.Dir(member.Manifest)] })
}

func (j *job) runCargo(ctx context.Context, t tree) (found findings, err error) {
	var env []string
	if j.Offline {
		env = []string{"CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0"}
	}
	result, err := j.start(ctx, t, env, "metadata", "--no-deps", "--format-version", "1")
	if err != nil {
		return found, err
	}
	var metadata struct {
		Packages []crate
		Root     string `json:"workspace_root"`
	}
	if json.Unmarshal(result.Stdout, &metadata) != nil {
		return found, noVerdict(result)
	}
	// Benchmarks often need a nightly compiler, so they are checked only when changed.
	args := []string{"check", "--keep-going", "--message-format=json", "--bins", "--tests", "--examples"}
	if slices.ContainsFunc(j.Files, func(file string) bool { return strings.Contains("/"+file, "/benches/") }) {
		args = append(args, "--benches")
	}
	crates := j.affectedCrates(metadata.Packages)
	if len(crates) == 0 {
		return findings{unread: j.Files, whyUnread: "it is in no member of the workspace"}, nil
	}
	for _, member := range crates {
		args = append(args, "--package", member.ID)
		for _, target := range member.Targets {
			if kind := target.Kind[0]; (strings.HasSuffix(kind, "lib") || kind == "proc-macro") && !slices.Contains(args, "--lib") {
				args = append(args, "--lib")
			}
		}
	}
	if result, err = j.start(ctx, t, env, args...); err != nil {
		return found, err
	}
	found = readCargo(t, metadata.Root, result.Stdout)
	if found.stopped = !result.OK(); found.stopped && len(found.errors) == 0 {
		return found, noVerdict(result)
	}
	found.unread = slices.DeleteFunc(slices.Clone(j.Files), func(file string) bool { return found.stopped || found.read[file] })
	found.whyUnread = "no target includes it with the default features"
	return found, nil
}

// rustSpan is a place in a message of rustc's. One inside a macro leads on to the macro's use.
type rustSpan struct {
	File      string `json:"file_name"`
	Line      int    `json:"line_start"`
	Column    int    `json:"column_start"`
	IsPrimary bool   `json:"is_primary"`
	Label     string
	Expansion *struct{ Span rustSpan }
}

func readCargo(t tree, workspaceRoot string, output []byte) findings {
	found := findings{read: map[string]bool{}}
	for line := range bytes.Lines(output) {
		var event struct {
			Manifest  string `json:"manifest_path"`
			Filenames []string
			Message   struct {
				Level, Message string
				Spans          []rustSpan
			}
		}
		if json.Unmarshal(line, &event) != nil {
			continue // a macro may print what it likes
		}
		if strings.HasPrefix(event.Manifest, t.root) {
			for _, artifact := range event.Filenames {
				for _, file := range sourcesOf(artifact) {
					found.read[t.pathOf(workspaceRoot, file)] = true
				}
			}
		}
		at := slices.IndexFunc(event.Message.Spans, func(span rustSpan) bool { return span.IsPrimary })
		if event.Message.Level != "error" || at < 0 {
			continue
		}
		span, problem := event.Message.Spans[at], Error{}
		problem.Message = strings.TrimSuffix(event.Message.Message+": "+span.Label, ": ")
		for span.Expansion != nil && filepath.IsAbs(t.pathOf(workspaceRoot, span.File)) {
			span = span.Expansion.Span
		}
		problem.Path, problem.Line, problem.Column = t.pathOf(workspaceRoot, span.File), span.Line, span.Column
		found.errors = append(found.errors, problem)
	}
	return found
}

// sourcesOf reads the list that rustc leaves beside an artifact, with a line "FILE:" for each source.
func sourcesOf(artifact string) (files []string) {
	folder, name := filepath.Split(artifact)
	pattern := strings.TrimPrefix(strings.TrimSuffix(name, filepath.Ext(name)), "lib") + ".d"
	if strings.HasPrefix(name, "build-script-") {
		pattern = "*.d"
	}
	lists, _ := globIn(folder, pattern)
	for _, list := range lists {
		content, _ := os.ReadFile(filepath.Join(folder, list))
		for line := range strings.Lines(string(content)) {
			if file, isSource := strings.CutSuffix(strings.TrimSpace(line), ":"); isSource {
				files = append(files, strings.ReplaceAll(file, `\ `, " "))
			}
		}
	}
	return files
}
