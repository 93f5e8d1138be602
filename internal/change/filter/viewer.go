package filter

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/words"
	"pith/internal/change/cmdline"
)

// ShortLines is the length up to which a command's output is not filtered.
const ShortLines = 30

// maxHops is how many hosts and containers, one within another, a command is followed into.
const maxHops = 3

const (
	viewers = "cat tac head tail less more bat nl sed awk tr cut sort uniq column grep egrep fgrep rg ag ack jq yq diff comm " +
		"ls tree find fd du wc xxd hexdump od strings zcat zgrep man env printenv ps " +
		"base64 stat file readlink bzcat xzcat zstdcat curl wget http xh psql mysql sqlite3"
	gitViewers = "diff show blame grep ls-files ls-tree cat-file branch tag reflog shortlog range-diff diff-tree rev-list config"
	// conduits pass on what a pipe gives them, so the program before them decides.
	conduits = "cat tee head tail less more"
	// silent commands print nothing, or only a label.
	silent = "cd pushd popd echo printf export set unset true false test [ sleep exit mkdir pwd source ."
)

// viewingSubcommands are, by program, those that only show something.
var viewingSubcommands = map[string]string{
	"go": "doc list env", "cargo": "tree metadata", "npm": "ls list view info outdated", "pip": "list show freeze",
	"docker": "ps images inspect", "podman": "ps images inspect", "kubectl": "get describe explain", "oc": "get describe explain",
	"helm": "template get show list",
}

// ModeFor says how to treat a command's standard output, given how many lines it printed in all.
func ModeFor(script *cmdline.Script, lines int) Mode {
	views, works := purposes(script, maxHops)
	switch {
	case views && works:
		return Mixed
	case views:
		return Paged
	case lines <= ShortLines:
		return Whole
	}
	return Filtered
}

// purposes reports whether a script shows text that was asked for, and whether it prints anything else.
func purposes(script *cmdline.Script, hops int) (views, works bool) {
	for _, call := range script.Calls {
		if call.Captured || words.Among(call.Program, silent) {
			continue
		}
		for call.From != nil && words.Among(call.Program, conduits) {
			call = call.From
		}
		switch remote := call.Remote(); {
		case remote != nil && hops > 0:
			remoteViews, remoteWorks := purposes(remote, hops-1)
			views, works = views || remoteViews, works || remoteWorks
		case isViewer(call):
			views = true
		default:
			works = true
		}
	}
	return views, works
}

// Printed is the operands, as absolute paths, of the programs in a script that
// print a file's text to its output. Some are no files, such as sed's script.
func Printed(script *cmdline.Script) (paths []string) {
	const printers = conduits + " tac bat nl sed awk cut grep egrep fgrep rg jq yq"
	for _, last := range script.Calls {
		for call := last; !last.Captured && call != nil && words.Among(call.Program, printers); call = call.From {
			if call.Program == "tee" || call.Program == "sed" && call.Has("-i", "--in-place") {
				continue
			}
			for _, operand := range call.Operands() {
				if !filepath.IsAbs(operand) {
					operand = filepath.Join(filepath.FromSlash(call.Dir), operand)
				}
				matches, _ := filepath.Glob(operand) // a name that is no pattern stands for itself
				paths = append(append(paths, operand), matches...)
			}
		}
	}
	return paths
}

func isViewer(call *cmdline.Call) bool {
	subcommand, git := call.Git()
	switch subcommand {
	case "log":
		// Only the default form is shortened: any other was chosen on purpose.
		return slices.ContainsFunc(git.Options(), func(option string) bool {
			name, _, _ := strings.Cut(strings.TrimRight(option, "0123456789"), "=")
			return !words.Among(name, "- -n --max-count --all --author --since --until --after --before --no-merges --first-parent --reverse --follow --decorate")
		})
	case "status":
		return len(git.Options()) > 0 && !git.Has("-u")
	case "stash":
		return slices.Contains(git.Args, "show") || slices.Contains(git.Args, "list")
	}
	return words.Among(call.Program, viewers) || words.Among(subcommand, gitViewers) || call.Has("--help", "--json") ||
		slices.Contains(call.Args, "-json") || words.Among(call.Subcommand(), viewingSubcommands[call.Program]) ||
		call.Program == "pith" && !words.Among(call.Subcommand(), "run shell") ||
		call.Program == "gh" && (slices.Contains(call.Args, "view") || slices.Contains(call.Args, "diff"))
}

// isDocument reports a diff or one JSON value, which is read for its own sake.
// JSON lines are a log.
func isDocument(sample []byte) bool {
	head := cleanAll(sample[:min(len(sample), 4096)])
	if bytes.HasPrefix(head, []byte("diff -")) || bytes.HasPrefix(head, []byte("--- ")) && bytes.Contains(head, []byte("\n+++ ")) {
		return true
	}
	if bytes.HasPrefix(head, []byte("commit ")) {
		return bytes.Contains(sample, []byte("\ndiff --git "))
	}
	if head = bytes.TrimSpace(head); len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(sample))
	if err := decoder.Decode(new(json.RawMessage)); err != nil {
		return errors.Is(err, io.ErrUnexpectedEOF)
	}
	return len(bytes.TrimSpace(sample[decoder.InputOffset():])) == 0
}
