// Package changes compares the project with its git history, symbol by symbol.
// It never shows a file that the agent may not read, now or as it was.
package changes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/index"
	"pith/internal/base/notebook"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/text"
)

const (
	maxComparedFiles = 500
	maxComparedBytes = 2 << 20
)

// Query says what to compare.
type Query struct {
	// Path is a file or a folder; "" and "." are the whole project.
	Path string
	// Base, such as "main", compares with the merge base in place of HEAD.
	Base string
	// OrLastCommit gives the path's last commit when it has no change against HEAD.
	OrLastCommit bool
}

// Result is the changed files, by path.
type Result struct {
	// Against says in words what was compared.
	Against string `json:"against"`
	Files   []File `json:"files"`
	// Withheld counts the changed files that are excluded or secret.
	Withheld int `json:"withheld,omitempty"`

	// asked is the query's path.
	asked string
}

// File is one changed file.
type File struct {
	Path   string   `json:"path"`
	Change git.Kind `json:"change"`
	From   string   `json:"from,omitempty"`
	// Note says why there are no symbols.
	Note    string   `json:"note,omitempty"`
	Symbols []Symbol `json:"symbols"`
	// Generated is set for a lock file, and for one that is generated, minified or vendored.
	Generated bool `json:"generated,omitempty"`

	flag, filter string
}

// rank is how soon a file's lines get room in a reply.
type rank int

const (
	code  rank = iota
	other      // settings, data, documents and examples
	test
	generated
)

func (f *File) rank() rank {
	switch role := source.RoleOf(f.Path); {
	case f.Generated:
		return generated
	case role&source.Test != 0:
		return test
	case role&(source.Prose|source.Data|source.Example) != 0:
		return other
	}
	return code
}

func (r *Result) byRank() (files []*File) {
	var ranked [generated + 1][]*File
	for i := range r.Files {
		rank := r.Files[i].rank()
		ranked[rank] = append(ranked[rank], &r.Files[i])
	}
	return slices.Concat(ranked[:]...)
}

// comparison is two states of the project.
type comparison struct {
	files *source.Files
	repo  *git.Repo
	// before is "" for the state before any commit, and after is "" for the work tree.
	before, after string
}

// Compare lists what changed.
func Compare(ctx context.Context, files *source.Files, query Query) (*Result, error) {
	repo, err := git.Open(files.Root())
	if err != nil {
		return nil, fmt.Errorf("nothing to compare with: %w", err)
	}
	c := comparison{files: files, repo: repo}
	against, changed, err := c.uncommitted(ctx, query.Base)
	if err != nil {
		return nil, err
	}
	result, err := c.run(ctx, against, changed, query.Path)
	if err != nil || len(result.Files)+result.Withheld > 0 || !query.OrLastCommit || query.Base != "" || c.before == "" {
		return result, err
	}
	log, err := repo.Log(ctx, git.LogOptions{Path: query.Path, Limit: 1})
	if err != nil {
		return nil, err
	}
	if len(log) == 0 {
		result.Against += "; git has no history of " + cmp.Or(query.Path, "this folder") + ", which it may ignore"
		return result, nil
	}
	if log[0].Shallow {
		result.Against += fmt.Sprintf("; this shallow clone lacks what came before %.8s, and `git fetch --deepen=1` gets it", log[0].ID)
		return result, nil
	}
	return c.commit(ctx, log[0], query.Path)
}

func (c *comparison) uncommitted(ctx context.Context, base string) (against string, changed []git.Change, err error) {
	if base != "" {
		if c.before, err = c.repo.MergeBase(ctx, base); err != nil {
			return "", nil, err
		}
		changed, err = c.repo.Changes(ctx, c.before)
		return fmt.Sprintf("against the merge base with %s (%.8s)", base, c.before), changed, err
	}
	head, err := c.repo.Head(ctx)
	if err != nil {
		return "", nil, err
	}
	changed, err = c.repo.Status(ctx)
	if c.before = head.Commit; c.before == "" {
		return "before the first commit", changed, err
	}
	return fmt.Sprintf("against HEAD (%.8s)", c.before), changed, err
}

func (c comparison) commit(ctx context.Context, commit git.Commit, path string) (*Result, error) {
	c.before, c.after = "", commit.ID
	changed := commit.Changes
	if len(commit.Parents) > 0 {
		// The log of one path shows neither a merge's files nor where a renamed one came from.
		c.before = commit.Parents[0]
		var err error
		if changed, err = c.repo.Between(ctx, c.before, c.after); err != nil {
			return nil, err
		}
	}
	against := fmt.Sprintf("in the last commit (%.8s, %s, %s); nothing is uncommitted", commit.ID, commit.Time.UTC().Format("2006-01-02"), text.Shorten(commit.Subject, 80))
	return c.run(ctx, against, changed, path)
}

func (c comparison) run(ctx context.Context, against string, changed []git.Change, under string) (*Result, error) {
	result := &Result{Against: against, Files: []File{}, asked: under}
	within := func(path string) bool { return under == "" || under == "." || strings.HasPrefix(path+"/", under+"/") }
	for _, change := range changed {
		switch last := len(result.Files) - 1; {
		case !within(change.Path) && (change.From == "" || !within(change.From)):
		case c.files.Readable(change.Path) != nil || change.From != "" && c.files.Readable(change.From) != nil:
			result.Withheld++
		case last >= 0 && result.Files[last].Path == change.Path: // gone from the index, and still on disk
			result.Files[last].Change = git.Modified
		default:
			result.Files = append(result.Files, File{Path: change.Path, Change: change.Kind, From: change.From, Symbols: []Symbol{},
				Generated: source.RoleOf(change.Path)&(source.Generated|source.Vendored) != 0, flag: c.files.Overlays.Flag(change.Path), filter: change.Filter})
		}
	}
	files := result.byRank()
	err := parallel.Each(ctx, len(files), func(i int) error {
		if i >= maxComparedFiles {
			files[i].Note = "not compared; ask for it by file_path"
			return nil
		}
		return c.fill(ctx, files[i])
	})
	result.Files = slices.DeleteFunc(result.Files, func(f File) bool { return f.Change == "" })
	return result, err
}

// fill compares one file. It clears the Change of one that was only touched.
func (c comparison) fill(ctx context.Context, file *File) error {
	var before, after []byte
	var beforeErr, afterErr error
	if file.Change != git.Added && c.before != "" {
		before, beforeErr = c.read(ctx, c.before, cmp.Or(file.From, file.Path))
	}
	if file.Change != git.Deleted {
		after, afterErr = c.read(ctx, c.after, file.Path)
	}
	err := cmp.Or(afterErr, beforeErr)
	if file.filter != "" && (err != nil || !bytes.Equal(before, after)) {
		file.Note = fmt.Sprintf("perhaps only touched: its size is the same, and pith does not run git's filter %s; `git diff` can tell", file.filter)
	}
	if err != nil {
		file.Note = cmp.Or(file.Note, err.Error())
		return ctx.Err()
	}
	if bytes.Equal(before, after) {
		if file.Change == git.Modified {
			file.Change = ""
		}
		return nil
	}
	old, err := c.files.Parse(ctx, cmp.Or(file.From, file.Path), before)
	if err != nil {
		return err
	}
	current, err := c.files.Parse(ctx, file.Path, after)
	if err != nil {
		return err
	}
	latest := current
	if file.Change == git.Deleted {
		latest = old
	}
	file.Generated = file.Generated || index.IsMachineMade(file.Path, latest.Text)
	if file.Symbols, err = compareSymbols(ctx, old, current); len(file.Symbols) == 0 {
		file.Note = "only order, blank lines or line endings"
	}
	return err
}

func (c comparison) read(ctx context.Context, revision, path string) (raw []byte, err error) {
	if revision != "" {
		raw, err = c.repo.Show(ctx, revision, path)
	} else if info, statErr := c.files.Workspace.Root().Lstat(path); statErr == nil && !info.Mode().IsRegular() {
		return nil, errors.New("a link or a folder")
	} else {
		raw, err = c.files.Workspace.ReadFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	decoded, _, isText := text.Decode(raw)
	decoded = notebook.Show(path, decoded)
	switch {
	case !isText:
		return nil, errors.New("binary")
	case c.files.CheckContent(path, raw) != nil:
		return nil, errors.New("it holds secrets")
	case len(decoded) > maxComparedBytes:
		return nil, fmt.Errorf("over %d MiB, not compared", maxComparedBytes>>20)
	}
	return decoded, nil
}

// WasTracked reports whether a path is in the history of HEAD.
func WasTracked(ctx context.Context, root, path string) bool {
	repo, err := git.Open(root)
	if err != nil {
		return false
	}
	log, _ := repo.Log(ctx, git.LogOptions{Path: path, Limit: 1})
	return len(log) > 0
}
