package hook

import (
	"cmp"
	"encoding/json"
	"strings"

	"pith/internal/base/changeset"
	"pith/internal/change/edit"
)

// A change is what a client's tool did to one file.
type change struct {
	path, kind string
	earlier    *string     // the text before, where the client tells it
	swaps      []edit.Swap // else the passages that it replaced
}

// editResponse has the fields of Claude Code's editing tools, and of Gemini CLI's.
type editResponse struct {
	Type         string  `json:"type"`
	OriginalFile *string `json:"originalFile"`
	Staged       bool    `json:"staged"`

	Error         any `json:"error"`
	ReturnDisplay struct {
		OriginalContent *string `json:"originalContent"`
		IsNewFile       bool    `json:"isNewFile"`
	} `json:"returnDisplay"`
}

func (r report) changes() []change {
	if r.Tool == "apply_patch" {
		return changesOfPatch(r.Input.Command)
	}
	var response editResponse
	_ = json.Unmarshal(r.Response, &response) // what has another shape is left out, and the rest is read
	path := cmp.Or(r.Input.FilePath, r.Input.NotebookPath, r.FilePath)
	switch {
	case path == "" || response.Error != nil || response.Staged:
		return nil
	case response.Type == "create" || response.ReturnDisplay.IsNewFile:
		return []change{{path: path, kind: changeset.Created}}
	}
	return []change{{path, changeset.Modified, cmp.Or(response.OriginalFile, response.ReturnDisplay.OriginalContent), r.Edits}}
}

// changesOfPatch reads a patch in Codex's format. A line of a file's text cannot
// pass for a header, as it starts with a space, + or -.
func changesOfPatch(patch string) (changes []change) {
	kinds := map[string]string{"*** Add File": changeset.Created, "*** Update File": changeset.Modified, "*** Delete File": changeset.Deleted}
	var before, after strings.Builder
	endHunk := func() {
		if last := len(changes) - 1; last >= 0 && changes[last].kind != changeset.Created && before.String() != after.String() {
			changes[last].swaps = append(changes[last].swaps, edit.Swap{Old: before.String(), New: after.String()})
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		switch line[0] {
		case ' ', '\r', '\n':
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
			continue
		case '-':
			before.WriteString(line[1:])
			continue
		case '+':
			after.WriteString(line[1:])
			continue
		}
		endHunk()
		header, path, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": ")
		if last := len(changes) - 1; header == "*** Move to" && last >= 0 && path != "" {
			changes[last].kind = changeset.Deleted
			changes = append(changes, change{path: path, kind: changeset.Moved})
		} else if kinds[header] != "" && path != "" {
			changes = append(changes, change{path: path, kind: kinds[header]})
		}
	}
	endHunk()
	return changes
}
