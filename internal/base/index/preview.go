package index

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"pith/internal/base/glob"
	"pith/internal/base/parallel"
	"pith/internal/base/scan"
	"pith/internal/base/workspace"
)

const (
	// previewFrom is the bytes of text from which a preview saves more than it costs.
	previewFrom = 8 << 20
	// mostScans is how many more times a preview reads the project before it waits for the index instead.
	mostScans = 3
	// mostPreviews is how many calls get one. Each holds up the index, which costs about as much as these together.
	mostPreviews = 3
)

// Focus says which files a call needs indexed: those that hold Word, or else those that Wants.
type Focus struct {
	Word  string
	Wants func(content []byte) bool
}

// unindexed is the segment of the text files that a preview passes over.
var unindexed = new(segment)

// preview is how a snapshot answers for the files that it has not indexed.
type preview struct {
	ctx   context.Context
	files *workspace.Workspace
	word  string
	whole func() *Snapshot

	mutex    sync.Mutex
	scans    int
	expected []string
	holders  map[string][]string
}

// Preview is Snapshot for a call that looks for a literal. Where the index would
// first have to be built, it reads every file once and indexes only those in focus,
// which takes little longer than a grep. The result knows every file, and FilesWith,
// Spellings and Identifiers answer as the whole index would. Postings and Containing
// cover only the focus, so it cannot rank. Building the index waits until done is called.
func (x *Index) Preview(ctx context.Context, forced []glob.Pattern, focus Focus) (_ *Snapshot, done func(), err error) {
	done = func() {}
	if !x.isFarOff() || x.previews.Add(1) > mostPreviews {
		whole, err := x.Snapshot(ctx, forced)
		return whole, done, err
	}
	x.meter.paused.Add(1)
	resume := sync.OnceFunc(func() { x.meter.paused.Add(-1) })
	scanner := x.files.NewScanner(x.serving)
	done = sync.OnceFunc(func() { resume(); scanner.Close() })
	changes, err := scanner.Scan(ctx, forced)
	if err != nil {
		return nil, done, err
	}
	u := &update{files: x.files, progress: new(meter), wants: focus.Wants}
	u.merge(nil, changes)
	if _, size := u.batches(); size < previewFrom {
		resume()
		whole, err := x.Snapshot(ctx, forced)
		return whole, done, err
	}
	if focus.Word != "" {
		finder := scan.NewFinder(focus.Word, false)
		u.wants = func(content []byte) bool { return finder.Index(content) >= 0 }
	}
	if x.serving {
		go func() { _, _ = x.Snapshot(x.life, forced) }() // a failure shows in the next call that needs it
	}
	if err := u.readDue(ctx); err != nil {
		return nil, done, err
	}
	s := newSnapshot(u.present())
	s.preview = &preview{ctx: ctx, files: x.files, word: focus.Word, holders: map[string][]string{}, whole: sync.OnceValue(func() *Snapshot {
		resume()
		if whole, err := x.Snapshot(ctx, forced); err == nil {
			return whole
		}
		return newSnapshot(nil) // the call has been cancelled
	})}
	return s, done, nil
}

// isFarOff reports whether there is no index, saved or nearly built.
func (x *Index) isFarOff() bool {
	_, unsaved := os.Stat(x.disk.manifestPath())
	return unsaved != nil && x.status.Load() == nil && x.meter.done.Load()*3 <= x.meter.total.Load()*2
}

// Expect names words that FilesWith may soon be asked for, so that a preview finds them all in one pass.
func (s *Snapshot) Expect(words ...string) {
	if p := s.preview; p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.expected = slices.Compact(slices.Sorted(slices.Values(append(p.expected, words...))))
	}
}

// IsPreview reports whether it is cheaper to ask FilesAmong than FilesWith.
func (s *Snapshot) IsPreview() bool { return s.preview != nil }

// covers reports whether every file that holds a word is indexed.
func (p *preview) covers(word string) bool {
	return p == nil || p.word != "" && strings.Contains(word, p.word)
}

// filesWith reads the files to find a word, among some sorted paths or among all.
func (p *preview) filesWith(word string, among []string, isAll bool) []string {
	const mostAtOnce = 32
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if holders, known := p.holders[word]; known {
		return holders
	}
	if !isAll {
		return p.scan([]string{word}, among)[0]
	}
	if p.scans++; p.scans > mostScans {
		return p.whole().FilesWith(word)
	}
	words := slices.DeleteFunc(p.expected, func(other string) bool { return p.holders[other] != nil || other == word || other == "" })
	words, p.expected = append(words[:min(len(words), mostAtOnce)], word), nil
	for i, holders := range p.scan(words, among) {
		p.holders[words[i]] = holders
	}
	return p.holders[word]
}

func (p *preview) scan(words, paths []string) [][]string {
	finders := make([]*scan.Finder, len(words))
	for i, word := range words {
		finders[i] = scan.NewFinder(word, false)
	}
	held, readers := make([]uint64, len(paths)), make([]reader, parallel.Workers())
	// A cancelled call gives no answer, so it needs no error from here.
	_ = parallel.EachOn(p.ctx, len(readers), len(paths), func(worker, at int) error {
		readers[worker].update = &update{files: p.files}
		content, _ := readers[worker].text(&record{path: paths[at]})
		for i, finder := range finders {
			if holdsWord(content, finder, len(words[i])) {
				held[at] |= 1 << i
			}
		}
		return nil
	})
	holders := make([][]string, len(words))
	for i := range words {
		holders[i] = []string{}
		for at, path := range paths {
			if held[at]&(1<<i) != 0 {
				holders[i] = append(holders[i], path)
			}
		}
	}
	return holders
}

// holdsWord cuts words where the builder does.
func holdsWord(content []byte, finder *scan.Finder, length int) bool {
	for from := 0; ; from++ {
		at := finder.Index(content[from:])
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRune(content[:from])
		after, _ := utf8.DecodeRune(content[from+length:])
		if isSeparator(before) && isSeparator(after) {
			return true
		}
	}
}
