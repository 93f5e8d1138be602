package edit

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"pith/internal/base/changeset"
	"pith/internal/base/scan"
	"pith/internal/base/text"
)

// draft is the files of one call, as its steps so far have left them.
type draft struct {
	paths []string
	files map[string]*draftFile
}

type draftFile struct {
	disk onDisk
	content
}

// content is what a path will hold. It travels with a move.
type content struct {
	exists bool
	data   []byte
	mode   fs.FileMode
	// origin is where it was when the call began, or "" if it is new.
	origin string
	// tags say how a step departed from the letter of its arguments.
	tags []string
}

func contentOf(version changeset.Version, origin string) content {
	if !version.Exists() {
		return content{}
	}
	return content{exists: true, data: version.Data, mode: version.Mode, origin: origin}
}

func (e *Editor) readDraft(paths []string) (*draft, error) {
	d := &draft{paths: paths, files: map[string]*draftFile{}}
	spellings := map[string]string{}
	for _, path := range paths {
		disk, err := e.read(path)
		if err != nil {
			return nil, err
		}
		if other, found := spellings[strings.ToLower(path)]; found && os.SameFile(disk.info, d.files[other].disk.info) {
			return nil, fmt.Errorf("%s and %s are one file; use one spelling", other, path)
		}
		spellings[strings.ToLower(path)] = path
		d.files[path] = &draftFile{disk, contentOf(disk.Version, path)}
		if err := d.checkSize(); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *draft) checkSize() error {
	total := 0
	for _, file := range d.files {
		total += len(file.data)
	}
	if total > MaxCallBytes {
		return fmt.Errorf("the files of this call pass the limit of %d MB; split it", MaxCallBytes>>20)
	}
	return nil
}

// MissingError names a file that a step needs and that does not exist.
type MissingError struct{ Path string }

func (e *MissingError) Error() string { return e.Path + " does not exist" }

func (d *draft) existing(path string) (*draftFile, error) {
	if file := d.files[path]; file.exists {
		return file, nil
	}
	return nil, &MissingError{path}
}

func (d *draft) create(path, newText string) error {
	file := d.files[path]
	if file.exists {
		return fmt.Errorf("%s exists, and an empty old_string only creates; quote the text to replace, or set overwrite to replace all of it", path)
	}
	if len(newText) > MaxFileBytes {
		return tooLarge(path)
	}
	file.content = content{exists: true, data: newContent(path, newText), mode: umaskMode}
	if !file.disk.IsLink() {
		file.mode = file.disk.Mode
	}
	return nil
}

func (d *draft) delete(path string) error {
	file, err := d.existing(path)
	if err == nil {
		file.content = content{}
	}
	return err
}

func (d *draft) move(from, to string) error {
	file, err := d.existing(from)
	if err != nil {
		return err
	}
	if d.files[to].exists {
		return fmt.Errorf("%s exists; to move %s over it, delete it in an earlier item of edits", to, from)
	}
	d.files[to].content, file.content = file.content, content{}
	return nil
}

// document is a file's decoded text, for one step to find its splices in.
type document struct {
	path   string
	text   []byte
	hidden bool
	tags   []string
}

// splice puts text in the place of the bytes [start, end).
type splice struct {
	span
	text string
}

type span struct{ start, end int }

// tagLatin1 marks a change that is right only if the file's encoding was guessed right.
const tagLatin1 = "not UTF-8, so taken as Latin-1"

// rewrite makes the splices that find returns, which are in order and apart.
func (d *draft) rewrite(step Step, find func(*document) ([]splice, error)) error {
	path := step.Path
	file, err := d.existing(path)
	if err != nil {
		return err
	}
	if file.mode&fs.ModeSymlink != 0 {
		return fmt.Errorf("%s is a link that leads to no file; delete it, or edit the file that it should lead to", path)
	}
	decoded, encoding, isText := text.Decode(file.data)
	if !isText {
		return fmt.Errorf("%s is binary; it can only be moved or deleted", path)
	}
	book, onJSON := notebookFor(step, decoded)
	if book != nil {
		decoded = book.Script()
	}
	doc := &document{path: path, text: decoded, tags: file.tags}
	if onJSON {
		doc.tag(tagJSON)
	}
	splices, err := find(doc)
	if err != nil {
		return err
	}
	var changed []byte
	copied := 0
	for _, s := range splices {
		if strings.ContainsRune(s.text, 0) {
			return fmt.Errorf("new_string holds a NUL, which would make %s binary; write it as an escape", path)
		}
		// In Shift JIS and its like, a plain letter can be half of a character.
		if encoding == text.Latin1 && (!scan.IsASCII(s.text) || !scan.IsASCII(decoded[max(s.start-1, 0):s.start])) {
			doc.tag(tagLatin1)
		}
		changed = append(append(changed, decoded[copied:s.start]...), s.text...)
		copied = s.end
	}
	if changed = append(changed, decoded[copied:]...); book != nil {
		if changed, err = doc.toJSON(book, changed); err != nil {
			return err
		}
	}
	if file.data, err = encoding.Encode(changed); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(file.data) > MaxFileBytes {
		return tooLarge(path)
	}
	file.tags = doc.tags
	return nil
}

func (f *draftFile) changed() bool {
	return f.exists != f.disk.Exists() || f.mode.Type() != f.disk.Mode.Type() || !bytes.Equal(f.data, f.disk.Data)
}

// changes lists, by path, the files that differ from the disk.
func (d *draft) changes() ([]changeset.File, error) {
	movedFrom, movedTo := map[string]string{}, map[string]string{}
	for path, file := range d.files {
		if file.origin != "" && file.origin != path && file.changed() && d.files[file.origin].changed() {
			movedFrom[path], movedTo[file.origin] = file.origin, path
		}
	}
	var changes []changeset.File
	for _, path := range d.paths {
		file := d.files[path]
		if !file.changed() {
			continue
		}
		if file.disk.readOnly {
			return nil, fmt.Errorf("%s is read-only; if it is meant to change, make it writable first (chmod u+w)", path)
		}
		change := changeset.File{Path: path, MovedFrom: movedFrom[path], MovedTo: movedTo[path], Before: file.disk.Version}
		if file.exists {
			change.After, change.NewFolders = changeset.NewVersion(file.data, file.mode), file.disk.missingFolders
		}
		change.ChangeType = changeType(change)
		changes = append(changes, change)
	}
	return changes, nil
}

func changeType(change changeset.File) string {
	switch {
	case change.MovedFrom != "" || change.MovedTo != "":
		return changeset.Moved
	case !change.Before.Exists():
		return changeset.Created
	case !change.After.Exists():
		return changeset.Deleted
	}
	return changeset.Modified
}
