package git

import (
	"context"
	"path/filepath"
	"strings"

	"pith/internal/base/words"
)

// IgnoreSettings is the part of git's configuration that decides what is ignored.
type IgnoreSettings struct {
	// ExcludesFile is an absolute path, if HasExcludesFile. It may be set to none.
	ExcludesFile    string
	HasExcludesFile bool
	IgnoreCase      bool
	// Sources is the files whose change could change these settings, other than
	// git's usual files of configuration.
	Sources []string
}

// IgnoreSettings asks git, which alone knows all the ways to include a file.
func (r *Repo) IgnoreSettings(ctx context.Context, home string) (settings IgnoreSettings) {
	output, _ := r.run(ctx, nil, "config", "-z", "--show-origin", "--get-regexp", `^(core\.(excludesfile|ignorecase)|include(if\..*)?\.path)$`)
	resolve := func(path, base string) string {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			return filepath.Join(home, rest)
		} else if path != "" && !filepath.IsAbs(path) {
			return filepath.Join(base, path)
		}
		return path
	}
	excludes := ""
	for entries := fields(output); len(entries) >= 2; entries = entries[2:] {
		origin := resolve(strings.TrimPrefix(entries[0], "file:"), r.top)
		key, value, hasValue := strings.Cut(entries[1], "\n")
		plain := strings.TrimPrefix(value, ":(optional)")
		switch settings.Sources = append(settings.Sources, origin); key {
		case "core.ignorecase":
			settings.IgnoreCase = !hasValue || words.Among(strings.ToLower(value), "true yes on 1")
		case "core.excludesfile":
			excludes, settings.HasExcludesFile = value, true
			settings.Sources = append(settings.Sources, resolve(plain, r.top))
		default:
			settings.Sources = append(settings.Sources, resolve(plain, filepath.Dir(origin)))
		}
		if strings.HasPrefix(key, "includeif.onbranch:") {
			settings.Sources = append(settings.Sources, filepath.Join(r.folders.Own, "HEAD"), filepath.Join(r.folders.Own, "reftable", "tables.list"))
		}
	}
	// What ~user, %(prefix) and :(optional) come to depends on the system and on git's version.
	if strings.IndexAny(excludes, "~%:") == 0 && !strings.HasPrefix(excludes, "~/") {
		expanded, err := r.run(ctx, nil, "config", "--path", "--get", "core.excludesfile")
		excludes, settings.HasExcludesFile = strings.TrimSuffix(string(expanded), "\n"), err == nil
	}
	settings.ExcludesFile = resolve(excludes, r.top)
	return settings
}
