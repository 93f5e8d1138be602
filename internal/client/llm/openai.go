package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pith/internal/base/config"
	"pith/internal/client/httpcall"
)

const (
	openAIAddress      = "https://api.openai.com/v1"
	llamaServerAddress = "http://127.0.0.1:8080/v1"

	// The windows of models whose servers do not tell.
	unknownLocalWindow  = 4096
	unknownRemoteWindow = 32768
)

type openAI struct {
	client   *httpcall.Client
	settings config.Server
}

func newOpenAI(settings config.Server, timeout time.Duration) (openAI, error) {
	client, err := connect("the OpenAI-compatible server", "start it, or set OPENAI_BASE_URL", settleOpenAI(settings), timeout)
	return openAI{client, settings}, err
}

// settleOpenAI fills in what OpenAI's own clients take from the environment.
// OPENAI_API_KEY goes only where they would send it.
func settleOpenAI(settings config.Server) config.Server {
	const keyVariable = "OPENAI_API_KEY"
	hasKey := os.Getenv(keyVariable) != ""
	usual := os.Getenv("OPENAI_BASE_URL")
	if usual == "" && hasKey {
		usual = openAIAddress
	}
	settings.URL = withVersion(cmp.Or(settings.URL, usual, llamaServerAddress))
	if settings.KeyVariable == "" && hasKey && settings.URL == withVersion(usual) {
		settings.KeyVariable = keyVariable
	}
	return settings
}

// withVersion completes an address that names only a host.
func withVersion(address string) string {
	parsed, err := httpcall.ParseURL(address)
	if err != nil {
		return address
	}
	parsed.Path = cmp.Or(parsed.Path, "/v1")
	return parsed.String()
}

func openAIBackend(settings config.Server, timeout time.Duration) backend {
	settings.Model = cmp.Or(settings.Model, os.Getenv("OPENAI_MODEL"))
	server, err := newOpenAI(settings, timeout)
	if err != nil {
		return brokenBackend("openai", err)
	}
	unasked := settings.URL == "" && os.Getenv("OPENAI_BASE_URL") == "" && !server.client.IsLocal()
	guessed := settings.URL == "" && os.Getenv("OPENAI_BASE_URL") == "" && server.client.IsLocal()
	return backend{name: "openai", remote: !server.client.IsLocal(), unasked: unasked, guessed: guessed, probe: server.probe}
}

func (o openAI) post(ctx context.Context, path string, body map[string]any, into any) error {
	// Only a shared service has limits and faults that pass with waiting.
	request := httpcall.Request{Method: http.MethodPost, Path: path, Body: body, Retry: !o.client.IsLocal()}
	return explainRefusal(o.client.JSON(ctx, request, into))
}

// servedModel has the window under the names that llama-server, vLLM and
// OpenRouter give it.
type servedModel struct {
	ID   string `json:"id"`
	Meta struct {
		Window int `json:"n_ctx"`
	} `json:"meta"`
	MaxModelLength int `json:"max_model_len"`
	ContextLength  int `json:"context_length"`
}

func (o openAI) probe(ctx context.Context, _ Kind) (Offer, error) {
	model, err := o.choose(ctx)
	if err != nil {
		return Offer{}, err
	}
	unknown := unknownRemoteWindow
	if o.client.IsLocal() {
		unknown = unknownLocalWindow
	}
	reasons := new(atomic.Bool)
	reasons.Store(o.client.Address() == openAIAddress)
	return Offer{
		Model: model.ID, Local: o.client.IsLocal(),
		Window: cmp.Or(o.settings.Window, model.Meta.Window, model.MaxModelLength, model.ContextLength, unknown),
		complete: func(ctx context.Context, prompt string, maxTokens int) (completion, error) {
			asReasoning := reasons.Load()
			answer, err := o.chat(ctx, model.ID, prompt, maxTokens, asReasoning)
			if !asReasoning && refusedSettings(err) {
				reasons.Store(true)
				return o.chat(ctx, model.ID, prompt, maxTokens, true)
			}
			return answer, err
		},
	}, nil
}

func (o openAI) choose(ctx context.Context) (servedModel, error) {
	var listing struct{ Data []servedModel }
	wanted := o.settings.Model
	err := o.client.JSON(ctx, httpcall.Request{Path: "/models"}, &listing)
	// A server need not list its models, if the user has named one.
	if err != nil && (wanted == "" || httpcall.Status(err) != http.StatusNotFound) {
		return servedModel{}, explainRefusal(err)
	}
	if wanted != "" {
		if i := slices.IndexFunc(listing.Data, func(model servedModel) bool { return model.ID == wanted }); i >= 0 {
			return listing.Data[i], nil
		}
		return servedModel{ID: wanted}, nil
	}
	models := slices.DeleteFunc(listing.Data, func(model servedModel) bool { return strings.Contains(model.ID, "embed") })
	// A remote service's models differ too much in price for a guess.
	if len(models) == 0 || len(models) > 1 && !o.client.IsLocal() {
		return servedModel{}, fmt.Errorf("%s lists %d chat models; name one in OPENAI_MODEL, or as model under [delegate.openai]", o.client.Address(), len(models))
	}
	return models[0], nil
}

// refusedSettings knows a reasoning model behind another address than OpenAI's,
// which only its refusal gives away.
func refusedSettings(err error) bool {
	refusal, refused := errors.AsType[*httpcall.StatusError](err)
	return refused && httpcall.Status(err) == http.StatusBadRequest && !errors.Is(err, errTooLong) &&
		(strings.Contains(refusal.Message(), "max_tokens") || strings.Contains(refusal.Message(), "temperature"))
}

func (o openAI) chat(ctx context.Context, model, prompt string, maxTokens int, asReasoning bool) (completion, error) {
	request := map[string]any{"model": model, "messages": []message{{"user", prompt}}}
	if asReasoning {
		// Reasoning models refuse both of the usual settings.
		request["max_completion_tokens"] = maxTokens
	} else {
		request["max_tokens"], request["temperature"] = maxTokens, 0
	}
	var reply struct {
		Choices []struct {
			Message message `json:"message"`
			Reason  string  `json:"finish_reason"`
		} `json:"choices"`
		Usage usage `json:"usage"`
	}
	if err := o.post(ctx, "/chat/completions", request, &reply); err != nil {
		return completion{}, err
	}
	if len(reply.Choices) == 0 {
		return completion{}, errors.New("its reply holds no answer; see the server's log")
	}
	choice := reply.Choices[0]
	return completion{choice.Message.Content, choice.Reason == "length"}, checkRead(prompt, reply.Usage.Read)
}

type usage struct {
	Read int `json:"prompt_tokens"`
}

func (o openAI) embed(ctx context.Context, texts []string) (vectors [][]float32, read int, err error) {
	type embedding struct {
		Index  int       `json:"index"`
		Values []float32 `json:"embedding"`
	}
	var reply struct {
		Data  []embedding `json:"data"`
		Usage usage       `json:"usage"`
	}
	err = o.post(ctx, "/embeddings", map[string]any{"model": o.settings.Model, "input": texts}, &reply)
	slices.SortStableFunc(reply.Data, func(a, b embedding) int { return cmp.Compare(a.Index, b.Index) })
	for _, item := range reply.Data {
		vectors = append(vectors, item.Values)
	}
	return vectors, reply.Usage.Read, err
}
