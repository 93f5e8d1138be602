package root

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pith/internal/base/jsonfile"
	"pith/internal/base/safefile"
	"pith/internal/base/statedir"
	"pith/internal/base/store"
	"pith/internal/base/workspace"
	"pith/internal/keep/overlay"
)

// A root's data can lie in a folder other than the one in use: an earlier release
// kept it in .pith/, and a pith that cannot write git's folder keeps it elsewhere.
// So whenever such a folder has changed, what is new in it is copied here. Nothing
// is deleted there, and each step can be done twice, so a kill loses nothing.

const (
	takenFile     = "taken.json"
	overlaysFile  = "overlays.json"
	bitbucketFile = "bitbucket.json"
	takeOverWait  = time.Minute
)

// takenLog is what has been taken, by the other folder's path from the root.
type takenLog struct {
	Version int              `json:"version"`
	Folders map[string]taken `json:"folders"`
}

// taken keeps what was removed here from being taken a second time.
type taken struct {
	Stamp     string   `json:"stamp"`
	Overlays  string   `json:"overlays,omitempty"`
	Snapshots []string `json:"snapshots,omitempty"`
}

// stampOf is empty for a folder with no user data.
func stampOf(dir string) (stamp string) {
	if _, err := os.Lstat(dir); err != nil {
		return ""
	}
	for _, name := range []string{store.FileName, store.FileName + "-wal", overlaysFile, bitbucketFile, "tree"} {
		// A reader leaves an empty log.
		if file := workspace.StampOf(filepath.Join(dir, name)); file.Size > 0 || file.ModTime != 0 && name != store.FileName+"-wal" {
			stamp += fmt.Sprintf("%s %d %d;", name, file.Size, file.ModTime)
		}
	}
	return stamp
}

// takeOver copies what is new in the root's other state folders. It returns a
// folder that it failed on, with the cause.
func (s *State) takeOver() (failed statedir.Other, err error) {
	for _, other := range s.place.Others {
		stamp := stampOf(other.Dir)
		if stamp == "" || stamp == s.seen[other.Dir] {
			continue
		}
		if otherErr := s.takeFrom(other, stamp); otherErr != nil {
			failed, err = other, otherErr
		}
		s.seen[other.Dir] = stamp
	}
	return failed, err
}

func (s *State) reportUntaken(other statedir.Other, err error) {
	if err != nil {
		s.notice(fmt.Sprintf("some of what is stored in %s is not used, since it could not be copied to %s: %v", s.shown(other.Dir), s.shown(s.StateDir), err))
	}
}

func (s *State) shown(dir string) string {
	if rel, inside := workspace.Within(s.Root, dir); inside {
		return rel + "/"
	}
	return dir
}

func (s *State) takeFrom(other statedir.Other, stamp string) error {
	logPath, name := filepath.Join(s.StateDir, takenFile), s.shown(other.Dir)
	log := takenLog{1, map[string]taken{}}
	if err := jsonfile.Read(logPath, 1, &log); err != nil || log.Folders[name].Stamp == stamp {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), takeOverWait)
	defer cancel()
	unlock, err := safefile.Lock(ctx, logPath+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if err := jsonfile.Read(logPath, 1, &log); err != nil {
		return err
	}
	record, known := log.Folders[name]
	if other.Writable {
		defer awaitEdits(ctx, other.Dir)()
	}
	took, err := s.Store.TakeOver(context.WithoutCancel(ctx), other.Dir, s.facts, other.Writable)
	if err != nil && !s.Store.Exists() {
		return err
	}
	if took && !known && other.Writable {
		s.notice(fmt.Sprintf("memory, overlays and history are now kept in %s; %s holds an old copy, and can be deleted once no older pith is running", s.shown(s.StateDir), name))
		_ = os.Rename(filepath.Join(other.Dir, "cache"), s.CacheDir) // it spares indexing again
	}
	err = errors.Join(err, s.takeOverlays(ctx, other.Dir, &record), s.takeSnapshots(other.Dir, &record), s.takeIfNewer(other.Dir, bitbucketFile))
	if err == nil {
		record.Stamp = stamp
	}
	folders := map[string]taken{}
	maps.Copy(folders, log.Folders)
	folders[name] = record
	return errors.Join(err, jsonfile.Write(logPath, takenLog{1, folders}))
}

// awaitEdits lets the edits that use another folder end, and holds off new ones.
// One that was half done would be taken here for the remains of a crash.
func awaitEdits(ctx context.Context, dir string) (release func()) {
	entries, _ := os.ReadDir(filepath.Join(dir, "cache", "locks"))
	var unlocks []func()
	for _, entry := range entries {
		if unlock, err := safefile.Lock(ctx, filepath.Join(dir, "cache", "locks", entry.Name())); err == nil {
			unlocks = append(unlocks, unlock)
		}
	}
	return func() {
		for _, unlock := range unlocks {
			unlock()
		}
	}
}

func (s *State) takeOverlays(ctx context.Context, dir string, record *taken) error {
	raw, err := os.ReadFile(filepath.Join(dir, overlaysFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && string(raw) == record.Overlays {
		return nil
	}
	if err == nil {
		err = overlay.NewStore(s.StateDir, s.CacheDir, time.Now).TakeOver(ctx, []byte(record.Overlays), raw)
	}
	if err == nil {
		record.Overlays = string(raw)
	}
	return err
}

// takeSnapshots copies the baselines that are not here yet, with their revisions.
func (s *State) takeSnapshots(dir string, record *taken) error {
	other := os.DirFS(dir)
	names, _ := fs.Glob(other, "tree/*/*/snapshots")
	for _, name := range names {
		name = filepath.Dir(filepath.FromSlash(name))
		if slices.Contains(record.Snapshots, filepath.ToSlash(name)) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(s.StateDir, name)); err != nil {
			if err := safefile.CopyFolder(filepath.Join(dir, name), filepath.Join(s.StateDir, name)); err != nil {
				return err
			}
		}
		record.Snapshots = append(record.Snapshots, filepath.ToSlash(name))
	}
	return nil
}

func (s *State) takeIfNewer(dir, name string) error {
	from, to := filepath.Join(dir, name), filepath.Join(s.StateDir, name)
	if workspace.StampOf(from).ModTime <= workspace.StampOf(to).ModTime {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return safefile.Write(to, content, 0o600)
}
