package bitbucket

import (
	"fmt"
	"maps"
	"slices"

	"pith/internal/base/next"
	"pith/internal/base/words"
)

// Request is one action, with the arguments that any action takes.
type Request struct {
	Action string
	Repository
	PullRequest, Webhook                            int
	State, Title, Description, FromBranch, ToBranch string
	Reviewers, Events                               []string
	Body, Branch, StartPoint, Commit, Name, URL     string
	File                                            string
	Settings                                        map[string]any
	Offset, Limit                                   int
}

// ArgumentError is a request that lacks an argument, or has two that disagree.
type ArgumentError struct{ message string }

func (e *ArgumentError) Error() string { return e.message }

func (r Request) needs(argument string) error {
	return &ArgumentError{fmt.Sprintf("%s %s needs %s", next.Bitbucket, r.Action, argument)}
}

// oneOf gives the value of arguments that mean the same to an action.
func (r Request) oneOf(what string, values ...string) (string, error) {
	given := slices.Compact(slices.DeleteFunc(values, func(value string) bool { return value == "" }))
	if len(given) > 1 {
		return "", r.needs(fmt.Sprintf("one %s, and was given both %q and %q", what, given[0], given[1]))
	}
	return append(given, "")[0], nil
}

// Unused names the arguments that were given, and mean nothing to the action.
func (r Request) Unused() []string {
	wanted := actionNamed(r.Action)
	given := map[string]bool{
		"pr_id": r.PullRequest != 0 && wanted.scope != onPullRequest, "webhook_id": r.Webhook != 0, "state": r.State != "OPEN",
		"title": r.Title != "", "description": r.Description != "", "body": r.Body != "", "reviewers": len(r.Reviewers) > 0,
		"from_branch": r.FromBranch != "", "to_branch": r.ToBranch != "", "branch": r.Branch != "", "start_point": r.StartPoint != "",
		"commit": r.Commit != "", "file_path": r.File != "", "name": r.Name != "", "url": r.URL != "", "events": len(r.Events) > 0, "settings": len(r.Settings) > 0,
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(name string) bool { return !given[name] || words.Among(name, wanted.takes) })
}
