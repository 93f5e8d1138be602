package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/klauspost/compress/zstd"

	"pith/internal/base/environ"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// Both clients write one JSON object a line, and neither promises a format:
//
//	Claude Code  projects/FOLDER/**.jsonl, where FOLDER is the working folder with
//	             a dash for all but letters and digits. A turn has type user or
//	             assistant, message.content, timestamp, sessionId and cwd.
//	Codex        sessions/**.jsonl, for all projects. The first line has type
//	             session_meta, with payload.id and payload.cwd. A turn has type
//	             response_item, with payload.role and payload.content.
type record struct {
	Type, Timestamp, SessionID, Cwd string
	IsMeta                          bool
	Message, Payload                message
}

type message struct {
	ID, Cwd, Role string
	Content       json.RawMessage
}

// maxLineBytes passes over lines that can only be images or tools' output.
const maxLineBytes = 4 << 20

const (
	// compressed ends the names of Codex's older transcripts.
	compressed = ".zst"
	// maxWindowBytes bounds the memory that one of them may ask for, as the zstd command does.
	maxWindowBytes = 128 << 20
)

const (
	claudeCode = "claude-code"
	codex      = "codex"
)

type clientFile struct{ client, path string }

func clientFolder(env []string, variable, name string) string {
	return cmp.Or(environ.Get(env, variable), filepath.Join(environ.Home(env), name))
}

// claudeFiles may name those of /src/shop-old for /src/shop; cwd tells them apart.
func claudeFiles(env []string, root string) (files []clientFile) {
	const longestName = 200 // Claude Code cuts longer ones, and adds a hash
	dashed := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, root)
	projects := filepath.Join(clientFolder(env, "CLAUDE_CONFIG_DIR", ".claude"), "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		if strings.HasPrefix(folder.Name(), dashed[:min(len(dashed), longestName)]) {
			files = append(files, filesUnder(claudeCode, filepath.Join(projects, folder.Name()))...)
		}
	}
	return files
}

func codexFiles(env []string) []clientFile {
	home := clientFolder(env, "CODEX_HOME", ".codex")
	return slices.Concat(filesUnder(codex, filepath.Join(home, "sessions")), filesUnder(codex, filepath.Join(home, "archived_sessions")))
}

func filesUnder(client, folder string) (files []clientFile) {
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(strings.TrimSuffix(path, compressed)) == ".jsonl" {
			files = append(files, clientFile{client, path})
		}
		return nil
	})
	return files
}

// scan is what one file gave.
type scan struct {
	ours    bool
	turns   []Turn
	problem error
}

func (f clientFile) scan(ctx context.Context, root string, stems []string) scan {
	file, err := os.Open(f.path)
	if err != nil {
		return scan{problem: err}
	}
	defer file.Close()
	if !strings.HasSuffix(f.path, compressed) {
		return scanLines(ctx, file, f.client, root, stems)
	}
	content, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	if err != nil {
		return scan{problem: err}
	}
	defer content.Close()
	return scanLines(ctx, content, f.client, root, stems)
}

func scanLines(ctx context.Context, content io.Reader, client, root string, stems []string) (result scan) {
	inRoot := func(cwd string) bool {
		_, inside := workspace.Within(root, workspace.RealPath(cwd))
		return inside && filepath.IsAbs(cwd)
	}
	var session string
	result.problem = eachLine(content, func(line []byte) (more bool) {
		var r record
		// A line that is being written, or of an unknown shape, is passed over.
		if result.ours && !mayMatch(line, stems) || json.Unmarshal(line, &r) != nil {
			return ctx.Err() == nil
		}
		said := r.Message
		switch {
		case client == codex && !result.ours:
			session, result.ours = r.Payload.ID, r.Type == "session_meta" && inRoot(r.Payload.Cwd)
			return result.ours
		case client == codex:
			said = r.Payload
		case r.Type != "user" && r.Type != "assistant" || r.IsMeta:
			return true
		case !result.ours && r.Cwd != "" && !inRoot(r.Cwd):
			return false
		default:
			session, result.ours, said.Role = r.SessionID, true, r.Type
		}
		turn := Turn{Source: client, Session: session, Who: said.Role, Text: spoken(said.Content)}
		if (turn.Who == "user" || turn.Who == "assistant") && turn.Text != "" && turn.match(stems) {
			turn.Time, _ = text.ParseTime(r.Timestamp)
			result.turns = append(result.turns, turn)
		}
		return true
	})
	return result
}

// mayMatch saves decoding the many lines that hold no word of the query.
func mayMatch(line []byte, stems []string) bool {
	if !bytes.Contains(line, []byte(`"user"`)) && !bytes.Contains(line, []byte(`"assistant"`)) {
		return false
	}
	lower := bytes.ToLower(line)
	return len(stems) == 0 || bytes.Contains(line, []byte(`\u`)) ||
		slices.ContainsFunc(stems, func(stem string) bool { return bytes.Contains(lower, []byte(stem)) })
}

// spoken is the words of a message, without tool calls, their results, and what
// the client itself put in.
func spoken(content json.RawMessage) string {
	var blocks []struct{ Type, Text string }
	if json.Unmarshal(content, &blocks) != nil {
		blocks = []struct{ Type, Text string }{{Type: "text"}}
		_ = json.Unmarshal(content, &blocks[0].Text) // any other shape says nothing
	}
	var parts []string
	for _, block := range blocks {
		words := strings.TrimSpace(block.Text)
		inserted := strings.HasPrefix(words, "<") && strings.HasSuffix(words, ">") || strings.HasPrefix(words, "# AGENTS.md instructions")
		if strings.HasSuffix(block.Type, "text") && !inserted && words != "" {
			parts = append(parts, words)
		}
	}
	return strings.Join(parts, "\n")
}

func eachLine(content io.Reader, visit func(line []byte) (more bool)) error {
	reader := bufio.NewReader(content)
	var line []byte
	for {
		part, continues, err := reader.ReadLine()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if continues {
			continue
		}
		if len(line) <= maxLineBytes && !visit(line) {
			return nil
		}
		line = line[:0]
	}
}
