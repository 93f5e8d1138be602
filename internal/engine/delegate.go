package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/client/llm"
	"pith/internal/find/pathmatch"
)

// DelegateRequest is a task for another model, with the text and files to work on.
type DelegateRequest struct {
	Task    string
	Kind    string // an llm.Kind, auto to go by the task's words, or available
	Context string
	Backend string
	Paths   []string
}

// Effect says that some back ends are programs.
func (r DelegateRequest) Effect() Effect {
	if llm.IsProgram(r.Backend) && r.Kind != "available" {
		return Reads | Network | Runs
	}
	return Reads | Network
}

// Backends says which of the back ends that a request allows can be used.
func (p *Project) Backends(ctx context.Context, r DelegateRequest) (*llm.Availability, error) {
	return llm.Available(ctx, r.Backend, false)
}

// SetUpBackends is Backends, without a look at the ports where a server might be.
func (p *Project) SetUpBackends(ctx context.Context, r DelegateRequest) (*llm.Availability, error) {
	return llm.Available(ctx, r.Backend, true)
}

// Delegate has another model answer or summarise.
func (p *Project) Delegate(ctx context.Context, r DelegateRequest) (*llm.Answer, error) {
	// This much is kept from the model's answer for the line that names it.
	const creditTokens = 40
	material, err := p.material(ctx, r)
	if err != nil {
		return nil, err
	}
	kind := llm.Kind(r.Kind)
	if r.Kind == "auto" {
		kind = llm.KindOf(r.Task)
	}
	if strings.TrimSpace(r.Task) == "" && (kind == llm.Ask || material == "") {
		return nil, Usagef("%s needs task; or task_type=summarize, with context or file_path", p.Name)
	}
	return llm.Delegate(ctx, llm.Task{
		Backend: r.Backend, Kind: kind, Request: r.Task, Material: material,
		MaxTokens:  max(p.MaxTokens-creditTokens, (p.MaxTokens+1)/2),
		NoPrograms: p.Allows(Runs) != nil,
	})
}

// Summarize has a back end, if one is named, do a task on a result. The reply
// is whole without it, so a failure is only a notice.
func (p *Project) Summarize(ctx context.Context, backend, task string, material Result) string {
	const materialTokens = 8000
	if backend == "" {
		return ""
	}
	request := DelegateRequest{Task: task, Kind: "summarize", Context: budget.Fit(materialTokens, material.Render), Backend: strings.ToLower(backend)}
	answer, err := Step(ctx, p.WithBudget(p.MaxTokens/3), next.Delegate, (*Project).Delegate, request)
	if err != nil {
		p.Notice(fmt.Sprintf("no summary from %s: %v", backend, err))
		return ""
	}
	return strings.TrimSpace(answer.Text) + "\n" + answer.Credit()
}

func (p *Project) material(ctx context.Context, r DelegateRequest) (string, error) {
	if len(r.Paths) > 0 {
		// A warning would come too late for a file that has left the machine.
		if _, problems := p.ActiveOverlays(); len(problems) > 0 {
			return "", errors.New("no file is sent while a file of exclusions has a mistake; mend that first")
		}
	}
	pieces := []string{r.Context}
	for _, asked := range p.joinIfOnePath(r.Paths) {
		piece, err := p.fileToSend(ctx, asked)
		if err != nil {
			return "", err
		}
		pieces = append(pieces, piece)
	}
	return strings.TrimSpace(strings.Join(pieces, "\n\n")), nil
}

func (p *Project) fileToSend(ctx context.Context, asked string) (string, error) {
	location, err := p.Locate(ctx, asked, pathmatch.File)
	if err != nil {
		return "", err
	}
	content, err := p.Files().Text(location.Path)
	if err != nil {
		return "", err
	}
	sent := string(content)
	// A file of secrets is readable only if it was included on purpose.
	if masked := secret.Mask(sent); masked != sent && !workspace.IsSecret(location.Path) {
		p.Notice("what looked like secrets in " + location.Path + " was masked")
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
