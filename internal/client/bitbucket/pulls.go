package bitbucket

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

type user struct {
	Name string `json:"name"`
}

type participant struct {
	User   user   `json:"user"`
	Status string `json:"status,omitempty"`
}

type links struct {
	Self  []link `json:"self,omitempty"`
	Clone []link `json:"clone,omitempty"`
}

type link struct {
	Href string `json:"href"`
}

func (l links) lines() (lines []string) {
	for _, each := range append(l.Self, l.Clone...) {
		lines = append(lines, each.Href)
	}
	return lines
}

type pullRequest struct {
	ID          int           `json:"id"`
	Version     int           `json:"version"`
	Title       string        `json:"title"`
	Description string        `json:"description,omitempty"`
	State       string        `json:"state"`
	Updated     timestamp     `json:"updatedDate"`
	From        branch        `json:"fromRef"`
	To          branch        `json:"toRef"`
	Author      participant   `json:"author"`
	Reviewers   []participant `json:"reviewers"`
	Links       links         `json:"links"`
}

func (p pullRequest) String() string {
	return fmt.Sprintf("#%d %s %s (%s → %s, by %s)", p.ID, p.State, firstLine(p.Title), p.From.name(), p.To.name(), p.Author.User.Name)
}

func (c *call) pullRequestAPI() string {
	return c.repositoryAPI() + "/pull-requests/" + strconv.Itoa(c.PullRequest)
}

func (c *call) listPullRequests(ctx context.Context) (*Answer, error) {
	return list[pullRequest](ctx, c, c.repositoryAPI()+"/pull-requests", url.Values{"state": {c.State}}, "pull request")
}

func (c *call) getPullRequest(ctx context.Context) (*Answer, error) {
	var found pullRequest
	err := c.get(ctx, c.pullRequestAPI(), nil, &found)
	answer := &Answer{Summary: found.String(), Value: found, lines: append(found.Links.lines(), "updated "+found.Updated.String())}
	for _, reviewer := range found.Reviewers {
		answer.lines = append(answer.lines, joinWords("reviewer", reviewer.User.Name, reviewer.Status))
	}
	if found.Description != "" {
		answer.lines = append(answer.lines, strings.Split(found.Description, "\n")...)
	}
	return answer, err
}

type comment struct {
	ID      int       `json:"id"`
	Text    string    `json:"text"`
	Author  user      `json:"author"`
	Replies []comment `json:"comments,omitempty"`
}

func (c comment) thread(indent string) string {
	thread := strings.ReplaceAll(strings.TrimSpace(c.Text), "\n", "\n"+indent)
	for _, reply := range c.Replies {
		thread += "\n" + indent + reply.Author.Name + ": " + reply.thread(indent+"  ")
	}
	return thread
}

type activity struct {
	Created timestamp `json:"createdDate"`
	User    user      `json:"user"`
	Action  string    `json:"action"`
	Comment *comment  `json:"comment,omitempty"`
	Anchor  *struct {
		Path string `json:"path"`
		Line int    `json:"line"`
	} `json:"commentAnchor,omitempty"`
}

func (a activity) String() string {
	line := joinWords(a.Created, a.User.Name, a.Action)
	if a.Anchor != nil {
		line += fmt.Sprintf(" at %s:%d", a.Anchor.Path, a.Anchor.Line)
	}
	if a.Comment != nil {
		line += ": " + a.Comment.thread("  ")
	}
	return line
}

func (c *call) listActivities(ctx context.Context) (*Answer, error) {
	return list[activity](ctx, c, c.pullRequestAPI()+"/activities", nil, "activity")
}

func (c *call) createPullRequest(ctx context.Context) (*Answer, error) {
	if c.Title == "" || c.FromBranch == "" {
		return nil, c.needs("title and from_branch")
	}
	target, err := c.orDefaultBranch(ctx, c.ToBranch)
	if err != nil {
		return nil, err
	}
	reference := func(name string) map[string]any {
		return map[string]any{"id": headOf(name), "repository": map[string]any{"slug": c.Repo, "project": map[string]any{"key": c.Project}}}
	}
	reviewers := []participant{}
	for _, name := range c.Reviewers {
		reviewers = append(reviewers, participant{User: user{name}})
	}
	var created pullRequest
	err = c.write(ctx, http.MethodPost, c.repositoryAPI()+"/pull-requests", nil, map[string]any{
		"title": c.Title, "description": cmp.Or(c.Description, c.Body), "fromRef": reference(c.FromBranch), "toRef": reference(target), "reviewers": reviewers,
	}, &created)
	return &Answer{Summary: "created pull request " + created.String(), Value: created, lines: created.Links.lines()}, err
}

func (c *call) comment(ctx context.Context) (*Answer, error) {
	body := cmp.Or(c.Body, c.Description)
	if strings.TrimSpace(body) == "" {
		return nil, c.needs("body: the comment")
	}
	var created comment
	err := c.write(ctx, http.MethodPost, c.pullRequestAPI()+"/comments", nil, map[string]string{"text": body}, &created)
	return &Answer{Summary: fmt.Sprintf("commented on pull request #%d", c.PullRequest), Value: created}, err
}

func (c *call) approve(ctx context.Context) (*Answer, error) {
	return &Answer{Summary: fmt.Sprintf("approved pull request #%d", c.PullRequest)},
		c.write(ctx, http.MethodPost, c.pullRequestAPI()+"/approve", nil, nil, nil)
}

func (c *call) unapprove(ctx context.Context) (*Answer, error) {
	return &Answer{Summary: fmt.Sprintf("took back the approval of pull request #%d", c.PullRequest)},
		c.write(ctx, http.MethodDelete, c.pullRequestAPI()+"/approve", nil, nil, nil)
}

func (c *call) decline(ctx context.Context) (*Answer, error) { return c.close(ctx, "decline") }

func (c *call) merge(ctx context.Context) (*Answer, error) { return c.close(ctx, "merge") }

// close sends the current version, which the server demands. If that is out of
// date, the pull request changed just now, and someone should look again.
func (c *call) close(ctx context.Context, verb string) (*Answer, error) {
	var current pullRequest
	if err := c.get(ctx, c.pullRequestAPI(), nil, &current); err != nil {
		return nil, err
	}
	if current.State != "OPEN" {
		return nil, fmt.Errorf("cannot %s pull request #%d: it is %s already", verb, c.PullRequest, strings.ToLower(current.State))
	}
	version := url.Values{"version": {strconv.Itoa(current.Version)}}
	body := map[string]any{"version": current.Version}
	if verb == "merge" && c.Body != "" {
		body["message"] = c.Body
	}
	if err := c.write(ctx, http.MethodPost, c.pullRequestAPI()+"/"+verb, version, body, &current); err != nil {
		return nil, fmt.Errorf("cannot %s pull request #%d: %w", verb, c.PullRequest, err)
	}
	return &Answer{Summary: verb + "d pull request " + current.String(), Value: current}, nil
}
