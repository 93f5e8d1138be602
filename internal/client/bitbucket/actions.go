package bitbucket

import (
	"context"
	"fmt"
	"net/url"
)

// requirement is how much of a repository an action must be told.
type requirement uint8

const (
	onServer requirement = iota
	onProject
	onRepository
	onPullRequest
)

type action struct {
	scope  requirement
	writes bool
	run    func(*call, context.Context) (*Answer, error)
	takes  string // the arguments that it reads, beside its scope's and a list's
}

// call is a request on its way to one server.
type call struct {
	*Client
	Request
}

func actionNamed(name string) action {
	return map[string]action{
		"whoami":        {onServer, false, (*call).whoAmI, ""},
		"list_projects": {onServer, false, (*call).listProjects, ""},
		"list_repos":    {onProject, false, (*call).listRepositories, ""},
		"get_repo":      {onRepository, false, (*call).getRepository, ""},

		"list_prs":          {onRepository, false, (*call).listPullRequests, "state"},
		"get_pr":            {onPullRequest, false, (*call).getPullRequest, ""},
		"get_pr_diff":       {onPullRequest, false, (*call).getDiff, "file_path"},
		"get_pr_activities": {onPullRequest, false, (*call).listActivities, ""},
		"create_pr":         {onRepository, true, (*call).createPullRequest, "title description body from_branch to_branch reviewers"},
		"comment_pr":        {onPullRequest, true, (*call).comment, "body description"},
		"approve_pr":        {onPullRequest, true, (*call).approve, ""},
		"unapprove_pr":      {onPullRequest, true, (*call).unapprove, ""},
		"decline_pr":        {onPullRequest, true, (*call).decline, ""},
		"merge_pr":          {onPullRequest, true, (*call).merge, "body"},

		"list_branches": {onRepository, false, (*call).listBranches, ""},
		"create_branch": {onRepository, true, (*call).createBranch, "branch name start_point from_branch commit"},
		"delete_branch": {onRepository, true, (*call).deleteBranch, "branch name"},
		"list_commits":  {onRepository, false, (*call).listCommits, "pr_id branch from_branch commit file_path"},
		"list_activity": {onRepository, false, (*call).listCommits, "pr_id branch from_branch commit file_path"},
		"build_status":  {onRepository, false, (*call).buildStatus, "pr_id branch from_branch commit"},

		"repo_settings":        {onRepository, false, (*call).getRepository, ""},
		"update_repo_settings": {onRepository, true, (*call).updateSettings, "settings name description"},
		"list_webhooks":        {onRepository, false, (*call).listWebhooks, ""},
		"create_webhook":       {onRepository, true, (*call).createWebhook, "name url events"},
		"delete_webhook":       {onRepository, true, (*call).deleteWebhook, "webhook_id"},
		"list_permissions":     {onRepository, false, (*call).listPermissions, ""},
	}[name]
}

// Writes reports whether an action changes something on the server.
func Writes(action string) bool { return actionNamed(action).writes }

// Do runs an action under the active account.
func Do(ctx context.Context, checkout Checkout, request Request) (*Answer, error) {
	if request.Action == "status" {
		return status(ctx, checkout)
	}
	wanted := actionNamed(request.Action)
	if wanted.scope == onPullRequest && request.PullRequest == 0 {
		return nil, request.needs("pr_id; list_prs shows them")
	}
	client, err := Connect(ctx)
	if err != nil {
		return nil, err
	}
	if wanted.scope == onServer {
		return wanted.run(&call{client, request}, ctx)
	}
	var elsewhere string
	if request.Repository, elsewhere, err = checkout.complete(ctx, request.Repository, client.Account); err != nil {
		return nil, err
	}
	if other, err := accountAt(elsewhere); err != nil {
		return nil, err
	} else if other != nil {
		return nil, fmt.Errorf("this checkout's remote is on %s, but %s is active; the user switches with `pith bitbucket use %s`, or %w", elsewhere, client.Account, other, errNoRepository)
	}
	if wanted.scope == onProject {
		request.Repo = ""
	}
	if request.Project == "" || request.Repo == "" && wanted.scope != onProject {
		return nil, fmt.Errorf("no repository for %s: %w", request.Action, errNoRepository)
	}
	answer, err := wanted.run(&call{client, request}, ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Repository, err)
	}
	if answer.Repository = request.String(); elsewhere != "" && wanted.writes {
		answer.Summary += fmt.Sprintf(" (on %s; the remote that named it is on %s)", client.Account.host(), elsewhere)
	}
	return answer, nil
}

// list answers with the values at a path.
func list[T fmt.Stringer](ctx context.Context, c *call, path string, query url.Values, noun string) (*Answer, error) {
	values, err := pages[T](ctx, c.Client, path, query, c.Offset+c.Limit)
	return listOf(values, c.Request, noun), err
}

func (c *call) repositoryAPI() string { return coreAPI + c.path() }
