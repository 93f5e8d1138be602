// Package llm hands work to other models: Ollama, any OpenAI-compatible server,
// and the command-line programs of three agents. It never lets input be cut
// silently, and never picks a remote model unless the user's config allows it.
package llm

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"pith/internal/base/config"
	"pith/internal/base/parallel"
	"pith/internal/client/httpcall"
)

// Auto, as the name of a back end, leaves the choice to pith.
const Auto = "auto"

// Kind is what a task asks of a model.
type Kind string

// The kinds of task.
const (
	Ask       Kind = "ask"
	Summarize Kind = "summarize"
)

const (
	probeTimeout   = 10 * time.Second
	defaultTimeout = 5 * time.Minute
)

// errTooLong says that a prompt did not fit, whether the server refused it or cut it.
var errTooLong = errors.New("the input is past the model's window")

// An Offer is a model that a back end has ready.
type Offer struct {
	Backend string `json:"backend"`
	Model   string `json:"model"`
	Window  int    `json:"window"` // in the model's own tokens
	Local   bool   `json:"local"`

	complete func(ctx context.Context, prompt string, maxTokens int) (completion, error)
}

// String names who answers.
func (o Offer) String() string {
	place := "remote"
	if o.Local {
		place = "local"
	}
	return strings.TrimSpace(o.Backend+" "+o.Model) + " (" + place + ")"
}

type completion struct {
	text string
	cut  bool // it ran into maxTokens
}

type backend struct {
	name string
	// remote is known without a request, so that a back end which may not be
	// used is not contacted either.
	remote bool
	// unasked marks a remote service that the user never pointed pith at.
	unasked bool
	// guessed marks a server that the user never set up, which is looked for on its usual port.
	guessed bool
	probe   func(ctx context.Context, kind Kind) (Offer, error)
}

// backends are in order of preference.
func backends(settings config.Delegate) []backend {
	timeout := cmp.Or(time.Duration(settings.TimeoutSeconds)*time.Second, defaultTimeout)
	return []backend{
		ollamaBackend(settings.Ollama, timeout),
		openAIBackend(settings.OpenAI, timeout),
		claude.backend(settings.Claude, timeout),
		codex.backend(settings.Codex, timeout),
		gemini.backend(settings.Gemini, timeout),
	}
}

// brokenBackend stands for one that cannot be used, for a known cause.
func brokenBackend(name string, cause error) backend {
	return backend{name: name, probe: func(context.Context, Kind) (Offer, error) { return Offer{}, cause }}
}

// Status is what a probe found: an offer, or the problem.
type Status struct {
	Offer
	Available bool   `json:"available"`
	Problem   string `json:"problem,omitempty"`
}

func probeAll(ctx context.Context, candidates []backend, kind Kind) ([]Status, error) {
	statuses := make([]Status, len(candidates))
	err := parallel.EachOn(ctx, len(candidates), len(candidates), func(_, i int) error {
		limited, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		offer, err := candidates[i].probe(limited, kind)
		offer.Backend = candidates[i].name
		statuses[i] = Status{Offer: offer, Available: err == nil}
		if errors.Is(err, context.DeadlineExceeded) {
			statuses[i].Problem = "it did not answer within " + probeTimeout.String() + "; check that it is running"
		} else if err != nil {
			statuses[i].Problem = err.Error()
		}
		return ctx.Err()
	})
	return statuses, err
}

// refusedAsTooLong knows the words of Ollama, llama-server, vLLM and OpenAI,
// which share no status or code for it.
func refusedAsTooLong(err error) bool {
	refusal, refused := errors.AsType[*httpcall.StatusError](err)
	if !refused {
		return false
	}
	message := strings.ToLower(refusal.Message())
	for _, phrase := range []string{"context length", "context size", "context window", "too large to process", "maximum input length"} {
		if strings.Contains(message, phrase) {
			return true
		}
	}
	return false
}
