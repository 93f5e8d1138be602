package catalog

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/client/llm"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

type delegateArgs struct {
	Task     string   `arg:"task,positional" alias:"prompt,question" doc:"What the model should do. A summary needs none."`
	TaskType string   `arg:"task_type" enum:"ask,summarize,auto,available" default:"ask" doc:"auto tells ask from summarize by the task's words; available lists the back ends."`
	Context  string   `arg:"context" doc:"Text for the model to work on, of any length."`
	Backend  string   `arg:"backend" enum:"auto,ollama,codex,gemini,claude,openai" default:"auto" doc:"openai is any compatible server. auto takes a remote one only if your config allows it."`
	FilePath []string `arg:"file_path,names" alias:"file" doc:"Files for pith to read and send, so that they never pass through the caller."`
}

func (a delegateArgs) Effect() tool.Effect {
	if llm.IsProgram(a.Backend) && a.TaskType != "available" {
		return tool.Reads | tool.Network | tool.Runs
	}
	return tool.Reads | tool.Network
}

// creditTokens is kept from the model's answer for the line that names it.
const creditTokens = 40

var delegateTool = tool.Define(tool.Spec{
	Name:    "delegate",
	Summary: "Have another model answer or summarise; file_path costs you no tokens.",
	Doc:     "Input past the model's window is read in parts and combined. The reply names who answered.",
	Examples: []string{
		"pith delegate --task-type available",
		`pith delegate "Which tests failed, and why?" --file-path build.log`,
	},
	Aliases:   []string{"c3_delegate"},
	Effect:    tool.Reads | tool.Network | tool.Runs,
	MaxTokens: 1200,
	Anywhere:  true,
}, func(ctx context.Context, call *tool.Call, a delegateArgs) (tool.Result, error) {
	if a.TaskType == "available" {
		return llm.Available(ctx, a.Backend)
	}
	material, err := materialOf(ctx, call, a)
	if err != nil {
		return nil, err
	}
	kind := llm.Kind(a.TaskType)
	if a.TaskType == "auto" {
		kind = llm.KindOf(a.Task)
	}
	if strings.TrimSpace(a.Task) == "" && (kind == llm.Ask || material == "") {
		return nil, tool.Usagef("delegate needs task; or task_type=summarize, with context or file_path")
	}
	return llm.Delegate(ctx, llm.Task{
		Backend: a.Backend, Kind: kind, Request: a.Task, Material: material,
		MaxTokens:  max(call.MaxTokens-creditTokens, (call.MaxTokens+1)/2),
		NoPrograms: call.Allows(tool.Runs) != nil,
	})
})

func materialOf(ctx context.Context, call *tool.Call, a delegateArgs) (string, error) {
	if len(a.FilePath) > 0 {
		// A warning would come too late for a file that has left the machine.
		if _, problems := call.Project.ActiveOverlays(); len(problems) > 0 {
			return "", errors.New("no file is sent while a file of exclusions has a mistake; mend that first")
		}
	}
	pieces := []string{a.Context}
	for _, asked := range call.Unsplit(a.FilePath) {
		piece, err := fileToSend(ctx, call, asked)
		if err != nil {
			return "", err
		}
		pieces = append(pieces, piece)
	}
	return strings.TrimSpace(strings.Join(pieces, "\n\n")), nil
}

func fileToSend(ctx context.Context, call *tool.Call, asked string) (string, error) {
	location, err := call.Locate(ctx, asked, pathmatch.File)
	if err != nil {
		return "", err
	}
	files := call.Files()
	if err := files.Readable(location.Path); err != nil {
		return "", err
	}
	content, err := files.Text(location.Path)
	if err != nil {
		return "", err
	}
	sent := string(content)
	// A file of secrets is readable only if it was included on purpose.
	if masked := secret.Mask(sent); masked != sent && !workspace.IsSecret(location.Path) {
		call.Notice("what looked like secrets in " + location.Path + " was masked")
		sent = masked
	}
	if location.Lines != "" {
		var first, last int
		_, _ = fmt.Sscanf(location.Lines, "%d-%d", &first, &last) // a single line leaves last at 0
		lines := text.NewLines([]byte(sent))
		if first < 1 || first > lines.Count() {
			return "", fmt.Errorf("%s has %s; give a range within them", location.Path, text.Plural(lines.Count(), "line"))
		}
		sent = string(lines.Span(first, min(max(first, last), lines.Count())))
	}
	return "File " + location.Path + ":\n" + sent, nil
}
