// Package setup adds pith to the settings of coding agents, checks them, and
// takes it out again. It never changes a byte that is not its own, touches a
// shell profile or grants a permission.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/userdir"
	"pith/internal/front/hook"
)

// A Request says what to set up or remove.
type Request struct {
	Target
	Clients []Client
	Program string      // the command that starts pith
	Options [][]string  // for the server, each a flag and any value
	Agent   string      // for the hooks, if the server is given one
	Hooks   []hook.Kind // to add; for Remove, to take out while the rest stays
}

// A Plan is the changes that a request comes to. Nothing is written until Apply.
type Plan struct {
	request  Request
	removing bool
	files    []*file
	steps    []step
	notes    []string
}

// A step is one part in one file, for one client.
type step struct {
	client     Client
	what, path string
	part       part
	file       *file
	changed    bool
	had        bool // the file held the part, in some form
	err        error
}

func (r Request) server(client Client) serverPart {
	return serverPart{client, r.Root, r.Program, r.Options}
}

func (r Request) hooks(client Client, kinds ...hook.Kind) hooksPart {
	return hooksPart{hook.For(client.Name), r.Program, r.Agent, kinds}
}

// Add plans to put pith in each client's settings.
func Add(request Request) *Plan {
	p := &Plan{request: request}
	for _, client := range request.Clients {
		layout := request.layout(client)
		p.step(client, "server", request.choose(layout.config), request.server(client))
		guidancePath := request.guidanceFile(client)
		p.step(client, "guidance", guidancePath, guidancePart{frontMatter: layout.frontMatter, hides: request.hiddenBy(guidancePath)})
		if request.needsImporter(client) {
			p.step(client, "import", request.absolute(layout.importer), guidancePart{imports: true})
		}
		p.step(client, "skill", request.choose(layout.skill), skillPart{})
		p.addHooks(client)
		if entry, path, _ := request.entry(client); entry.IsOff() {
			p.notes = append(p.notes, fmt.Sprintf("%s does not start pith: its entry in %s is switched off.", client.Title, request.show(path)))
		}
		if client.approval != "" && request.Root != "" {
			p.notes = append(p.notes, fmt.Sprintf("%s %s.", client.Title, client.approval))
		}
	}
	for _, f := range p.files {
		f.settleAdded()
	}
	return p
}

func (p *Plan) addHooks(client Client) {
	for _, kind := range p.request.Hooks {
		part := p.request.hooks(client, kind)
		if !part.client.Has(kind) {
			p.notes = append(p.notes, fmt.Sprintf("%s gets no %s: it has no hook that pith can use for that.", client.Title, kind))
			continue
		}
		p.step(client, string(kind), p.request.choose(p.request.layout(client).hooks), part)
		if client.hookReview != "" {
			p.notes = append(p.notes, fmt.Sprintf("%s %s.", client.Title, client.hookReview))
		}
	}
}

// Remove plans to take pith out of each client's settings.
func Remove(request Request) *Plan {
	p := &Plan{request: request, removing: true}
	kinds := request.Hooks
	if len(kinds) == 0 {
		kinds = hook.Kinds()
	}
	// Guidance that several could read is put down to one that has pith.
	var having, lacking []Client
	for _, client := range request.Clients {
		if _, path, _ := request.entry(client); path != "" {
			having = append(having, client)
		} else {
			lacking = append(lacking, client)
		}
	}
	for _, client := range append(having, lacking...) {
		layout := request.layout(client)
		for _, path := range request.existing(layout.hooks) {
			p.step(client, "hooks", path, request.hooks(client, kinds...))
		}
		if len(request.Hooks) > 0 {
			continue
		}
		for _, path := range request.existing(layout.config) {
			p.step(client, "server", path, request.server(client))
		}
		for _, path := range append(request.existing(layout.guidance), request.existing(layout.formerGuidance)...) {
			if !p.readByAnother(path) {
				p.step(client, "guidance", path, guidancePart{frontMatter: layout.frontMatter})
			}
		}
		for _, path := range request.existing(layout.skill) {
			if !p.readByAnother(path) {
				p.step(client, "skill", path, skillPart{})
			}
		}
	}
	for _, f := range p.files {
		switch f.settleRemoved(); {
		case f.released && f.strip(f.after) != f.after:
			p.notes = append(p.notes, request.show(f.path)+" had pith in it before set-up, and keeps that. Remove once more to take it out.")
		case slices.Contains(f.parts, part(skillPart{})) && strings.Contains(f.after, sealStart):
			p.notes = append(p.notes, request.show(f.path)+" stays, since it has your changes.")
		}
	}
	return p
}

// readByAnother says that a client which keeps pith reads this guidance or skill too.
func (p *Plan) readByAnother(path string) bool {
	return slices.ContainsFunc(Clients(), func(other Client) bool {
		leaving := slices.ContainsFunc(p.request.Clients, func(client Client) bool { return client.Name == other.Name })
		read := []string{realPath(p.request.guidanceFile(other)), realPath(p.request.choose(p.request.layout(other).skill))}
		if leaving || !slices.Contains(read, realPath(path)) {
			return false
		}
		_, config, err := p.request.entry(other)
		return config != "" && err == nil
	})
}

func (p *Plan) step(client Client, what, path string, part part) {
	if path == "" {
		return
	}
	f, err := p.open(path)
	if p.removing && (errors.Is(err, errOutside) || err == nil && !strings.Contains(strings.ToLower(f.before), serverName)) {
		return // set-up was never here, so the file's troubles are none of its business
	}
	s := step{client: client, what: what, path: path, part: part, file: f, err: err}
	if err == nil {
		f.parts = append(append(f.parts, part), p.request.partsIn(client, path)...)
		change, before := part.add, f.after
		if p.removing {
			change = part.remove
		}
		without, _ := part.remove(before)
		s.had, s.err = without != before, f.edit(change)
		s.changed = f.after != before
	}
	p.steps = append(p.steps, s)
}

// partsIn gives the server and hooks that a file may hold from another set-up.
// Its receipt has to lead back past all of them.
func (r Request) partsIn(client Client, path string) (parts []part) {
	if path == r.choose(r.layout(client).hooks) {
		parts = append(parts, r.hooks(client, hook.Kinds()...))
	}
	if path == r.choose(r.layout(client).config) {
		parts = append(parts, r.server(client))
	}
	return parts
}

// open reads a file once, however many clients share it.
func (p *Plan) open(path string) (*file, error) {
	for _, f := range p.files {
		if f.path == realPath(path) {
			return f, nil
		}
	}
	f, err := p.request.read(path)
	if err == nil {
		p.files = append(p.files, f)
	}
	return f, err
}

// Apply writes the plan. A file that cannot be written does not stop the others.
func (p *Plan) Apply() {
	var emptied []string
	for _, f := range p.files {
		if f.record {
			f.receipt.Project = p.request.Root
		}
		if err := f.write(); err != nil {
			p.fail(f, err)
		} else if f.released && f.receipt != nil {
			emptied = append(append(emptied, f.receipt.Folders...), filepath.Dir(receiptPath(f.path)), userdir.Config())
		}
	}
	// Deepest first. A folder that is not empty stays.
	slices.SortFunc(emptied, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, folder := range emptied {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder)
		}
	}
}

func (p *Plan) fail(f *file, err error) {
	for i, s := range p.steps {
		if s.file == f && s.changed {
			p.steps[i].err = err
		}
	}
}

// Err says whether some of the work is left to the user.
func (p *Plan) Err() error {
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.err != nil }) {
		return errors.New("some files were left alone; see above")
	}
	return nil
}
