package filter

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"pith/internal/base/next"
	"pith/internal/base/safefile"
)

// Limits of the saved output.
const (
	// A recording keeps this much of the start, of the error lines after that, and of the end.
	savedStart, savedErrors, savedEnd = 32 << 20, 4 << 20, 1 << 20
	// The oldest recordings go when there are more, or more bytes, than this.
	maxSavedFiles, maxSavedBytes = 200, 256 << 20
)

// Archive is the folder of saved output. Its files are exact, so only the user may read them.
type Archive struct{ Dir string }

// Open returns a saved text.
func (a Archive) Open(id string) (*os.File, error) {
	file, err := os.OpenInRoot(a.Dir, id+".log")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no output is saved as %q: only the latest %d are kept, so run the command again", id, maxSavedFiles)
	}
	return file, err
}

func (a Archive) create(id string) (*os.File, error) {
	if err := safefile.MkdirAll(a.Dir, 0o700); err != nil {
		return nil, err
	}
	safefile.Prune(a.Dir, maxSavedFiles-1, maxSavedBytes-savedStart)
	path := filepath.Join(a.Dir, id+".log")
	defer safefile.GiveToFolderOwner(path)
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// Recording takes a stream of any length in bounded memory and disk. A short
// one reaches the disk only if a reply leaves some of it out.
type Recording struct {
	archive Archive
	id      string
	counter lineCounter
	// pending is what the file does not have: everything at first, later the end.
	pending []byte
	file    *os.File
	saved   int
	// dropped counts the lines between the start and the end that were not kept.
	dropped int
	err     error
}

// Record starts a recording.
func (a Archive) Record() *Recording {
	return &Recording{archive: a, id: strings.ToLower(rand.Text()[:6])}
}

// Write never fails. Without a disk, the end of the stream is still kept.
func (r *Recording) Write(data []byte) (int, error) {
	_, _ = r.counter.Write(data)
	if r.pending = append(r.pending, data...); len(r.pending) >= 2*savedEnd {
		length := len(r.pending) - savedEnd
		if end := bytes.LastIndexByte(r.pending[:length], '\n'); end >= length/2 {
			length = end + 1
		}
		r.spill(r.pending[:length])
		r.pending = r.pending[:copy(r.pending, r.pending[length:])]
	}
	return len(data), nil
}

func (r *Recording) spill(data []byte) {
	if r.saved < savedStart && r.save(data) {
		return
	}
	var errorLines []byte
	r.dropped += max(bytes.Count(data, []byte("\n")), 1)
	for rest := data; r.err == nil && r.saved+len(errorLines) < savedStart+savedErrors; {
		severity, at := severityOf(rest)
		if severity != failure {
			break
		}
		start := bytes.LastIndexByte(rest[:at], '\n') + 1
		line, after, _ := bytes.Cut(rest[start:], []byte("\n"))
		errorLines, rest = append(append(errorLines, clip(line, at-start)...), '\n'), after
		r.dropped = max(r.dropped-1, 1)
	}
	r.save(errorLines)
}

func (r *Recording) save(data []byte) bool {
	if r.file == nil && r.err == nil {
		r.file, r.err = r.archive.create(r.id)
	}
	if r.err == nil {
		_, r.err = r.file.Write(data)
		r.saved += len(data)
	}
	return r.err == nil
}

// Lines counts all the lines that were written.
func (r *Recording) Lines() int { return r.counter.lines() }

// Replay ends the recording, and passes what was kept to read.
func (r *Recording) Replay(read func(io.Reader) error) error {
	if r.dropped > 0 {
		r.pending = append(fmt.Appendf(nil, "\n[pith: about %d lines before this one were not kept]\n", r.dropped), r.pending...)
	}
	if r.file == nil {
		return read(bytes.NewReader(r.pending))
	}
	defer r.file.Close()
	if r.save(r.pending) {
		r.pending = nil
	}
	return read(io.MultiReader(io.NewSectionReader(r.file, 0, int64(r.saved)), bytes.NewReader(r.pending)))
}

// Source names the recording, once it has been replayed.
func (r *Recording) Source() Source {
	return Source{Call: next.Filter.With("saved", r.id), Keep: sync.OnceValue(func() string {
		if r.file == nil {
			if r.save(r.pending); r.file != nil {
				r.file.Close()
			}
		}
		switch {
		case r.err != nil:
			return "but it could not be saved: " + r.err.Error()
		case r.dropped > 0:
			return fmt.Sprintf("of %d lines, it has the first %d MB, later errors and the end", r.Lines(), savedStart>>20)
		}
		return ""
	})}
}
