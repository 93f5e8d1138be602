package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/client/bitbucket"
	"pith/internal/engine"
	"pith/internal/tool"
)

type bitbucketArgs struct {
	Action      string         `arg:"action,required,positional" enum:"status,whoami,list_projects,list_repos,get_repo,list_prs,get_pr,get_pr_diff,get_pr_activities,create_pr,comment_pr,approve_pr,unapprove_pr,decline_pr,merge_pr,list_branches,create_branch,delete_branch,list_commits,list_activity,build_status,repo_settings,update_repo_settings,list_webhooks,create_webhook,delete_webhook,list_permissions"`
	Project     string         `arg:"project" doc:"The project's key; else this checkout's default, else its git remote's."`
	Repo        string         `arg:"repo" doc:"The repository's slug, with the same fallbacks."`
	PullRequest int            `arg:"pr_id" min:"0" doc:"The pull request; also for list_commits and build_status."`
	State       string         `arg:"state" enum:"OPEN,MERGED,DECLINED,ALL" default:"OPEN" doc:"Which pull requests list_prs gives."`
	Title       string         `arg:"title" doc:"For create_pr."`
	Description string         `arg:"description" doc:"For create_pr and update_repo_settings."`
	FromBranch  string         `arg:"from_branch" doc:"For create_pr."`
	ToBranch    string         `arg:"to_branch" doc:"For create_pr; else the default branch."`
	Reviewers   []string       `arg:"reviewers,names" doc:"User names, for create_pr."`
	Body        string         `arg:"body" alias:"text,comment" help:"comment" doc:"The text of comment_pr, or the message of merge_pr's commit."`
	Branch      string         `arg:"branch" doc:"The branch to create or delete, or whose commits or builds to give."`
	StartPoint  string         `arg:"start_point" doc:"Where create_branch starts; else the default branch."`
	Commit      string         `arg:"commit" alias:"sha" doc:"For build_status; else the head of pr_id or branch, else of the default branch."`
	File        string         `arg:"file_path" doc:"One file of get_pr_diff, or the file whose commits to list."`
	Name        string         `arg:"name" doc:"A webhook's name, or a repository's new one."`
	URL         string         `arg:"url" doc:"A webhook's address."`
	Events      []string       `arg:"events,names" doc:"A webhook's events; else repo:refs_changed."`
	Webhook     int            `arg:"webhook_id" min:"0" doc:"For delete_webhook."`
	Settings    map[string]any `arg:"settings" doc:"For update_repo_settings: fields such as description, forkable and public."`
	Limit       int            `arg:"limit" default:"200" min:"1" max:"10000" doc:"The most items of a list."`
	Offset      int            `arg:"offset" min:"0" max:"1000000" doc:"How many items of a list, or lines of one file's diff, to pass over."`
}

func (a bitbucketArgs) Effect() engine.Effect {
	return readsUnless(bitbucket.Writes(a.Action)) | engine.Network
}

var bitbucketTool = tool.Define(tool.Spec{
	Name:      "bitbucket",
	Op:        next.Bitbucket,
	Summary:   "Pull requests, branches, builds and settings on Bitbucket Data Center.",
	Doc:       "It works under the account of `pith bitbucket login`. Every write names its repository, and goes to the edit ledger.",
	Examples:  []string{"pith bitbucket list_prs", "pith bitbucket get_pr_diff --pr-id 7 --file-path shop/cart.py"},
	Effect:    engine.Reads | engine.Writes | engine.Network,
	MaxTokens: 2000,
	Anywhere:  true,
}, func(ctx context.Context, p *engine.Project, a bitbucketArgs) (engine.Result, error) {
	return p.Bitbucket(ctx, bitbucket.Request{
		Action: a.Action, Repository: bitbucket.Repository{Project: a.Project, Repo: a.Repo}, PullRequest: a.PullRequest, Webhook: a.Webhook,
		State: a.State, Title: a.Title, Description: a.Description, FromBranch: a.FromBranch, ToBranch: a.ToBranch, Reviewers: a.Reviewers,
		Body: a.Body, Branch: a.Branch, StartPoint: a.StartPoint, Commit: a.Commit, File: a.File,
		Name: a.Name, URL: a.URL, Events: a.Events, Settings: a.Settings, Offset: a.Offset, Limit: a.Limit,
	})
})
