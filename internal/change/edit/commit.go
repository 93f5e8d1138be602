package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/text"
)

// commit records the intent with both versions of each file, writes the files,
// and marks the intent done. Wherever it is cut short, settle can tell by the
// files' hashes how far it got. The caller holds the locks.
func (e *Editor) commit(ctx context.Context, entry changeset.Entry) (id int64, err error) {
	intent, err := e.Journal.Begin(ctx, entry)
	if err != nil {
		return 0, fmt.Errorf("nothing was changed, because the ledger could not keep the old version: %w", err)
	}
	ctx = context.WithoutCancel(ctx)
	if err := e.write(entry.Files); err != nil {
		if backErr := e.rollBack(entry.Files); backErr != nil {
			return 0, fmt.Errorf("%w; some files were written, and the next call will put them back (%w)", err, backErr)
		}
		// If this fails too, recovery finds the files as they were and does it.
		_ = e.Journal.Abandon(ctx, intent)
		return 0, fmt.Errorf("nothing was changed; %w", err)
	}
	if id, err = e.Journal.Finish(ctx, intent); err != nil {
		e.Notify(fmt.Sprintf("the files are written, and will be in the ledger once it can be written to: %v", err))
	}
	return id, nil
}

// rollBack restores those of the files that hold their new version.
func (e *Editor) rollBack(files []changeset.File) error {
	var reversed []changeset.File
	for _, file := range files {
		_ = e.Workspace.Root().Remove(stagedName(file.Path))
		if now, err := e.read(file.Path); err == nil && now.Same(file.After) {
			reversed = append(reversed, changeset.File{Path: file.Path, Before: file.After, After: file.Before})
		}
	}
	err := e.write(reversed)
	e.removeNewFolders(files)
	return err
}

// lockSettled locks paths once no interrupted edit is left on any of them.
func (e *Editor) lockSettled(ctx context.Context, paths []string) (unlock func(), err error) {
	for {
		if unlock, err = e.lock(ctx, paths); err != nil {
			return nil, err
		}
		pending, err := e.Journal.Pending(ctx)
		// An intent on a file whose lock we hold has lost its owner.
		orphan := slices.IndexFunc(pending, func(intent changeset.Intent) bool {
			return slices.ContainsFunc(intent.Entry.Files, func(file changeset.File) bool {
				_, shared := slices.BinarySearch(paths, file.Path)
				return shared
			})
		})
		if err == nil && orphan < 0 {
			return unlock, nil
		}
		unlock()
		if err != nil {
			return nil, err
		}
		if unlock, err = e.lock(ctx, pathsOf(pending[orphan].Entry)); err != nil {
			return nil, err
		}
		if err := e.settle(ctx, pending[orphan].ID, unlock); err != nil {
			return nil, err
		}
	}
}

// Recover waits for the edits that are under way, and settles those whose process
// died. Without mayWrite it only reports those.
func (e *Editor) Recover(ctx context.Context, mayWrite bool) error {
	pending, err := e.Journal.Pending(ctx)
	deadline := time.Now().Add(longestRecoveryWait)
	for _, intent := range pending {
		err = errors.Join(err, e.recoverOne(ctx, intent, mayWrite, deadline))
	}
	return err
}

func (e *Editor) recoverOne(ctx context.Context, intent changeset.Intent, mayWrite bool, deadline time.Time) error {
	paths := pathsOf(intent.Entry)
	for {
		unlock, lockErr := e.lockOrphan(ctx, paths)
		if lockErr == nil && mayWrite {
			return e.settle(ctx, intent.ID, unlock)
		}
		pending, err := e.Journal.Pending(ctx)
		if lockErr == nil {
			unlock()
		}
		switch {
		case !slices.ContainsFunc(pending, func(other changeset.Intent) bool { return other.ID == intent.ID }):
			return err
		case lockErr == nil:
			return fmt.Errorf("%s may be half changed, until a call that may write settles it", text.SomeOf(paths, 3))
		case !errors.Is(lockErr, context.DeadlineExceeded) || time.Now().After(deadline):
			return fmt.Errorf("%s may be half changed: %w", text.SomeOf(paths, 3), lockErr)
		}
	}
}

func pathsOf(entry changeset.Entry) []string {
	var paths []string
	for _, file := range entry.Files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return paths
}

// settle finishes an intent whose files were all written, and takes back any
// other. It never overwrites a file that holds neither version. It is given the
// intent's locks, and releases them.
func (e *Editor) settle(ctx context.Context, id int64, unlock func()) error {
	defer unlock()
	// Its owner may have finished before the locks were taken.
	pending, err := e.Journal.Pending(ctx)
	index := slices.IndexFunc(pending, func(intent changeset.Intent) bool { return intent.ID == id })
	if index < 0 {
		return err
	}
	intent := pending[index]
	intent.Entry.Files = slices.DeleteFunc(intent.Entry.Files, func(file changeset.File) bool { return e.checkRecorded(file.Path) != nil })
	files, names := intent.Entry.Files, text.SomeOf(pathsOf(intent.Entry), 3)
	written, unwritten := e.countWritten(files)
	if unwritten == 0 && len(files) > 0 {
		if written < len(files) {
			intent.Entry.Summary = "(interrupted, and changed by another program since) " + intent.Entry.Summary
		}
		if id, err = e.Journal.Finish(ctx, intent); err == nil {
			e.Notify(fmt.Sprintf("an interrupted edit of %s had been written, and is now entry %d", names, id))
		}
		return err
	}
	if written > 0 {
		err = e.Journal.LoadVersions(ctx, files)
	}
	if err == nil {
		err = e.rollBack(files)
	}
	if err != nil {
		return fmt.Errorf("taking back an interrupted edit of %s: %w", names, err)
	}
	e.Notify(fmt.Sprintf("an interrupted edit of %s had not been completed, and was taken back", names))
	return e.Journal.Abandon(ctx, intent)
}

func (e *Editor) countWritten(files []changeset.File) (written, unwritten int) {
	for _, file := range files {
		_, notStaged := e.Workspace.Root().Lstat(stagedName(file.Path))
		switch now, err := e.read(file.Path); {
		case err == nil && now.Same(file.After):
			written++
		case err == nil && now.Same(file.Before), notStaged == nil:
			unwritten++
		}
	}
	return written, unwritten
}

// checkRecorded refuses a path from the ledger that no longer names a file
// which may be written, as when a folder in it has become a link.
func (e *Editor) checkRecorded(path string) error {
	located, err := e.locate(path, false)
	if err == nil && located != path {
		return fmt.Errorf("%s now leads to %s", path, located)
	}
	return err
}
