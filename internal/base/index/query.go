package index

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"

	"pith/internal/base/scan"
)

// Posting is one file's use of a name or term.
type Posting struct {
	ID    int32
	Count uint32
	// Declared is how many names with the term the file seems to declare, up to
	// three. For a term of a path it is not 0 if the term is in the file's name.
	Declared uint8
}

// Field is a part of the index.
type Field uint8

// The fields.
const (
	Identifiers Field = iota // exactly as written
	TextTerms                // by words.Terms
	PathTerms
)

func (s *segment) table(field Field) *table {
	if field == Identifiers {
		return &s.identifiers
	}
	return &s.terms
}

// Postings appends the files that hold a name, in no fixed order.
func (s *Snapshot) Postings(to []Posting, field Field, name string) []Posting {
	if field == PathTerms {
		name = pathMark + name
	}
	for _, live := range s.segments {
		eachPosting(live.table(field).lookup([]byte(name)), func(doc, count uint32, declared uint8) {
			if id := live.ids[doc]; id >= 0 {
				to = append(to, Posting{id, count, declared})
			}
		})
	}
	runtime.KeepAlive(s)
	return to
}

// FilesWith is the files in which an identifier occurs, sorted. For a name with
// other characters, such as $el or empty?, it is those that hold all its words.
func (s *Snapshot) FilesWith(identifier string) []string {
	return s.filesWith(identifier, s.Paths(), true)
}

// FilesAmong is FilesWith for some sorted paths.
func (s *Snapshot) FilesAmong(identifier string, paths []string) []string {
	return s.filesWith(identifier, paths, false)
}

// LikelyDeclarers is the files that seem to declare an identifier, sorted. It is only a guess.
func (s *Snapshot) LikelyDeclarers(identifier string) (paths []string) {
	if !s.preview.covers(identifier) {
		return s.preview.whole().LikelyDeclarers(identifier)
	}
	for _, posting := range s.Postings(nil, Identifiers, identifier) {
		if posting.Declared > 0 {
			paths = append(paths, s.Path(int(posting.ID)))
		}
	}
	slices.Sort(paths)
	return paths
}

func (s *Snapshot) filesWith(identifier string, among []string, isAll bool) []string {
	parts := strings.FieldsFunc(identifier, isSeparator)
	parts = slices.DeleteFunc(parts, func(part string) bool { return part[0]-'0' < 10 && isNumber([]byte(part)) })
	if len(parts) == 0 {
		return slices.Clone(among)
	}
	for _, part := range parts {
		var holders []string
		if s.preview.covers(part) {
			holding := NewSet(s.Len())
			for _, posting := range s.Postings(nil, Identifiers, part) {
				holding.Add(int(posting.ID))
			}
			for id := range holding.All {
				holders = append(holders, s.Path(id))
			}
		} else {
			holders = slices.Clone(s.preview.filesWith(part, among, isAll))
		}
		if !isAll {
			holders = slices.DeleteFunc(holders, func(path string) bool { _, found := slices.BinarySearch(among, path); return !found })
		}
		among, isAll = holders, false
	}
	return among
}

// AllFiles is the set of every ID.
func (s *Snapshot) AllFiles() Set {
	all := slices.Repeat(Set{^uint64(0)}, len(NewSet(s.Len())))
	all[len(all)-1] = 1<<(s.Len()%64) - 1
	return all
}

// Identifiers is the identifiers that hold a substring in any letter case, sorted.
func (s *Snapshot) Identifiers(substring string) []string {
	if substring == "" || strings.Contains(substring, "\n") {
		return nil
	}
	return s.namesMatching(Identifiers, substring)
}

// HasTerm reports whether some file's text holds a term.
func (s *Snapshot) HasTerm(term string) bool {
	defer runtime.KeepAlive(s)
	return slices.ContainsFunc(s.segments, func(live liveSegment) bool { return live.holdsAny(live.terms.lookup([]byte(term))) })
}

func (live liveSegment) holdsAny(postings []byte) (isLive bool) {
	// Most docs are live, so the first nearly always settles it.
	if first, size := binary.Uvarint(postings); size > 0 && live.ids[first>>2] >= 0 {
		return true
	}
	eachPosting(postings, func(doc, _ uint32, _ uint8) { isLive = isLive || live.ids[doc] >= 0 })
	return isLive
}

// TermsStarting is the terms of text that start with a prefix, sorted.
func (s *Snapshot) TermsStarting(prefix string) []string {
	return s.namesMatching(TextTerms, "\n"+prefix)
}

// Spellings is the identifiers that equal name in any letter case, sorted.
func (s *Snapshot) Spellings(name string) []string {
	return s.namesMatching(Identifiers, "\n"+name+"\n")
}

func (s *Snapshot) namesMatching(field Field, needle string) []string {
	if s.preview != nil {
		return s.preview.whole().namesMatching(field, needle)
	}
	var names []string
	finder := scan.NewFinder(needle, true)
	for _, live := range s.segments {
		live.table(field).eachContaining(finder, func(name, postings []byte) bool {
			if live.holdsAny(postings) {
				names = append(names, string(name))
			}
			return true
		})
	}
	runtime.KeepAlive(s)
	slices.Sort(names)
	return slices.Compact(names)
}

// Fragment is ASCII letters, digits and underscores that occur in one word.
type Fragment struct {
	Text           string
	FoldCase       bool
	AtStart, AtEnd bool // of the word
}

// Containing is a set with at least the files that hold a fragment.
func (s *Snapshot) Containing(fragment Fragment) Set {
	// Past this many names, reading the files is as quick as narrowing them.
	const mostNames = 20_000
	word := []byte(fragment.Text)
	if isNumber(word) && (!fragment.AtStart || word[0]-'0' < 10) {
		return s.AllFiles()
	}
	needle := word
	if fragment.AtStart {
		needle = slices.Concat([]byte{'\n'}, needle)
	}
	if fragment.AtEnd {
		needle = slices.Concat(needle, []byte{'\n'})
	}
	files, names := NewSet(s.Len()), 0
	finder := scan.NewFinder(string(needle), fragment.FoldCase)
	for _, live := range s.segments {
		add := func(_, postings []byte) bool {
			eachPosting(postings, func(doc, _ uint32, _ uint8) {
				if id := live.ids[doc]; id >= 0 {
					files.Add(int(id))
				}
			})
			names++
			return names < mostNames
		}
		if fragment.AtStart && fragment.AtEnd && !fragment.FoldCase {
			add(nil, live.identifiers.lookup(word))
		} else if live.identifiers.eachContaining(finder, add); names >= mostNames {
			return s.AllFiles()
		}
	}
	runtime.KeepAlive(s)
	return files
}
