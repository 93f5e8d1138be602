package baseline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Query chooses revisions.
type Query struct {
	// Since leaves out that revision and all before it.
	Since string
	// Limit, if not 0, is the most revisions: the first after Since, or
	// without that the newest.
	Limit int
	// Skip leaves out that many changes from the start.
	Skip   int
	Hidden func(path string) bool
}

// Revisions lists the changes of a scope, oldest first.
func (s *Store) Revisions(ctx context.Context, key Key, tree Tree, query Query) (*Revisions, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at, err := s.locate(key)
	if err != nil {
		return nil, err
	}
	listed := &Revisions{Changes: []Change{}, Pending: []Change{}, query: query}
	past, err := s.history(at)
	if past == nil {
		return listed, err
	}
	listed.Latest = revisionName(past.latest)
	first, last, err := query.span(past.latest)
	if err != nil {
		return nil, err
	}
	listed.first, listed.last, listed.latest = first, last, past.latest
	for number := first; number <= last; number++ {
		changes, err := s.changesIn(at.revision(number))
		if err != nil {
			return nil, err
		}
		listed.Changes = append(listed.Changes, changes...)
	}
	all := len(listed.Changes)
	listed.Changes = slices.DeleteFunc(listed.Changes, func(c Change) bool { return query.Hidden(c.Path) })
	listed.Hidden = all - len(listed.Changes)
	listed.Changes = listed.Changes[min(query.Skip, len(listed.Changes)):]
	pending, err := past.compare(ctx, tree)
	listed.Pending = append(listed.Pending, pending.changes...)
	return listed, err
}

// span is the numbers of the first and the last revision to list.
func (q Query) span(latest int) (first, last int, err error) {
	first, last = 1, latest
	if q.Since == "" {
		if q.Limit > 0 {
			first = max(1, latest-q.Limit+1)
		}
		return first, last, nil
	}
	since, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(strings.TrimSpace(q.Since)), ".txt"))
	if err != nil || since < 0 || since > latest {
		return 0, 0, fmt.Errorf("no revision %q: since takes 0000 (the baseline) to %s", q.Since, revisionName(latest))
	}
	if q.Limit > 0 {
		last = since + min(q.Limit, latest-since)
	}
	return since + 1, last, nil
}

func (s *Store) changesIn(file string) ([]Change, error) {
	r, err := readRecord(file)
	if err != nil {
		return nil, unusable(s.display(file), err)
	}
	for i := range r.changes {
		r.changes[i].Revision = strings.TrimSuffix(filepath.Base(file), ".txt")
	}
	return r.changes, nil
}

// Find looks changes up by hash: in the snapshots of every scope, and among
// the revisions from before a reset.
func (s *Store) Find(hashes []string) *Texts {
	found := map[string]Change{}
	for _, hash := range hashes {
		found[CleanHash(hash)] = Change{}
	}
	texts := &Texts{Entries: []Entry{}, Unknown: []string{}}
	missing := len(found)
	for _, file := range s.allRevisions() {
		if missing == 0 {
			break
		}
		changes, err := s.changesIn(file)
		if err != nil {
			texts.Damaged = append(texts.Damaged, s.display(file))
		}
		for _, change := range changes {
			if earlier, wanted := found[change.Hash]; wanted && earlier.Hash == "" {
				found[change.Hash] = change
				missing--
			}
		}
	}
	for _, hash := range hashes {
		if change, first := found[CleanHash(hash)]; change.Hash != "" {
			texts.Entries = append(texts.Entries, Entry{change, change.Text})
		} else if first {
			texts.Unknown = append(texts.Unknown, hash)
		}
		delete(found, CleanHash(hash))
	}
	return texts
}

// allRevisions lists the files of all revisions, the newest of each scope first.
func (s *Store) allRevisions() []string {
	var files []string
	for _, at := range s.places() {
		if s.refuseLinks(at) != nil {
			continue
		}
		for _, dir := range append(children(at.own("earlier")), at.revisions()) {
			files = append(files, recordsIn(dir)...)
		}
	}
	slices.Reverse(files)
	return slices.DeleteFunc(files, func(file string) bool { return !isRecord(file) })
}

// CleanHash is a hash as it may have been copied from a reply, made plain.
func CleanHash(s string) string { return strings.ToLower(strings.Trim(s, " \t\r\n-")) }

// IsHash reports whether s has the form of a change's hash.
func IsHash(s string) bool {
	hash := CleanHash(s)
	return len(hash) == 8 && strings.Trim(hash, "0123456789abcdef") == ""
}
