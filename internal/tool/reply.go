package tool

import (
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/engine"
)

// Reply is the answer to a call.
type Reply struct {
	Result  engine.Result
	Notices []string
	Text    string // the notices and the result, within the budget
	budget  int
}

func newReply(result engine.Result, notices []string, tokens int, isJSON bool) *Reply {
	reply := &Reply{Result: result, Notices: notices}
	if passed, ok := result.(*Reply); ok {
		if len(notices) == 0 {
			return passed
		}
		reply = &Reply{Result: passed.Result, Notices: slices.Concat(notices, passed.Notices), budget: passed.budget}
	}
	if reply.budget = cmp.Or(reply.budget, tokens); !isJSON {
		reply.Text = budget.Fit(reply.budget, reply.Render)
	}
	return reply
}

// Render makes a Reply the result of a gateway.
func (r *Reply) Render(page *budget.Page) {
	for _, notice := range r.Notices {
		page.Within(max(page.Left()/3, 1), func(part *budget.Page) { part.Must(notice) })
	}
	r.Result.Render(page)
}

// add puts further notices into a reply, and fits its text again.
func (r *Reply) add(notices []string) {
	notices = slices.DeleteFunc(notices, func(notice string) bool { return notice == "" })
	if r.Notices = append(r.Notices, notices...); len(notices) > 0 && r.Text != "" {
		r.Text = budget.Fit(r.budget, r.Render)
	}
}

// fittedError is an error with the call's notices, cut to its budget.
type fittedError struct {
	text  string
	cause error
}

func (e *fittedError) Error() string { return e.text }
func (e *fittedError) Unwrap() error { return e.cause }

func fitError(err error, notices []string, tokens int) error {
	reply := Reply{Result: engine.Message{Text: err.Error()}, Notices: notices}
	// A broken file is announced on every call, and may be what stops this one too.
	if at := slices.IndexFunc(notices, func(notice string) bool { return strings.HasPrefix(notice, err.Error()) }); at >= 0 {
		reply = Reply{Result: engine.Message{Text: notices[at]}, Notices: slices.Delete(slices.Clone(notices), at, at+1)}
	}
	fitted := budget.Fit(tokens, reply.Render)
	if trimmed := strings.TrimSuffix(fitted, "\n"); budget.Fits(trimmed, tokens) {
		fitted = trimmed
	}
	return &fittedError{fitted, err}
}
