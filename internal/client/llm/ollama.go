package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"pith/internal/base/config"
	"pith/internal/client/httpcall"
)

// largestOllamaWindow bounds the memory that Ollama takes unless the user sets more.
const largestOllamaWindow = 16384

type ollama struct {
	client   *httpcall.Client
	settings config.Server
}

func newOllama(settings config.Server, timeout time.Duration) (ollama, error) {
	settings.URL = cmp.Or(settings.URL, ollamaAddress(os.Getenv("OLLAMA_HOST")))
	client, err := connect("Ollama", "start it with `ollama serve`, or set OLLAMA_HOST", settings, timeout)
	return ollama{client, settings}, err
}

// ollamaAddress reads OLLAMA_HOST as Ollama does: the scheme, host and port may
// each be left out.
func ollamaAddress(variable string) string {
	variable = strings.TrimSpace(variable)
	if strings.Contains(variable, "://") {
		return variable
	}
	host, port, err := net.SplitHostPort(variable)
	if err != nil {
		host = strings.Trim(variable, "[]")
	}
	return "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), cmp.Or(port, "11434"))
}

func ollamaBackend(settings config.Server, timeout time.Duration) backend {
	server, err := newOllama(settings, timeout)
	if err != nil {
		return brokenBackend("ollama", err)
	}
	guessed := settings == config.Server{} && os.Getenv("OLLAMA_HOST") == ""
	return backend{name: "ollama", remote: !server.client.IsLocal(), guessed: guessed, probe: server.probe}
}

func (o ollama) post(ctx context.Context, path string, body map[string]any, into any) error {
	return explainRefusal(o.client.JSON(ctx, httpcall.Request{Method: http.MethodPost, Path: path, Body: body}, into))
}

type ollamaModel struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	// RemoteHost is set for a model that Ollama passes on to its cloud.
	RemoteHost string `json:"remote_host"`
}

func (o ollama) probe(ctx context.Context, kind Kind) (Offer, error) {
	models, err := o.candidates(ctx, kind)
	if err != nil {
		return Offer{}, err
	}
	for _, model := range models {
		var shown struct {
			Capabilities []string       `json:"capabilities"`
			Info         map[string]any `json:"model_info"`
		}
		// An older server may tell nothing of a model, which can still answer.
		if err := o.post(ctx, "/api/show", map[string]any{"model": model.Name}, &shown); err != nil && httpcall.Status(err) == 0 {
			return Offer{}, err
		}
		if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, "completion") {
			continue
		}
		trained, _ := shown.Info[fmt.Sprint(shown.Info["general.architecture"], ".context_length")].(float64)
		window := cmp.Or(o.settings.Window, min(int(trained), largestOllamaWindow), unknownLocalWindow)
		return Offer{
			Model: model.Name, Window: window, Local: o.client.IsLocal() && model.RemoteHost == "",
			complete: func(ctx context.Context, prompt string, maxTokens int) (completion, error) {
				return o.chat(ctx, model.Name, window, prompt, maxTokens)
			},
		}, nil
	}
	return Offer{}, errors.New("it has no model that can chat; get one with `ollama pull NAME`")
}

// candidates is the configured model, else the local ones, best first: a
// summary goes to the quickest, and a question to the ablest.
func (o ollama) candidates(ctx context.Context, kind Kind) ([]ollamaModel, error) {
	var listing struct{ Models []ollamaModel }
	if err := o.client.JSON(ctx, httpcall.Request{Path: "/api/tags"}, &listing); err != nil {
		return nil, explainRefusal(err)
	}
	if wanted := o.settings.Model; wanted != "" {
		for _, model := range listing.Models {
			if strings.EqualFold(model.Name, wanted) || strings.EqualFold(model.Name, wanted+":latest") {
				return []ollamaModel{model}, nil
			}
		}
		return nil, fmt.Errorf("it has no model %q; get it with `ollama pull %[1]s`", wanted)
	}
	models := slices.DeleteFunc(listing.Models, func(model ollamaModel) bool { return model.RemoteHost != "" })
	slices.SortFunc(models, func(a, b ollamaModel) int { return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.Name, b.Name)) })
	if kind == Ask {
		slices.Reverse(models)
	}
	return models, nil
}

func (o ollama) chat(ctx context.Context, model string, window int, prompt string, maxTokens int) (completion, error) {
	var reply struct {
		Message message `json:"message"`
		Reason  string  `json:"done_reason"`
		Read    int     `json:"prompt_eval_count"`
	}
	// By default Ollama cuts a prompt to a small window, and still answers 200.
	err := o.post(ctx, "/api/chat", map[string]any{
		"model": model, "messages": []message{{"user", prompt}},
		"stream": false, "think": false, "truncate": false, "shift": false,
		"options": map[string]any{"num_ctx": window, "num_predict": maxTokens, "temperature": 0},
	}, &reply)
	if err != nil {
		return completion{}, err
	}
	if reply.Read >= window {
		return completion{}, fmt.Errorf("%w: the prompt filled all %d tokens", errTooLong, window)
	}
	return completion{reply.Message.Content, reply.Reason == "length"}, checkRead(prompt, reply.Read)
}

func (o ollama) embed(ctx context.Context, texts []string) (vectors [][]float32, read int, err error) {
	var reply struct {
		Embeddings [][]float32 `json:"embeddings"`
		Read       int         `json:"prompt_eval_count"`
	}
	err = o.post(ctx, "/api/embed", map[string]any{
		"model": o.settings.Model, "input": texts, "truncate": false,
		"options": map[string]any{"num_ctx": cmp.Or(o.settings.Window, unknownLocalWindow)},
	}, &reply)
	return reply.Embeddings, reply.Read, err
}
