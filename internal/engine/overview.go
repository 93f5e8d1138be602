package engine

import (
	"context"
	"errors"
	"fmt"

	"pith/internal/base/config"
	"pith/internal/base/glob"
	"pith/internal/base/source"
	"pith/internal/find/baseline"
	"pith/internal/find/overview"
	"pith/internal/find/pathmatch"
)

// Baselines is the recorded changes to the project's symbols.
func (p *Project) Baselines() *baseline.Store { return p.Tree(p.Client.engine.Tree).Baselines }

// coverage fills in what was asked from the settings.
func (p *Project) coverage(asked config.TreeSettings) (overview.Coverage, error) {
	if err := asked.Check(); err != nil {
		return overview.Coverage{}, Usagef("%v", err)
	}
	if p.library != nil {
		return overview.NewCoverage(asked) // the project's settings are about its own files
	}
	return p.Tree(p.Client.engine.Tree).Coverage(asked)
}

// covered is the project under one call's coverage.
type covered struct {
	overview.Coverage
	view    *source.View
	builder *overview.Builder
}

func (p *Project) cover(ctx context.Context, asked config.TreeSettings) (c covered, err error) {
	if c.Coverage, err = p.coverage(asked); err == nil {
		c.builder = p.Tree(p.Client.engine.Tree).Builder
		c.view, err = p.View(ctx)
	}
	return c, err
}

func (c covered) key() baseline.Key    { return baseline.Key{Syntax: c.Syntax, Hash: c.Hash()} }
func (c covered) files() baseline.Tree { return c.builder.Track(c.view, c.Coverage) }

// Overview describes the project or a path in it, leaving out its first skip entries.
func (p *Project) Overview(ctx context.Context, settings config.TreeSettings, dependency, path string, skip int) (*overview.Overview, error) {
	p, err := p.InPackage(ctx, dependency, path)
	if err != nil {
		return nil, err
	}
	if p.library != nil && path == "" {
		path = p.top()
	}
	c, err := p.cover(ctx, settings)
	if err != nil {
		return nil, err
	}
	request := overview.Request{Scope: c.Coverage, Skip: skip, MaxTokens: p.MaxTokens}
	// An overview fills its budget, so less detail alone would only show more files.
	if c.Reasoning == "low" && !p.OwnBudget {
		request.MaxTokens /= 4
	}
	if request.Path, err = p.overviewPath(ctx, path); err != nil {
		return nil, err
	}
	return c.builder.Overview(ctx, c.view, request)
}

// overviewPath is the asked path as the index knows it, with "" for the root.
func (p *Project) overviewPath(ctx context.Context, asked string) (string, error) {
	if asked == "/" {
		return "", nil
	}
	location, err := p.locateReadable(ctx, asked, pathmatch.FileOrFolder)
	if err != nil && location.Path == "" && glob.IsWild(asked) {
		return "", fmt.Errorf("%w; give a glob as include", err)
	}
	if err != nil {
		return "", err
	}
	path, err := p.Workspace.Real(location.Path)
	if path == "." {
		return "", err
	}
	return path, err
}

// RecordRevision records the symbols that changed since the last time.
func (p *Project) RecordRevision(ctx context.Context, settings config.TreeSettings) (*baseline.Checked, error) {
	c, err := p.cover(ctx, settings)
	if err != nil {
		return nil, err
	}
	checked, err := p.Baselines().Check(ctx, c.key(), c.files())
	if err == nil {
		checked.WholeText = c.Reasoning == "high"
	}
	return checked, err
}

// ResetBaseline makes the revisions count from the start again.
func (p *Project) ResetBaseline(ctx context.Context, settings config.TreeSettings) (*baseline.Checked, error) {
	c, err := p.cover(ctx, settings)
	if err != nil {
		return nil, err
	}
	return p.Baselines().Reset(ctx, c.key(), c.files())
}

// Revisions lists the recorded changes, and then those not yet recorded.
func (p *Project) Revisions(ctx context.Context, settings config.TreeSettings, query baseline.Query) (*baseline.Revisions, error) {
	c, err := p.cover(ctx, settings)
	if err != nil {
		return nil, err
	}
	query.Hidden = p.Overlays.Hidden
	return p.Baselines().Revisions(ctx, c.key(), c.files(), query)
}

// ChangeTexts gives the text of recorded changes, by their hashes.
func (p *Project) ChangeTexts(hashes []string) (*baseline.Texts, error) {
	texts := p.Baselines().Find(hashes)
	if len(texts.Entries) == 0 {
		return nil, errors.New(texts.Missing())
	}
	for _, entry := range texts.Entries {
		if hiddenBy := p.Overlays.Of(entry.Path).HiddenBy; hiddenBy != "" {
			return nil, fmt.Errorf("%s is in %s, which is %s", entry.Hash, entry.Path, hiddenBy)
		}
	}
	return texts, nil
}

// WriteTreeSettings adds the coverage now in force to the settings file.
func (p *Project) WriteTreeSettings(settings config.TreeSettings) (Message, error) {
	coverage, err := p.coverage(settings)
	if err != nil {
		return Message{}, err
	}
	name, err := p.Tree(p.Client.engine.Tree).WriteStarter(coverage)
	return Message{"wrote " + name}, err
}
