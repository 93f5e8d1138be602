package source

import (
	"strings"

	"pith/internal/base/glob"
)

// Overlays is the overlays that apply to one call. The zero value changes nothing.
type Overlays struct {
	// Mark gives the overlays that win for a file. It may be nil.
	Mark func(path string) Mark
	// Forced names the files to index even though an ignore rule or the rule on
	// secrets would leave them out.
	Forced []glob.Pattern
	// Key differs whenever Mark could answer differently: a key for memos.
	Key uint64
}

// Mark is what overlays say about one file.
type Mark struct {
	// HiddenBy names the overlay that excludes the file and how to lift it. It
	// is empty for a visible file.
	HiddenBy string
	Included bool
	Pinned   bool
	Outdated bool
	// View is what a plain read gives: full, signatures, map or lines:A-B.
	View string
	// Boost multiplies the file's rank. Zero stands for 1.
	Boost float64
}

// Of is what overlays say about a file.
func (l Overlays) Of(path string) Mark {
	if l.Mark == nil {
		return Mark{}
	}
	return l.Mark(path)
}

// Hidden reports whether an overlay excludes the file.
func (l Overlays) Hidden(path string) bool { return l.Of(path).HiddenBy != "" }

// Pinned reports whether the file is pinned.
func (l Overlays) Pinned(path string) bool { return l.Of(path).Pinned }

// Boost is the factor by which overlays change the file's rank.
func (l Overlays) Boost(path string) float64 {
	if boost := l.Of(path).Boost; boost != 0 {
		return boost
	}
	return 1
}

// Flag is what to print after the path of a file that is marked outdated.
func (l Overlays) Flag(path string) string {
	if l.Of(path).Outdated {
		return " [outdated]"
	}
	return ""
}

// Moved is the overlays of a folder whose files are shown under another path.
func (l Overlays) Moved(folder, shownAs string) Overlays {
	return Overlays{Key: l.Key, Mark: func(path string) Mark {
		if mark := l.Of(path); mark != (Mark{}) {
			return mark
		}
		return l.Of(folder + strings.TrimPrefix(path, shownAs))
	}}
}
