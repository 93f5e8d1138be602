package verify

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/git"
	"pith/internal/base/linediff"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/change/typecheck"
	"pith/internal/change/validate"
	"pith/internal/find/changes"
)

func (c *check) checkTypes(ctx context.Context) (err error) {
	request := c.Programs
	request.Timeout, request.Base = c.Timeout, c.baseCommit(ctx)
	request.Dependents = func(files []string) ([]string, error) { return c.dependents(ctx, files) }
	request.Blame = c.blamer(request.Base)
	for _, file := range c.changed {
		if request.Changed = append(request.Changed, file.Path); file.From != "" {
			request.Changed = append(request.Changed, file.From)
		}
	}
	if c.Checkers, err = typecheck.Check(ctx, request); err != nil {
		return err
	}
	for i := range c.Checkers {
		c.attach(&c.Checkers[i])
	}
	return nil
}

// attach puts a run's findings in the verdicts of its files, and takes from it
// what a syntax error has said already or the agent may not see.
func (c *check) attach(run *typecheck.Run) {
	for i := range c.Result.Files {
		verdict := &c.Result.Files[i]
		if !slices.Contains(run.Files, verdict.Path) {
			continue
		}
		inFile := func(problem typecheck.Error) bool { return problem.Path == verdict.Path }
		isUnread := !run.Ran || slices.Contains(run.Unread, verdict.Path)
		// The check of a C file's syntax lacks the build's flags, which this compiler had.
		if run.Checker == typecheck.CompilerName && !isUnread {
			*verdict = validate.Verdict{Path: verdict.Path, Status: validate.Pass, Checker: "the build's compiler"}
		}
		if verdict.Status == validate.Fail {
			run.Errors = slices.DeleteFunc(run.Errors, inFile)
			continue
		}
		if verdict.TypeChecker = run.Checker; isUnread || len(run.Unread) == 0 {
			verdict.TypesUnchecked = run.Gap
		}
		for _, problem := range slices.Concat(run.Errors, run.Older) {
			if inFile(problem) {
				verdict.TypeErrors = append(verdict.TypeErrors, problem.Error)
			}
		}
	}
	for _, problems := range [][]typecheck.Error{run.Errors, run.Older} {
		for i := range problems {
			if problems[i].Message = secret.Mask(problems[i].Message); c.isHidden(problems[i].Path) {
				problems[i] = typecheck.Error{}
			}
		}
	}
	for _, problem := range run.Errors[:min(len(run.Errors), mostQuoted)] {
		c.quoted = append(c.quoted, c.excerpt(problem.Path, problem.Line, 0))
	}
	c.quoted = append(c.quoted, make([]string, max(len(run.Errors)-mostQuoted, 0))...)
}

// mostQuoted is how many of a checker's errors come with their line of source.
const mostQuoted = 10

func (c *check) isHidden(file string) bool {
	_, err := c.Verifier.Files.Workspace.Stat(file)
	return err == nil && c.Verifier.Files.Readable(file) != nil
}

// baseCommit is nil where the earlier state cannot be had in full.
func (c *check) baseCommit(ctx context.Context) *typecheck.Base {
	repo, err := git.Open(c.Verifier.Files.Root())
	if err != nil || c.Against == "" {
		return nil
	}
	base := &typecheck.Base{MovedFrom: map[string]string{}}
	if c.Base != "" {
		base.Commit, _ = repo.MergeBase(ctx, c.Base)
	} else if head, err := repo.Head(ctx); err == nil {
		base.Commit = head.Commit
	}
	if base.Commit == "" {
		return nil
	}
	for _, file := range c.all {
		if base.Differing = append(base.Differing, file.Path); file.From != "" {
			base.Differing, base.MovedFrom[file.Path] = append(base.Differing, file.From), file.From
		}
	}
	// An excluded file's change can cause an error as well as any other.
	if c.withheld > 0 {
		differing, err := repo.Changes(ctx, base.Commit)
		if err != nil {
			return nil
		}
		for _, file := range differing {
			base.Differing = append(base.Differing, file.Path, cmp.Or(file.From, file.Path))
		}
	}
	base.Differing = slices.Compact(slices.Sorted(slices.Values(base.Differing)))
	var texts sync.Map
	base.Text = func(file string) ([]byte, bool) {
		show, _ := texts.LoadOrStore(file, sync.OnceValues(func() ([]byte, error) { return repo.Show(ctx, base.Commit, file) }))
		content, err := show.(func() ([]byte, error))()
		return content, err == nil
	}
	base.Paths = func() ([]string, error) {
		view, err := c.View(ctx)
		if err != nil {
			return nil, err
		}
		return view.Index.Paths(), nil
	}
	return base
}

// dependents follows imports backwards, through excluded files too.
func (c *check) dependents(ctx context.Context, files []string) ([]string, error) {
	queue := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		// Nothing outside a Go function can depend on its body.
		at := slices.IndexFunc(c.changed, func(changed changes.File) bool { return changed.Path == file })
		return strings.HasSuffix(file, "_test.go") || path.Ext(file) == ".go" && at >= 0 && changesOnlyBodies(c.changed[at])
	})
	if len(queue) == 0 {
		return nil, nil
	}
	view, err := c.View(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(view.Index.Paths(), view.Overlays.Hidden) {
		view = source.NewView(source.NewFiles(view.Workspace, view.Parser, source.Overlays{}), view.Index)
	}
	graph, err := c.Imports.Graph(ctx, view)
	if err != nil {
		return nil, err
	}
	found, followed := map[string]bool{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, node := range []string{queue[0], path.Dir(queue[0])} {
			if followed[node] {
				continue
			}
			followed[node] = true
			for _, importer := range graph.Importers[node] {
				if found[importer] = true; !strings.HasSuffix(importer, "_test.go") {
					queue = append(queue, importer)
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

var (
	// inferred matches a signature that was cut, or whose type follows from the body.
	inferred = regexp.MustCompile(`…|\b(?:impl|async|auto|const fn|constexpr)\b`)
	// attribute matches a changed line that stands above a function's name.
	attribute = regexp.MustCompile(`(?m)^[-+]\s*(?:#\[|@|\[|//go:)`)
)

// changesOnlyBodies reports a change that other code cannot see, in a language whose signatures are written out.
func changesOnlyBodies(file changes.File) bool {
	return file.Change == git.Modified && len(file.Symbols) > 0 && !slices.ContainsFunc(file.Symbols, func(symbol changes.Symbol) bool {
		return symbol.Change != git.Modified || !decl.IsCallable(symbol.Kind) || symbol.OldSignature != "" ||
			inferred.MatchString(symbol.Signature) || attribute.MatchString(symbol.Diff)
	})
}

// blamer puts down to the change an error on a changed line, or anywhere in a
// file that was named. It clears one only if the change stays within other functions' bodies.
func (c *check) blamer(base *typecheck.Base) func(typecheck.Error) typecheck.Blame {
	onlyBodies := c.withheld == 0 && base != nil && !slices.ContainsFunc(c.all, func(file changes.File) bool {
		return source.RoleOf(file.Path)&source.Prose == 0 && !changesOnlyBodies(file)
	})
	type changedFile struct {
		changes.File
		hunks func() []linediff.Hunk
	}
	files := map[string]changedFile{}
	for _, file := range c.all {
		files[file.Path] = changedFile{file, sync.OnceValue(func() []linediff.Hunk {
			var before []byte
			if base != nil {
				before, _ = base.Text(cmp.Or(file.From, file.Path))
			}
			after, _ := c.Verifier.Files.Bytes(file.Path)
			return linediff.Compare(plainLines(before), plainLines(after))
		})}
	}
	whole := map[string]bool{}
	for _, verdict := range c.Result.Files {
		whole[verdict.Path] = c.named || verdict.Status == validate.Fail
	}
	return func(problem typecheck.Error) typecheck.Blame {
		file, isChanged := files[problem.Path]
		switch line := problem.Line; {
		case whole[problem.Path], isChanged && slices.ContainsFunc(file.hunks(), func(h linediff.Hunk) bool { return h.NewStart < line && line <= h.NewEnd }):
			return typecheck.Touched
		case onlyBodies && !slices.ContainsFunc(file.Symbols, func(symbol changes.Symbol) bool { return symbol.Start <= line && line <= symbol.End }):
			return typecheck.Untouched
		}
		return typecheck.Unsure
	}
}

// plainLines makes a checkout with CRLF compare equal to the commit's LF.
func plainLines(raw []byte) []string {
	decoded, _, _ := text.Decode(raw)
	return linediff.Split(strings.ReplaceAll(string(decoded), "\r\n", "\n"))
}
