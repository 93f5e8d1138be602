package workspace

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/glob"
	"pith/internal/base/parallel"
	"pith/internal/base/text"
)

// The names whose presence or content changes what a folder holds.
const (
	gitName        = ".git"
	gitIgnoreName  = ".gitignore"
	pithIgnoreName = ".pithignore"
)

// folder is one visible folder, with the rules in force for its children.
type folder struct {
	path      string // "" for the root
	checkout  *checkout
	git       *rules
	pith      *rules
	gitHides  bool // an ignore rule covers it, so only tracked or forced files show
	pithHides bool // .pithignore covers it, so only forced files show
	forced    bool // a rule hides it, and it is read only for forced files
	foreign   bool // it is another worktree of the same repository, and is left out

	entries    []Entry
	subfolders []*folder
}

// checkout is the repository that a folder belongs to.
type checkout struct {
	repository
	foldCase bool
	tracked  trackedPaths
	strip    int    // bytes of a path that name the checkout's top
	prefix   string // from the top down to the root, if it lies above
}

func (c *checkout) tracks(path string, isFolder bool) bool {
	path = c.prefix + path[c.strip:]
	return c.tracked.has(path) || isFolder && c.tracked.hasUnder(path)
}

// prefixOf is what comes before the names in a folder.
func prefixOf(folder string) string {
	if folder == "" {
		return ""
	}
	return folder + "/"
}

// walk is one pass over the whole tree.
type walk struct {
	workspace    *Workspace
	forced       []glob.Pattern
	watcher      *watcher
	dependencies dependencies
}

// run reads one level of folders at a time, each level in parallel.
func (w *walk) run(ctx context.Context) (*folder, error) {
	root := w.rootFolder()
	for level := []*folder{root}; len(level) > 0; {
		if err := parallel.Each(ctx, len(level), func(i int) error { w.read(level[i], true); return nil }); err != nil {
			return nil, err
		}
		var next []*folder
		for _, read := range level {
			next = append(next, read.subfolders...)
		}
		level = next
	}
	return root, nil
}

// rootFolder applies the rules of a repository that lies above the root. A root
// that they ignore altogether was chosen on purpose, and stands alone.
func (w *walk) rootFolder() *folder {
	alone := &folder{path: w.workspace.mount.Prefix, checkout: &checkout{}}
	repo, found := enclosingRepository(w.workspace.dir)
	if !found || repo.top == w.workspace.dir || w.workspace.mount.Dir != "" {
		return alone
	}
	below, _ := Within(repo.top, w.workspace.dir)
	root, dir := &folder{}, repo.top
	w.enter(root, repo, below+"/")
	for below += "/"; below != ""; {
		root.git = root.git.with(w.dependencies.read(filepath.Join(dir, gitIgnoreName)), rules{foldCase: root.checkout.foldCase, prefix: below})
		var name string
		name, below, _ = strings.Cut(below, "/")
		dir = filepath.Join(dir, name)
		root.gitHides = root.gitHides || root.git.ignoresAbove(len(below))
	}
	if root.gitHides && !root.checkout.tracked.hasUnder(strings.TrimSuffix(root.checkout.prefix, "/")) {
		return alone
	}
	return root
}

// ignoresAbove reports whether rules from above the root ignore the folder on
// the way down to it that leaves this many bytes to go.
func (r *rules) ignoresAbove(remaining int) bool {
	for ; r != nil; r = r.weaker {
		alone := rules{lines: r.lines, foldCase: r.foldCase}
		if ignored, matched := alone.verdict(r.prefix[:len(r.prefix)-remaining-1], true); matched {
			return ignored
		}
	}
	return false
}

// enter starts a repository at f. No rule of git's reaches in from outside it.
func (w *walk) enter(f *folder, repo repository, prefix string) {
	settings := w.workspace.ignoreSettings(repo, w.dependencies.read)
	place := rules{foldCase: settings.IgnoreCase, strip: len(prefixOf(f.path)), prefix: prefix}
	f.checkout = &checkout{repo, place.foldCase, w.dependencies.tracked(w.workspace, repo), place.strip, prefix}
	f.git, f.gitHides = nil, false
	for _, file := range []string{settings.ExcludesFile, filepath.Join(repo.Common, "info", "exclude")} {
		f.git = f.git.with(w.dependencies.read(file), place)
	}
}

// read lists one folder. The first time, it also takes in the folder's rules.
func (w *walk) read(f *folder, first bool) {
	f.entries, f.subfolders = nil, nil
	opened, err := w.workspace.openFolder(f.path)
	var children []child
	if err == nil {
		defer opened.close()
		if first && w.watcher != nil {
			w.watcher.add(w.workspace.Abs(f.path), f.path, opened)
		}
		children, err = opened.children()
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			f.entries = []Entry{{Path: prefixOf(f.path), Skip: Unreadable}}
		}
		return
	}
	if first && w.workspace.mount.Dir == "" {
		w.takeRules(f, children)
	}
	if f.foreign {
		return
	}
	slices.SortFunc(children, compareChildren)
	f.entries = make([]Entry, 0, len(children))
	prefix := prefixOf(f.path)
	for _, child := range children {
		if !isPrivateName(child.name) && w.workspace.lists(prefix+child.name) {
			w.admit(f, opened, child, prefix+child.name)
		}
	}
}

// compareChildren orders names as their whole paths will be ordered.
func compareChildren(a, b child) int {
	shared := min(len(a.name), len(b.name))
	if order := strings.Compare(a.name[:shared], b.name[:shared]); order != 0 {
		return order
	}
	next := func(c child) int {
		switch {
		case len(c.name) > shared:
			return int(c.name[shared])
		case c.kind.IsDir():
			return '/'
		default:
			return 0
		}
	}
	return next(a) - next(b)
}

func (w *walk) takeRules(f *folder, children []child) {
	has := func(name string) bool { return slices.Contains(children, child{name, 0}) }
	if has(gitName) || slices.Contains(children, child{gitName, fs.ModeDir}) || slices.Contains(children, child{gitName, fs.ModeSymlink}) {
		dir := w.workspace.Abs(f.path)
		switch repo, found := repositoryAt(dir); {
		case !found:
			// It may be a repository that git is still making.
			w.dependencies.rely(func() bool { _, made := repositoryAt(dir); return !made })
		case repo.Common == f.checkout.Common:
			f.foreign = true
		default:
			w.enter(f, repo, "")
		}
	}
	stack := func(weaker *rules, name string) *rules {
		if !has(name) {
			return weaker
		}
		prefix := prefixOf(f.path)
		content, _ := w.workspace.ReadFile(prefix + name)
		// Git ends no line at a lone CR, so only pith's own file may.
		if name == pithIgnoreName {
			content, _, _ = text.Decode(content)
			content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
		}
		return weaker.with(content, rules{foldCase: f.checkout.foldCase, strip: len(prefix)})
	}
	for _, child := range children {
		for _, name := range git.Installed(f.path, child.name) {
			f.git = f.git.with([]byte("/"+name), rules{strip: len(prefixOf(f.path))})
		}
	}
	f.git, f.pith = stack(f.git, gitIgnoreName), stack(f.pith, pithIgnoreName)
	if f.path == "" && f.checkout.top == "" && f.git != nil {
		// Source packages ship "/*" for a repository that does not come with them.
		f.git.lines = slices.DeleteFunc(f.git.lines, rule.ignoresAll)
	}
}

func (w *walk) admit(f *folder, opened openFolder, found child, path string) {
	isFolder := found.kind.IsDir()
	pithIgnores, pithSpoke := f.pith.verdict(path, isFolder)
	gitIgnores, _ := f.git.verdict(path, isFolder)
	pithHides := f.pithHides || pithIgnores
	gitHides := (f.gitHides || gitIgnores) && !pithSpoke
	hidden := pithHides || gitHides && !f.checkout.tracks(path, isFolder)
	if hidden && !w.isForced(path, isFolder) {
		return
	}
	if isFolder {
		f.subfolders = append(f.subfolders, &folder{path: path, checkout: f.checkout, git: f.git, pith: f.pith, gitHides: gitHides, pithHides: pithHides, forced: f.forced || hidden})
		return
	}
	entry := Entry{Path: path, Named: NamedByAny(w.forced, path), forced: f.forced || hidden}
	switch {
	case found.kind == fs.ModeSymlink:
		entry.Skip = Symlink
	case !found.kind.IsRegular():
		entry.Skip = Special
	case !entry.Named && IsSecret(path):
		entry.Skip = Secret
	default:
		var err error
		if entry.Stamp, entry.linked, err = opened.stamp(found.name); errors.Is(err, fs.ErrNotExist) {
			return
		} else if err != nil {
			entry.Skip = Unreadable
		}
	}
	f.entries = append(f.entries, entry)
}

func (w *walk) isForced(path string, isFolder bool) bool {
	return slices.ContainsFunc(w.forced, func(pattern glob.Pattern) bool {
		return pattern.Match(path) || isFolder && pattern.MayMatchUnder(path)
	})
}

func (f *folder) list() []Entry {
	count := 0
	f.each(func(*Entry) { count++ })
	entries := make([]Entry, 0, count)
	f.each(func(entry *Entry) { entries = append(entries, *entry) })
	return entries
}

// each visits f's entries and those below it, in the order of their paths.
func (f *folder) each(visit func(*Entry)) {
	entries := f.entries
	for _, subfolder := range f.subfolders {
		for prefix := subfolder.path + "/"; len(entries) > 0 && entries[0].Path < prefix; entries = entries[1:] {
			visit(&entries[0])
		}
		subfolder.each(visit)
	}
	for i := range entries {
		visit(&entries[i])
	}
}
