// Package bitbucket speaks to Bitbucket Data Center and Server, and keeps the
// user's accounts. It never puts a token in a file or a reply, and never sends
// a write twice.
package bitbucket

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"pith/internal/base/text"
	"pith/internal/client/httpcall"
)

// The REST roots, which come after the server's context path.
const (
	coreAPI     = "/rest/api/1.0"
	branchesAPI = "/rest/branch-utils/1.0"
	buildsAPI   = "/rest/build-status/1.0"
)

const (
	pageSize     = 100
	mostPages    = 1000
	largestReply = 64 << 20
)

// Client is one account's connection.
type Client struct {
	Account Account
	http    *httpcall.Client
}

func newClient(account Account, token string) (*Client, error) {
	connection, err := httpcall.New(account.URL, httpcall.Options{
		Service: "Bitbucket", Token: token, CAFile: account.CAFile, MaxBytes: largestReply,
		// Without this, a POST with no body can fail the XSRF check.
		Header: http.Header{"X-Atlassian-Token": {"no-check"}, "Accept": {"application/json"}},
	})
	return &Client{account, connection}, err
}

func (c *Client) get(ctx context.Context, path string, query url.Values, into any) error {
	return inWords(c.http.JSON(ctx, httpcall.Request{Path: path, Query: query, Retry: true}, into))
}

// ErrUnknownOutcome marks a write that the server may or may not have applied.
var ErrUnknownOutcome = errors.New("it was not sent again and may have taken effect, so look before you repeat it")

// write sends a change once. Into may be nil.
func (c *Client) write(ctx context.Context, method, path string, query url.Values, body, into any) error {
	response, err := c.http.Do(ctx, httpcall.Request{Method: method, Path: path, Query: query, Body: body})
	if status := httpcall.Status(err); err != nil && (status == 0 || status >= http.StatusInternalServerError) {
		return fmt.Errorf("%w; %w", inWords(err), ErrUnknownOutcome)
	} else if err != nil {
		return inWords(err)
	}
	if len(bytes.TrimSpace(response.Body)) > 0 && !json.Valid(response.Body) {
		return fmt.Errorf("%w; %w", c.notBitbucket(), ErrUnknownOutcome)
	}
	if into != nil {
		// The change is made, whatever fields the reply has.
		_ = json.Unmarshal(response.Body, into)
	}
	return nil
}

// pages follows a list until it has more than limit values, or all.
func pages[T any](ctx context.Context, c *Client, path string, query url.Values, limit int) ([]T, error) {
	values, asked := []T{}, url.Values{"limit": {strconv.Itoa(min(limit+1, pageSize))}}
	maps.Copy(asked, query)
	for range mostPages {
		var page struct {
			Values        []T
			IsLastPage    bool
			NextPageStart *int
		}
		if err := c.get(ctx, path, asked, &page); err != nil {
			return nil, err
		}
		if values = append(values, page.Values...); page.IsLastPage || page.NextPageStart == nil || len(values) > limit {
			return values, nil
		}
		next := strconv.Itoa(*page.NextPageStart)
		if next == asked.Get("start") {
			break
		}
		asked.Set("start", next)
	}
	return nil, fmt.Errorf("the pages of %s do not end; ask for fewer with limit", path)
}

// userName asks who the token is. The API has no call for that, but names the
// user in a header of any reply that needed the token. A project's or a
// repository's token has no user.
func (c *Client) userName(ctx context.Context) (string, error) {
	response, err := c.http.Do(ctx, httpcall.Request{Path: coreAPI + "/projects", Query: url.Values{"limit": {"1"}}, Retry: true})
	if err != nil {
		return "", inWords(err)
	}
	if !json.Valid(response.Body) {
		return "", c.notBitbucket()
	}
	return url.QueryUnescape(response.Header.Get("X-AUSERNAME"))
}

func (c *Client) notBitbucket() error {
	return fmt.Errorf("%s does not answer as Bitbucket does; it may be a sign-in page, or an address that lacks its context path", c.Account.URL)
}

// serverError is an error reply, in the server's own words.
type serverError struct {
	message string
	cause   error
}

func (r *serverError) Error() string { return r.message }
func (r *serverError) Unwrap() error { return r.cause }

func inWords(err error) error {
	refused, isRefusal := errors.AsType[*httpcall.StatusError](err)
	if !isRefusal {
		return err
	}
	var body struct {
		Errors []struct {
			Message    string
			Conflicted bool
			Vetoes     []struct{ SummaryMessage, DetailedMessage string }
		}
	}
	var said []string
	_ = json.Unmarshal(refused.Body, &body)
	for _, problem := range body.Errors {
		if said = append(said, problem.Message); problem.Conflicted {
			said = append(said, "conflict: the branches conflict, so merge or rebase them first")
		}
		for _, veto := range problem.Vetoes {
			said = append(said, strings.TrimSuffix("veto: "+veto.SummaryMessage+": "+veto.DetailedMessage, ": "))
		}
	}
	message := refused.Error()
	if len(said) > 0 {
		const longestMessage = 2000
		message = text.Shorten(fmt.Sprintf("Bitbucket answered %d: %s", refused.Status, strings.Join(said, "\n")), longestMessage)
	}
	return &serverError{message + nextMove(refused.Status), err}
}

func nextMove(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "\nthe token is wrong, has expired, or lacks the permission: pith bitbucket login --url URL"
	case http.StatusForbidden:
		return "\nthe token needs a higher permission for this"
	case http.StatusNotFound:
		return "\ncheck project, repo and any id; list_projects and list_repos show what the token can see"
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return "\nthe request was not sent on; the server may have moved or want a sign-in, and action=status checks it"
	case http.StatusConflict:
		return "\nnothing was changed"
	}
	return ""
}
