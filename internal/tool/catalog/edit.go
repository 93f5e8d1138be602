package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/change/edit"
	"pith/internal/engine"
	"pith/internal/task/refactor"
	"pith/internal/tool"
)

type editArgs struct {
	FilePath   string     `arg:"file_path,positional" alias:"path,file,relative_path,glob" doc:"The file, or with pattern or regex a folder or a glob. It is never guessed. With edits, the file of the items that name none."`
	OldString  string     `arg:"old_string" alias:"old,old_text,old_str" doc:"The text to replace, which must match once. Empty creates the file."`
	NewString  *string    `arg:"new_string" alias:"new,new_text,new_str,content,replacement,rewrite" doc:"The new text, taken literally unless there is a pattern or a regex."`
	Edits      []editItem `arg:"edits" doc:"Several changes, made in order, all or nothing. An item takes file_path, old_string, new_string, replace_all, symbol, before, after, rename_to, move_to and delete."`
	Symbol     string     `arg:"symbol" help:"to replace, with its doc comment" doc:"A definition, such as Cart.total, for new_string to replace whole, with its comment and decorators. With old_string, where to look."`
	Pattern    string     `arg:"pattern,rare" help:"f($A, $$$) in a file_path glob" doc:"Code with holes, to replace wherever it matches. $A is one expression and $$$ any number, and new_string may use them."`
	Regex      string     `arg:"regex,rare" doc:"A regular expression, to replace wherever it matches. new_string may use its groups, as $1."`
	Before     string     `arg:"before,rare" doc:"A definition, to insert new_string before it and its doc comment."`
	After      string     `arg:"after,rare" help:"a symbol" doc:"A definition, to insert new_string after it."`
	RenameTo   string     `arg:"rename_to,rare" doc:"A new name for symbol, for what overrides or implements it, and for their certain references. The reply's first line says whether the rename is whole."`
	Possible   string     `arg:"possible,unlisted" enum:"rename,refuse" doc:"What a rename does with possible uses, which it otherwise lists and leaves: rename takes them, also after the rest was written, and refuse writes nothing unless the rename is whole."`
	Only       []string   `arg:"only,names,unlisted" doc:"The possible uses to rename, each a path or path:line."`
	Precise    bool       `arg:"precise,unlisted" doc:"Have the language server settle a rename's possible uses. The project must be trusted."`
	Verify     bool       `arg:"verify" help:"validate" doc:"Then check all that has changed, as validate does."`
	Tests      bool       `arg:"tests,unlisted" doc:"As verify, and run the tests that reach the changes."`
	ReplaceAll bool       `arg:"replace_all,rare" doc:"Replace every match."`
	Summary    string     `arg:"summary,unlisted" doc:"Why, for the ledger."`
	DryRun     bool       `arg:"dry_run,rare" doc:"Show the diff, and write nothing."`
	MoveTo     string     `arg:"move_to,unlisted" doc:"The file's new path."`
	Delete     bool       `arg:"delete,unlisted" doc:"Delete the file, or with symbol that definition."`
	Overwrite  bool       `arg:"overwrite,unlisted" doc:"With an empty old_string, replace all the text of a file that exists."`
	Tags       []string   `arg:"tags,names,unlisted" doc:"Tags for the ledger's entry."`
}

type editItem struct {
	FilePath   string  `arg:"file_path" alias:"path,file,relative_path"`
	OldString  string  `arg:"old_string,positional" alias:"old,old_text,old_str"`
	NewString  *string `arg:"new_string,positional" alias:"new,new_text,new_str,content"`
	MoveTo     string  `arg:"move_to,rare"`
	Delete     bool    `arg:"delete,rare"`
	Symbol     string  `arg:"symbol,unlisted"`
	Before     string  `arg:"before,unlisted"`
	After      string  `arg:"after,unlisted"`
	RenameTo   string  `arg:"rename_to,unlisted"`
	ReplaceAll *bool   `arg:"replace_all,unlisted"`
	Overwrite  bool    `arg:"overwrite,unlisted"`
	Summary    string  `arg:"summary,unlisted"`

	label string
}

func (a editArgs) Effect() engine.Effect {
	return readsUnless(!a.DryRun)
}

var editTool = tool.Define(tool.Spec{
	Name:    "edit",
	Op:      next.Edit,
	Summary: "Replace text or a symbol, atomically and undoably; empty old_string creates.",
	Doc: "Every byte outside the match stays, and LF text matches a CRLF file. One call is one entry in the ledger, " +
		"which edits can show and undo. The reply gives the changed lines, new syntax errors, and the callers of a changed signature.",
	Examples: []string{
		`pith edit shop/cart.py --old-string "tax = 0" --new-string "tax = rate"`,
		`pith edit shop/cart.py --symbol Cart.total --rename-to subtotal`,
		`pith edit --path '**/*.go' --pattern 'log($A, $$$)' --new-string 'log(ctx, $A, $$$)' --verify`,
		`pith edit --edits '[{"file_path":"a.go","move_to":"b.go"},{"file_path":"old.go","delete":true}]'`,
	},
	Effect: engine.Reads | engine.Writes,
	Main:   true,
}, func(ctx context.Context, p *engine.Project, a editArgs) (engine.Result, error) {
	if len(a.Only) > 0 && a.Possible == refactor.RefusePossible {
		return nil, engine.Usagef("only chooses possible uses to rename, so it cannot come with possible=refuse")
	} else if len(a.Only) > 0 {
		a.Possible = refactor.RenamePossible
	}
	request := engine.EditRequest{Request: edit.Request{Summary: a.summary(), Tags: a.Tags, DryRun: a.DryRun}, Verify: a.Verify, Tests: a.Tests}
	if a.Pattern != "" || a.Regex != "" && (a.Regex != "false" || a.OldString == "") {
		rewrite, err := a.rewrite()
		if err != nil {
			return nil, engine.Usagef("edit: %v", err)
		}
		return p.Rewrite(ctx, request, a.FilePath, rewrite)
	}
	for _, item := range a.items() {
		steps, err := item.steps()
		if err != nil {
			return nil, engine.Usagef("%s: %v", cmp.Or(item.label, "edit"), err)
		}
		if request.Steps = append(request.Steps, steps...); item.RenameTo != "" {
			request.Renames = append(request.Renames, refactor.Rename{Symbol: item.Symbol, Path: item.FilePath, To: item.RenameTo, Possible: a.Possible, Only: a.Only, Precise: a.Precise})
		}
	}
	return p.Edit(ctx, request)
})

func (a editArgs) rewrite() (none refactor.Rewrite, err error) {
	// Other tools take regex as a switch for the old text.
	if a.Regex == "true" && a.OldString != "" {
		a.Regex, a.OldString = a.OldString, ""
	}
	switch {
	case a.Pattern != "" && a.Regex != "":
		return none, errors.New("give pattern or regex, and not both")
	case a.OldString+a.Symbol+a.Before+a.After+a.RenameTo+a.MoveTo != "" || a.Delete || len(a.Edits) > 0:
		return none, errors.New("pattern and regex come only with path and new_string; make other changes in another call")
	case a.FilePath == "":
		return none, errors.New("path is missing; give a file, a folder or a glob such as **/*.go")
	case a.NewString == nil:
		return none, errors.New(`new_string is missing; to remove each match, set it to ""`)
	}
	return refactor.Rewrite{Pattern: a.Pattern, Regex: a.Regex, New: *a.NewString}, nil
}

func (a editArgs) summary() string {
	parts := []string{a.Summary}
	for _, item := range a.Edits {
		parts = append(parts, item.Summary)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// items gives the call's own change, unless it has only edits, and then those.
func (a editArgs) items() (items []editItem) {
	own := editItem{
		FilePath: a.FilePath, OldString: a.OldString, NewString: a.NewString, MoveTo: a.MoveTo, Delete: a.Delete,
		Symbol: a.Symbol, Before: a.Before, After: a.After, RenameTo: a.RenameTo, ReplaceAll: &a.ReplaceAll, Overwrite: a.Overwrite,
	}
	if len(a.Edits) == 0 || own.hasText() || own.Delete || own.MoveTo+own.Symbol+own.Before+own.After+own.RenameTo != "" {
		items = append(items, own)
	}
	for i, item := range a.Edits {
		item.FilePath, item.ReplaceAll = cmp.Or(item.FilePath, a.FilePath), cmp.Or(item.ReplaceAll, &a.ReplaceAll)
		item.label = fmt.Sprintf("item %d of edits", i+1)
		items = append(items, item)
	}
	return items
}

// hasText is false for the empty strings that some models send in every field.
func (item editItem) hasText() bool {
	return item.OldString != "" || item.NewString != nil && *item.NewString != ""
}

func (item editItem) check() error {
	switch {
	case item.RenameTo != "" && item.Symbol == "":
		return errors.New("rename_to needs symbol; to rename a file, use move_to")
	case item.RenameTo != "" && (item.hasText() || item.Delete):
		return errors.New("rename_to cannot come with new text or delete; put those in another item of edits")
	case item.FilePath == "" && (item.RenameTo == "" || item.MoveTo != ""):
		return errors.New("file_path is missing")
	case item.Delete && (item.hasText() || item.MoveTo != ""):
		return errors.New(`delete removes the whole file, and cannot come with text or move_to; to remove text, set new_string to ""`)
	case item.Symbol != "" && item.MoveTo != "" && item.RenameTo == "" && !item.hasText():
		return errors.New("move_to moves a whole file, and not a symbol")
	case item.NewString == nil && item.OldString != "":
		return errors.New(`new_string is missing; to remove the text, set it to ""`)
	case item.NewString == nil && !item.Delete && item.MoveTo+item.RenameTo == "":
		return errors.New("there is nothing to do; give old_string and new_string, symbol with new_string or rename_to, move_to, or delete")
	}
	return nil
}

// steps is all that an item does, apart from a rename.
func (item editItem) steps() (steps []edit.Step, err error) {
	if item.Before+item.After != "" {
		return item.insertion()
	}
	if err := item.check(); err != nil {
		return nil, err
	}
	step := edit.Step{Path: item.FilePath, To: item.MoveTo, Symbol: item.Symbol, Old: item.OldString, All: *item.ReplaceAll, Label: item.label}
	if item.NewString != nil {
		step.New = *item.NewString
	}
	add := func(kind edit.Kind) {
		step.Kind = kind
		steps = append(steps, step)
	}
	switch {
	case item.RenameTo != "", item.MoveTo != "" && !item.hasText():
	case item.OldString != "":
		add(edit.Replace)
	case item.Symbol != "":
		add(edit.Redefine)
	case item.Delete:
		add(edit.Delete)
	case item.Overwrite:
		add(edit.Overwrite)
	default:
		add(edit.Create)
	}
	if item.MoveTo != "" {
		add(edit.Move)
	}
	return steps, nil
}

// insertion takes before and after as the symbol. Beside symbol, they are the text, or a switch.
func (item editItem) insertion() ([]edit.Step, error) {
	step := edit.Step{Kind: edit.InsertAfter, Path: item.FilePath, Symbol: cmp.Or(item.Symbol, item.Before+item.After), Label: item.label}
	if item.Before != "" {
		step.Kind = edit.InsertBefore
	}
	if item.hasText() && item.NewString != nil {
		step.New = *item.NewString
	} else if item.Symbol != "" && item.Before+item.After != "true" {
		step.New = item.Before + item.After
	}
	switch {
	case item.FilePath == "":
		return nil, errors.New("file_path is missing")
	case item.Before != "" && item.After != "", item.OldString+item.RenameTo+item.MoveTo != "", item.Delete:
		return nil, errors.New("before or after comes only with new_string; put other changes in other items of edits")
	case step.New == "":
		return nil, errors.New("new_string is missing; it is the text to insert")
	}
	return []edit.Step{step}, nil
}
