package bitbucket

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const headsPrefix = "refs/heads/"

func headOf(name string) string {
	if strings.HasPrefix(name, "refs/") {
		return name
	}
	return headsPrefix + name
}

func abbreviated(commit string) string { return commit[:min(len(commit), 11)] }

type branch struct {
	ID           string `json:"id"`
	DisplayID    string `json:"displayId"`
	LatestCommit string `json:"latestCommit,omitempty"`
	IsDefault    bool   `json:"isDefault,omitempty"`
}

func (b branch) name() string { return cmp.Or(b.DisplayID, strings.TrimPrefix(b.ID, headsPrefix)) }

func (b branch) String() string {
	if b.IsDefault {
		return joinWords(b.name(), abbreviated(b.LatestCommit), "(default)")
	}
	return joinWords(b.name(), abbreviated(b.LatestCommit))
}

func (c *call) orDefaultBranch(ctx context.Context, named string) (string, error) {
	if named != "" {
		return named, nil
	}
	var found branch
	err := c.get(ctx, c.repositoryAPI()+"/default-branch", nil, &found)
	return headOf(cmp.Or(found.ID, found.DisplayID)), err
}

func (c *call) listBranches(ctx context.Context) (*Answer, error) {
	return list[branch](ctx, c, c.repositoryAPI()+"/branches", nil, "branch")
}

func (c *call) branchName() (string, error) {
	if c.Branch+c.Name == "" {
		return "", c.needs("branch")
	}
	return c.oneOf("branch", c.Branch, c.Name)
}

func (c *call) createBranch(ctx context.Context) (*Answer, error) {
	name, err := c.branchName()
	if err != nil {
		return nil, err
	}
	start, err := c.oneOf("start", c.StartPoint, c.FromBranch, c.Commit)
	if err != nil {
		return nil, err
	}
	if start, err = c.orDefaultBranch(ctx, start); err != nil {
		return nil, err
	}
	var created branch
	err = c.write(ctx, http.MethodPost, branchesAPI+c.path()+"/branches", nil, map[string]string{"name": name, "startPoint": start}, &created)
	return &Answer{Summary: fmt.Sprintf("created branch %s from %s", name, strings.TrimPrefix(start, headsPrefix)), Value: created}, err
}

func (c *call) deleteBranch(ctx context.Context) (*Answer, error) {
	name, err := c.branchName()
	if err != nil {
		return nil, err
	}
	return &Answer{Summary: "deleted branch " + name},
		c.write(ctx, http.MethodDelete, branchesAPI+c.path()+"/branches", nil, map[string]any{"name": headOf(name), "dryRun": false}, nil)
}

type commit struct {
	ID       string    `json:"id"`
	Author   user      `json:"author"`
	Authored timestamp `json:"authorTimestamp"`
	Message  string    `json:"message"`
}

func (c commit) String() string {
	return joinWords(abbreviated(c.ID), c.Authored, c.Author.Name+":", firstLine(c.Message))
}

// commitsAPI lists the commits that the arguments mean, newest first.
func (c *call) commitsAPI() (path string, query url.Values, err error) {
	until, err := c.oneOf("commit or branch", c.Commit, c.Branch, c.FromBranch)
	if c.PullRequest != 0 && until+c.File == "" {
		return c.pullRequestAPI() + "/commits", nil, nil
	}
	if c.PullRequest != 0 {
		err = c.needs("pr_id alone, or else a commit, branch or file_path")
	}
	query = url.Values{}
	for name, value := range map[string]string{"until": until, "path": c.File} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return c.repositoryAPI() + "/commits", query, err
}

func (c *call) listCommits(ctx context.Context) (*Answer, error) {
	path, query, err := c.commitsAPI()
	if err != nil {
		return nil, err
	}
	return list[commit](ctx, c, path, query, "commit")
}

type build struct {
	State       string `json:"state"`
	Key         string `json:"key"`
	Name        string `json:"name,omitempty"`
	URL         string `json:"url"`
	Description string `json:"description,omitempty"`
}

func (b build) String() string {
	return joinWords(b.State, cmp.Or(b.Name, b.Key), b.URL, firstLine(b.Description))
}

// builtCommit is the whole id of the commit whose builds are asked for. The
// builds' API knows no repository, so it cannot complete the ids that lists print.
func (c *call) builtCommit(ctx context.Context) (string, error) {
	const sha1Digits = 40
	if len(c.Commit) >= sha1Digits && strings.Trim(c.Commit, "0123456789abcdef") == "" {
		return c.Commit, nil
	}
	if strings.Trim(c.Commit, ".") != "" {
		var found commit
		err := c.get(ctx, c.repositoryAPI()+"/commits/"+url.PathEscape(c.Commit), nil, &found)
		return found.ID, err
	}
	if c.Commit != "" {
		return "", c.needs("commit: a commit's id")
	}
	if c.PullRequest != 0 {
		var found pullRequest
		err := c.get(ctx, c.pullRequestAPI(), nil, &found)
		return found.From.LatestCommit, err
	}
	head, err := c.orDefaultBranch(ctx, cmp.Or(c.Branch, c.FromBranch))
	if err != nil {
		return "", err
	}
	commits, err := pages[commit](ctx, c.Client, c.repositoryAPI()+"/commits", url.Values{"until": {head}}, 0)
	if err != nil {
		return "", err
	}
	if len(commits) == 0 {
		return "", fmt.Errorf("%s has no commits", head)
	}
	return commits[0].ID, nil
}

func (c *call) buildStatus(ctx context.Context) (*Answer, error) {
	id, err := c.builtCommit(ctx)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, c.needs("commit: a commit's id")
	}
	answer, err := list[build](ctx, c, buildsAPI+"/commits/"+url.PathEscape(id), nil, "build")
	answer.Summary += " of " + abbreviated(id)
	return answer, err
}
