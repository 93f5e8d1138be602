package workspace

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/git"
)

// configWait ends a git that was made to include a pipe.
const configWait = 5 * time.Second

// knownSettings is git's answer, with a hash of the files that it rests on.
type knownSettings struct {
	git.IgnoreSettings
	hash uint64
}

// ignoreSettings reads each file that the settings rest on through read. Starting
// git takes as long as a search, so that is done only if those files could matter
// and have changed.
func (w *Workspace) ignoreSettings(repo repository, read func(path string) []byte) git.IgnoreSettings {
	home, _ := os.UserHomeDir()
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	contentOf := func(files ...string) (content []byte) {
		for _, file := range files {
			content = append(append(content, read(file)...), 0)
		}
		return content
	}
	usual := bytes.ToLower(contentOf(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), os.Getenv("GIT_CONFIG_GLOBAL"),
		filepath.Join(xdg, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(repo.Common, "config"), filepath.Join(repo.Own, "config.worktree")))
	mentions := func(word string) bool { return bytes.Contains(usual, []byte(word)) }
	var known knownSettings
	if os.Getenv("GIT_CONFIG_COUNT") != "" || slices.ContainsFunc([]string{"excludesfile", "ignorecase", "include"}, mentions) {
		stored, _ := w.gitSettings.Load(repo.Own)
		known, _ = stored.(knownSettings)
		hashOf := func(sources []string) uint64 { return xxh3.Hash(append(contentOf(sources...), usual...)) }
		if opened, err := git.Open(repo.top); err == nil && hashOf(known.Sources) != known.hash {
			ctx, cancel := context.WithTimeout(context.Background(), configWait)
			defer cancel()
			known.IgnoreSettings = opened.IgnoreSettings(ctx, home)
			known.hash = hashOf(known.Sources)
			// One may have changed between git's reading and this one.
			if slices.ContainsFunc(known.Sources, func(file string) bool { return StampOf(file).RacyAt(time.Now()) }) {
				known.IgnoreSettings = opened.IgnoreSettings(ctx, home)
			}
		}
		w.gitSettings.Store(repo.Own, known)
	}
	if !known.HasExcludesFile {
		known.ExcludesFile = filepath.Join(xdg, "ignore")
	}
	return known.IgnoreSettings
}
