package edit

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"pith/internal/base/changeset"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
)

// The limits of one call. Its files are held in memory, and copied to the ledger.
const (
	MaxFiles     = 2000
	MaxFileBytes = 32 << 20
	MaxCallBytes = 256 << 20
)

// Journal is the ledger, as the editor needs it.
type Journal interface {
	Begin(ctx context.Context, entry changeset.Entry) (changeset.Intent, error)
	Finish(ctx context.Context, intent changeset.Intent) (id int64, err error)
	Abandon(ctx context.Context, intent changeset.Intent) error
	Pending(ctx context.Context) ([]changeset.Intent, error)
	LoadVersions(ctx context.Context, files []changeset.File) error
}

// Editor edits the files of one workspace. Every field is needed.
type Editor struct {
	Workspace *workspace.Workspace
	Journal   Journal
	Parser    *syntax.Parser
	// LockDirs are the folders of lock files: the project's, then the user's.
	// The user's is shared by nested roots, and the project's by processes whose
	// environments disagree about where the user's is.
	LockDirs []string
	// Check finds the syntax errors in a text, without running a program.
	Check func(ctx context.Context, path string, text []byte) (checker string, problems []syntax.Error)
	// Hidden reports the files whose text no reply may show.
	Hidden func(path string) bool
	// Notify tells the user how an interrupted edit was settled.
	Notify func(notice string)
}

// Kind is what a step does.
type Kind int

// The kinds of step, with the fields that each uses beside Path.
const (
	Replace   Kind = iota // Old, New, All, and Symbol to look only there
	Create                // New
	Overwrite             // New
	Redefine              // Symbol, New
	Rename                // Names, TextHash
	Move                  // To
	Delete
	InsertBefore // Symbol, New
	InsertAfter  // Symbol, New
)

// Step is one change. It sees what the steps before it did.
type Step struct {
	Kind     Kind
	Path, To string
	Symbol   string
	Old, New string
	All      bool
	// Names are places in the decoded text whose xxh3 is TextHash.
	Names    []Name
	TextHash uint64
	// Label names the step in an error, when a call has several.
	Label string
}

// Name is one place to rename.
type Name struct {
	Offset   int
	Old, New string
}

// Request is one call: one entry in the ledger, and one undo.
type Request struct {
	Steps   []Step
	Summary string
	Tags    []string
	DryRun  bool
}

// ErrStale says that a file changed after it was looked at. Nothing was
// written, so the call can be made again.
var ErrStale = errors.New("was changed by another program meanwhile")

// Apply makes every step of a request, or none.
func (e *Editor) Apply(ctx context.Context, request Request) (*Result, error) {
	steps, paths, err := e.locateSteps(request.Steps)
	if err != nil {
		return nil, err
	}
	entry := changeset.Entry{Origin: "edit", Summary: request.Summary, Tags: request.Tags}
	return e.transact(ctx, paths, entry, request.DryRun, func(d *draft) error {
		for _, step := range steps {
			if err := errors.Join(ctx.Err(), e.applyStep(ctx, d, step), d.checkSize()); err != nil {
				return step.explain(err)
			}
		}
		return nil
	})
}

func (s Step) explain(err error) error {
	if s.Label == "" {
		return err
	}
	return fmt.Errorf("nothing was changed; %s: %w", s.Label, err)
}

func (e *Editor) applyStep(ctx context.Context, d *draft, step Step) error {
	switch {
	case !utf8.ValidString(step.Old) || !utf8.ValidString(step.New):
		return errors.New("the text is not valid UTF-8; give it as UTF-8, and it is stored in the file's own encoding")
	case step.Kind == Create, step.Kind == Overwrite && !d.files[step.Path].exists:
		return d.create(step.Path, step.New)
	case step.Kind == Move:
		return d.move(step.Path, step.To)
	case step.Kind == Delete:
		return d.delete(step.Path)
	}
	return d.rewrite(step, func(doc *document) ([]splice, error) {
		doc.hidden = e.hides(step.Path, d.files[step.Path])
		switch step.Kind {
		case Redefine:
			return e.redefine(ctx, doc, step)
		case InsertBefore, InsertAfter:
			return e.insert(ctx, doc, step)
		case Overwrite:
			whole := span{0, len(doc.text)}
			return []splice{{whole, withEndingsOf(doc.text, whole, step.New)}}, nil
		case Rename:
			return rename(doc, step)
		default:
			return e.replace(ctx, doc, step)
		}
	})
}

// hides also holds for a file that was hidden where it came from.
func (e *Editor) hides(path string, file *draftFile) bool {
	return e.Hidden(path) || file.origin != "" && file.origin != path && e.Hidden(file.origin)
}

// transact locks and reads the files, lets change work on them in memory, and
// writes those that differ.
func (e *Editor) transact(ctx context.Context, paths []string, entry changeset.Entry, dryRun bool, change func(*draft) error) (*Result, error) {
	if !dryRun {
		unlock, err := e.lockSettled(ctx, paths)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	d, err := e.readDraft(paths)
	if err != nil {
		return nil, err
	}
	if err := change(d); err != nil {
		return nil, err
	}
	if entry.Files, err = d.changes(); err != nil {
		return nil, err
	}
	result := &Result{DryRun: dryRun, Undoes: entry.Undoes}
	if result.Files, err = e.describe(ctx, d, entry.Files, dryRun); err != nil {
		return nil, err
	}
	if !dryRun && len(entry.Files) > 0 {
		if result.ID, err = e.commit(ctx, entry); err != nil {
			return nil, err
		}
	}
	return result, nil
}
