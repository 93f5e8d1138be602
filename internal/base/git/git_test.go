package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pith/internal/testkit"
)

func open(t *testing.T, root string) *Repo {
	t.Helper()
	for _, variable := range testkit.GitEnv {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	repo, err := Open(root)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func expect[T any](t *testing.T, what string, got T, err error, want T) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, %v; want %+v", what, got, err, want)
	}
}

func TestSubfolderSeesOnlyItsOwnFiles(t *testing.T) {
	top := testkit.Repo(t, map[string]string{"out.txt": "o", "app/a b.txt": "a", "app/old.txt": "same text", "app/gone.txt": "g"})
	testkit.Git(t, top, "mv", "app/old.txt", "app/new.txt")
	testkit.Git(t, top, "rm", "-q", "app/gone.txt")
	for _, name := range []string{"out.txt", "app/a b.txt", "app/sub/é.txt"} {
		testkit.Write(t, top, name, "changed")
	}
	repo := open(t, filepath.Join(top, "app"))
	status, err := repo.Status(t.Context())
	expect(t, "Status", status, err, []Change{
		{Path: "a b.txt", Kind: Modified},
		{Path: "gone.txt", Kind: Deleted},
		{Path: "new.txt", Kind: Renamed, From: "old.txt"},
		{Path: "sub/é.txt", Kind: Added, Untracked: true},
	})
	want := []Change{
		{Path: "a b.txt", Kind: Modified},
		{Path: "gone.txt", Kind: Deleted},
		{Path: "new.txt", Kind: Renamed, From: "old.txt"},
		{Path: "sub/é.txt", Kind: Added, Untracked: true},
	}
	changes, err := repo.Changes(t.Context(), "HEAD")
	expect(t, "Changes", changes, err, want)
	want[3].Untracked = false
	content, err := repo.Show(t.Context(), "HEAD", "a b.txt")
	expect(t, "Show", string(content), err, "a")
	for _, path := range []string{"new.txt", "never.txt"} {
		if _, err := repo.Show(t.Context(), "HEAD", path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Show(%s): %v", path, err)
		}
	}
	if _, err := repo.Show(t.Context(), "HEAD", "../out.txt"); err == nil {
		t.Error("Show left the root")
	}
	testkit.Git(t, top, "add", "-A")
	testkit.Git(t, top, "commit", "-qm", "Second")
	log, err := repo.Log(t.Context(), LogOptions{Renames: true})
	if err != nil || len(log) != 2 {
		t.Fatalf("Log = %+v, %v", log, err)
	}
	expect(t, "commit", log[0], nil, Commit{ID: log[0].ID, Parents: []string{log[1].ID}, Time: log[0].Time, Subject: "Second", Changes: want})
}

func TestHeadAndMergeBase(t *testing.T) {
	root := testkit.Repo(t, map[string]string{"a": "a"})
	first := strings.TrimSpace(testkit.Git(t, root, "rev-parse", "HEAD"))
	linked := filepath.Join(t.TempDir(), "linked")
	testkit.Git(t, root, "worktree", "add", "-q", "-b", "topic/x", linked)
	testkit.Git(t, root, "commit", "-q", "--allow-empty", "-m", "Ahead")
	repo := open(t, linked)
	for _, step := range []struct {
		command []string
		want    Head
	}{
		{[]string{"status"}, Head{first, "topic/x"}},
		{[]string{"pack-refs", "--all"}, Head{first, "topic/x"}},
		{[]string{"checkout", "-q", "--detach"}, Head{first, ""}},
	} {
		testkit.Git(t, linked, step.command...)
		head, err := repo.Head(t.Context())
		expect(t, "Head after "+step.command[0], head, err, step.want)
	}
	base, err := repo.MergeBase(t.Context(), "main")
	expect(t, "MergeBase", base, err, first)
	for revision, want := range map[string]string{"--output=x": "not a revision", "nope": "knows no branch"} {
		if _, err := repo.MergeBase(t.Context(), revision); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("MergeBase(%s): %v", revision, err)
		}
	}
}

func TestMissingHistoryHasTypedErrors(t *testing.T) {
	root := testkit.Tree(t, nil)
	if _, err := Open(root); !errors.Is(err, ErrNoRepository) {
		t.Errorf("Open: %v", err)
	}
	testkit.Git(t, root, "init", "-q", "-b", "main")
	repo := open(t, root)
	head, err := repo.Head(t.Context())
	expect(t, "Head", head, err, Head{Branch: "main"})
	if _, err := repo.Log(t.Context(), LogOptions{}); !errors.Is(err, ErrNoCommits) {
		t.Errorf("Log: %v", err)
	}
	t.Setenv("PATH", "")
	if _, err := repo.Status(t.Context()); !errors.Is(err, ErrNoGit) {
		t.Errorf("Status: %v", err)
	}
}

func TestRepositoryConfigStartsNoProgram(t *testing.T) {
	testkit.Need(t, "sh")
	root := testkit.Repo(t, map[string]string{".gitattributes": "*.txt filter=a=b diff=d\n*.md filter=p\n", "a.txt": "one", "b.md": "one"})
	scratch := t.TempDir()
	program, marker := filepath.ToSlash(filepath.Join(scratch, "post-index-change")), filepath.Join(scratch, "ran")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\" >> '"+marker+"'\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	inner := filepath.Join(root, "inner")
	testkit.Git(t, root, "clone", "-q", ".", inner)
	testkit.Git(t, root, "-c", "advice.addEmbeddedRepo=false", "add", "inner")
	testkit.Git(t, root, "commit", "-qm", "Embed")
	testkit.Write(t, inner, ".gitattributes", "*.txt filter=inner\n")
	testkit.Git(t, inner, "config", "filter.inner.clean", program)
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.a=b.clean", "filter.p.process", "diff.d.textconv", "diff.d.command", "diff.external", "gpg.program", "remote.origin.uploadpack"} {
		testkit.Git(t, root, "config", key, program)
	}
	for _, key := range []string{"filter.a=b.required", "log.showSignature", "remote.origin.promisor"} {
		testkit.Git(t, root, "config", key, "true")
	}
	testkit.Git(t, root, "config", "core.hooksPath", scratch)
	testkit.Git(t, root, "config", "remote.origin.url", inner)
	for _, name := range []string{"a.txt", "b.md", "inner/a.txt"} {
		testkit.Write(t, root, name, "two")
	}
	index, _ := os.ReadFile(filepath.Join(root, ".git", "index"))

	repo := open(t, root)
	status, err := repo.Status(t.Context())
	expect(t, "Status", status, err, []Change{{Path: "a.txt", Kind: Modified}, {Path: "b.md", Kind: Modified, Filter: "p"}})
	for _, command := range [][]string{{"diff", "HEAD"}, {"log", "-p"}, {"show"}, {"blame", "a.txt"}, {"ls-files", "-m"}} {
		if _, err := repo.Run(t.Context(), command[0], command[1:]...); err != nil {
			t.Errorf("%v: %v", command, err)
		}
	}
	if _, err := repo.Show(t.Context(), strings.Repeat("1", 40), "a.txt"); err == nil {
		t.Error("Show found an object that does not exist")
	}
	if calls, err := os.ReadFile(marker); err == nil {
		t.Fatalf("git started the repository's program: %q", calls)
	}
	after, err := os.ReadFile(filepath.Join(root, ".git", "index"))
	expect(t, "index", after, err, index)

	testkit.Git(t, root, "ls-files")
	if _, err := os.Stat(marker); err != nil {
		t.Error("plain git did not start the program either, so this test shows nothing")
	}
}

// The wrapper drops what git before 2.31 does not know.
func TestAnOldGitStartsNoProgramEither(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the wrapper is a shell script")
	}
	root, scratch := testkit.Repo(t, map[string]string{".gitattributes": "* filter=p\n", "a": "one"}), t.TempDir()
	marker := filepath.Join(scratch, "ran")
	testkit.Write(t, root, "a", "two")
	testkit.Git(t, root, "config", "filter.p.clean", "touch "+marker)
	testkit.Git(t, root, "config", "core.fsmonitor", "touch "+marker)
	if err := os.WriteFile(filepath.Join(scratch, "git"), []byte("#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec "+testkit.Need(t, "git")+" \"$@\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", scratch+":"+os.Getenv("PATH"))
	repo := open(t, root)
	status, err := repo.Status(t.Context())
	expect(t, "Status", status, err, []Change{{Path: "a", Kind: Modified, Filter: "p"}})
	testkit.Git(t, root, "config", "filter.a=b.clean", "touch "+marker)
	if _, err := repo.Status(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade git") {
		t.Errorf("with a filter that -c cannot name: %v", err)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("git started the repository's program")
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("R  new\x00old\x00?? x\x00")
	f.Add("\x00\x01id\n\nname\n1\nsubject\x00\nR100\x00a\x00b\x00")
	f.Fuzz(func(t *testing.T, output string) {
		parseStatus(fields([]byte(output)), "a/")
		parseLog(output)
	})
}
