package tool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pith/internal/engine"
	"pith/internal/testkit"
)

type pair struct {
	Old string `arg:"old,required"`
}

type echoArgs struct {
	FilePath string   `arg:"file_path" json:",omitempty"`
	Action   string   `arg:"action" enum:"read,dry_run" default:"read"`
	TopK     int      `arg:"top_k" min:"1" json:",omitempty"`
	Force    *bool    `arg:"force" json:",omitempty"`
	Names    []string `arg:"names,names" json:",omitempty"`
	Pairs    []pair   `arg:"pairs" json:",omitempty"`
}

type writing struct{}

func (writing) Effect() engine.Effect { return engine.Writes }

func call(t *testing.T, options Options, name, args string) (string, error) {
	t.Helper()
	registry := &Registry{Profiles: []Profile{{Name: "all"}}, Tools: []*Tool{
		Define(Spec{Name: "echo", Effect: engine.Reads}, func(_ context.Context, _ *engine.Project, a echoArgs) (engine.Result, error) {
			encoded, err := json.Marshal(a)
			return engine.Message{Text: string(encoded)}, err
		}),
		Define(Spec{Name: "write", Effect: engine.Writes}, func(context.Context, *engine.Project, struct{}) (engine.Result, error) {
			return engine.Message{Text: "written"}, nil
		}),
		Define(Spec{Name: "relay", Effect: engine.Reads}, func(ctx context.Context, c *engine.Project, _ struct{}) (engine.Result, error) {
			return engine.Step(ctx, c, "write", func(*engine.Project, context.Context, writing) (engine.Result, error) {
				return engine.Message{Text: "written"}, nil
			}, writing{})
		}),
		Define(Spec{Name: "crash", Effect: engine.Reads}, func(context.Context, *engine.Project, struct{}) (engine.Result, error) { panic("boom") }),
	}}
	options.Roots = []string{testkit.Tree(t, nil)}
	host, err := NewHost(registry, options)
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	request := Request{Tool: name}
	if err := json.Unmarshal([]byte(args), &request.Args); err != nil {
		t.Fatal(err)
	}
	reply, err := host.Connect(engine.Client{}).Call(t.Context(), request)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(reply.Text), nil
}

func TestSloppyArgumentsAreUnderstood(t *testing.T) {
	for args, want := range map[string]string{
		`{"topK":"3","force":"yes","action":null}`: `{"Action":"read","TopK":3,"Force":true}`,
		`{"path":"a.go","action":"Dry-Run"}`:       `{"FilePath":"a.go","Action":"dry_run"}`,
		`{"names":"a, *.{b,c}","top_k":""}`:        `{"Action":"read","Names":["a","*.{b,c}"]}`,
		`{"names":"[\"a\",\"b\"]"}`:                `{"Action":"read","Names":["a","b"]}`,
		`{"pairs":"{\"old\":5}"}`:                  `{"Action":"read","Pairs":[{"Old":"5"}]}`,
	} {
		if got, err := call(t, Options{}, "echo", args); got != want {
			t.Errorf("%s: got %s (%v), want %s", args, got, err, want)
		}
	}
}

func TestWrongArgumentsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		`{"tpo_k":3}`:                  `no argument "tpo_k" (nearest: top_k)`,
		`{"top_k":2.5}`:                "top_k must be a whole number, not 2.5",
		`{"top_k":0}`:                  "top_k must be at least 1",
		`{"action":"reed"}`:            `(nearest: read); it is one of read, dry_run`,
		`{"pairs":[{}]}`:               "an item of pairs needs old",
		`{"path":"a","file_path":"b"}`: "are the same argument",
	} {
		_, err := call(t, Options{}, "echo", args)
		if usage := new(engine.UsageError); !errors.As(err, &usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestGuardsHoldForAToolThatAnotherCalls(t *testing.T) {
	if got, err := call(t, Options{}, "relay", "{}"); got != "written" {
		t.Errorf("with no guard: %q, %v", got, err)
	}
	for _, options := range []Options{{ReadOnly: true}, {Disabled: []string{"write"}}, {Disabled: []string{"writes"}}} {
		if _, err := call(t, options, "relay", "{}"); err == nil || !strings.Contains(err.Error(), "write refused") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestAPanicIsOnlyAnError(t *testing.T) {
	if _, err := call(t, Options{}, "crash", "{}"); err == nil || !strings.Contains(err.Error(), "internal error: boom") {
		t.Errorf("got %v", err)
	}
}
