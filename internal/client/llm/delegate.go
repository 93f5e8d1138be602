package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pith/internal/base/config"
	"pith/internal/base/next"
)

// Task is work for another model.
type Task struct {
	Backend  string // a name, or Auto
	Kind     Kind
	Request  string // what to do
	Material string // what to do it with, of any length
	// MaxTokens bounds the answer.
	MaxTokens int
	// NoPrograms leaves Auto only the servers to choose from.
	NoPrograms bool
}

// IsProgram reports whether the named back end is a program that pith runs.
func IsProgram(name string) bool {
	return name == claude.name || name == codex.name || name == gemini.name
}

// KindOf guesses the kind of a request.
func KindOf(request string) Kind {
	lower := strings.ToLower(request)
	asksForSummary := func(word string) bool { return strings.Contains(lower, word) }
	if slices.ContainsFunc([]string{"summar", "tl;dr", "tldr", "condense", "overview", "recap"}, asksForSummary) {
		return Summarize
	}
	return Ask
}

// Available probes the back ends in parallel: all of them, or the one named. With
// onlySetUp it leaves the usual ports alone, where any other program may listen.
func Available(ctx context.Context, name string, onlySetUp bool) (*Availability, error) {
	settings, candidates, err := load(name)
	if err != nil {
		return nil, err
	}
	statuses, err := probeAll(ctx, withoutUnasked(candidates, name != Auto || settings.AllowRemote, !onlySetUp), Ask)
	return &Availability{Backends: statuses, AllowRemote: settings.AllowRemote}, err
}

// withoutUnasked replaces the back ends that may not be contacted with the reason.
func withoutUnasked(candidates []backend, mayGoRemote, mayGuess bool) []backend {
	for i, candidate := range candidates {
		switch {
		case candidate.unasked && !mayGoRemote:
			candidates[i] = brokenBackend(candidate.name, fmt.Errorf("it is remote, and was not contacted; backend=%s does that", candidate.name))
		case candidate.guessed && !mayGuess:
			candidates[i] = brokenBackend(candidate.name, fmt.Errorf("not set up, so not asked; %s tries its usual port", next.Delegate.With("task_type", "available")))
		}
	}
	return candidates
}

func load(name string) (config.Delegate, []backend, error) {
	if os.Getenv(delegatedVariable) != "" {
		return config.Delegate{}, nil, errors.New("this task was delegated by pith, and cannot be delegated again; do it yourself")
	}
	user, err := config.ForUser().Load()
	if err != nil {
		return config.Delegate{}, nil, err
	}
	candidates := slices.DeleteFunc(backends(user.Delegate), func(b backend) bool { return name != Auto && b.name != name })
	if len(candidates) == 0 {
		return config.Delegate{}, nil, fmt.Errorf("no back end %q; there are auto, ollama, openai, claude, codex and gemini", name)
	}
	return user.Delegate, candidates, nil
}

// Delegate has a task done by the best back end that it allows. If that one
// fails, the next takes over, and the answer says so.
func Delegate(ctx context.Context, task Task) (*Answer, error) {
	settings, candidates, err := load(task.Backend)
	if err != nil {
		return nil, err
	}
	localOnly := task.Backend == Auto && !settings.AllowRemote
	candidates = slices.DeleteFunc(candidates, func(b backend) bool {
		return localOnly && b.remote || task.NoPrograms && IsProgram(b.name)
	})
	job, err := newJob(task)
	if err != nil {
		return nil, err
	}
	statuses, err := probeAll(ctx, candidates, task.Kind)
	if err != nil {
		return nil, err
	}
	offers, absent := usable(statuses, localOnly)
	var failures []string
	for _, offer := range job.route(offers) {
		answer, err := job.run(ctx, offer)
		if err == nil {
			answer.Failures = failures
			return answer, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		failures = append(failures, fmt.Sprintf("%v failed: %v", offer, err))
	}
	return nil, noAnswer(task.Backend, append(failures, absent...), localOnly)
}

func usable(statuses []Status, localOnly bool) (offers []Offer, absent []string) {
	for _, status := range statuses {
		switch {
		case !status.Available:
			absent = append(absent, status.Backend+": "+status.Problem)
		case localOnly && !status.Local:
			absent = append(absent, status.Backend+": its model "+status.Model+" is remote")
		default:
			offers = append(offers, status.Offer)
		}
	}
	return offers, absent
}

func noAnswer(name string, problems []string, localOnly bool) error {
	if name != Auto {
		return errors.New(problems[0])
	}
	lines := append([]string{"no back end answered"}, problems...)
	if localOnly {
		lines = append(lines, "auto uses a remote one only with allow_remote = true under [delegate] in your config.toml; or name one: backend=claude, codex, gemini or openai")
	}
	return errors.New(strings.Join(lines, "\n"))
}

// comfortableParts is how many parts a local model gets before a remote one
// with a larger window would do better. A summary combines well from parts; the
// answer to a question often needs distant ones at once.
func comfortableParts(kind Kind) int {
	if kind == Summarize {
		return 16
	}
	return 4
}

// route orders the offers: local ones that suit the task's size, then by the
// fewest parts.
func (j *job) route(offers []Offer) []Offer {
	rank := func(offer Offer) int {
		parts := j.parts(offer.Window)
		if offer.Local && parts <= comfortableParts(j.kind) {
			return parts - maxParts
		}
		return parts
	}
	slices.SortStableFunc(offers, func(a, b Offer) int { return cmp.Compare(rank(a), rank(b)) })
	return offers
}
