package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pith/internal/base/budget"
	"pith/internal/base/config"
	"pith/internal/base/userdir"
	"pith/internal/testkit"
)

// configure gives the test a user whose servers are both absent, but for what
// settings say, and who has no agent's program.
func configure(t *testing.T, settings string, args ...any) {
	absent := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(absent.Close)
	t.Setenv("OLLAMA_HOST", absent.URL)
	t.Setenv("OPENAI_BASE_URL", absent.URL)
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_MODEL", "PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	testkit.Write(t, userdir.Config(), "config.toml", fmt.Sprintf(settings, args...))
}

var codePattern = regexp.MustCompile(`CODE\d+`)

// codeFinder is a server whose model lists the codes in a prompt. Like Ollama's
// compatible API, it reads only a window of the prompt and answers anyway.
func codeFinder(t *testing.T, window int) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []message }
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			fmt.Fprint(w, `{"data":[{"id":"finder"}]}`)
			return
		}
		read := budget.Clip(request.Messages[0].Content, window)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"found %s"}}],"usage":{"prompt_tokens":%d}}`,
			strings.Join(codePattern.FindAllString(read, -1), " "), budget.Count(read))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestEveryPartOfALongInputReachesTheAnswer(t *testing.T) {
	var material, want string
	for i := range 8 {
		material += strings.Repeat("nothing of note on this line\n", 60) + fmt.Sprintf("CODE%d\n", i)
		want += fmt.Sprintf(" CODE%d", i)
	}
	for name, c := range map[string]struct {
		claimed int
		task    Task
	}{
		"a known window":              {600, Task{Request: "List the codes.", Material: material}},
		"a server that cuts silently": {100_000, Task{Request: "List the codes.", Material: material}},
		"all of it in the request":    {600, Task{Request: "List the codes.\n" + material + strings.Repeat("the end\n", 200)}},
	} {
		configure(t, "[delegate.openai]\nurl = %q\nwindow = %d", codeFinder(t, 600), c.claimed)
		c.task.Backend, c.task.MaxTokens = Auto, 100
		answer, err := Delegate(t.Context(), c.task)
		if err != nil || answer.Text != "found"+want || answer.Parts < 2 {
			t.Errorf("%s: %+v, %v", name, answer, err)
		}
	}
}

func TestInputPastTheLimitIsRefusedNotCut(t *testing.T) {
	configure(t, "[delegate.openai]\nurl = %q\nwindow = 256", codeFinder(t, 256))
	_, err := Delegate(t.Context(), Task{Backend: "openai", Request: "List.", Material: strings.Repeat("word ", 50_000), MaxTokens: 50})
	if err == nil || !strings.Contains(err.Error(), "does not fit in 128 parts") {
		t.Error(err)
	}
}

func TestSplitLosesNothing(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text, tokens := rapid.StringMatching(`[a-z é語\n]{0,200}`).Draw(t, "text"), rapid.IntRange(8, 50).Draw(t, "tokens")
		parts := split(text, tokens)
		if strings.Join(parts, "") != text {
			t.Fatalf("got %q", parts)
		}
	})
}

func TestRoutingFollowsKindAndSize(t *testing.T) {
	for _, c := range []struct {
		kind   Kind
		tokens int
		want   string
	}{
		{Ask, 100, "small large remote"},
		{Ask, 4000, "large small remote"},
		{Ask, 60_000, "remote large small"},
		{Summarize, 60_000, "large remote small"},
	} {
		var order []string
		for _, offer := range (&job{kind: c.kind, tokens: c.tokens, maxTokens: 500}).route([]Offer{
			{Backend: "small", Window: 4096, Local: true}, {Backend: "large", Window: 8192, Local: true}, {Backend: "remote", Window: 150_000},
		}) {
			order = append(order, offer.Backend)
		}
		if got := strings.Join(order, " "); got != c.want {
			t.Errorf("%s of %d tokens: %s, want %s", c.kind, c.tokens, got, c.want)
		}
	}
}

func TestAutoPassesOverOllamasCloudModelsAndFallsBack(t *testing.T) {
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/chat" {
			http.Error(w, `{"error":"out of memory"}`, http.StatusInternalServerError)
			return
		}
		fmt.Fprint(w, `{"models":[{"name":"far","size":9,"remote_host":"elsewhere"},{"name":"near","size":1}]}`)
	}))
	defer ollama.Close()
	for model, want := range map[string]string{"": "ollama near (local) failed", "far": ""} {
		configure(t, "[delegate]\nollama = {url = %q, model = %q}\nopenai.url = %q", ollama.URL, model, codeFinder(t, 600))
		answer, err := Delegate(t.Context(), Task{Backend: Auto, Kind: Ask, Request: "CODE1", MaxTokens: 50})
		if err != nil || answer.Backend != "openai" {
			t.Fatalf("%+v, %v", answer, err)
		}
		if tried, _, _ := strings.Cut(strings.Join(answer.Failures, ""), ":"); tried != want {
			t.Errorf("with model %q: %q", model, answer.Failures)
		}
	}
}

func TestAddressesAndKeysFromTheEnvironment(t *testing.T) {
	for variable, want := range map[string]string{
		"": "http://127.0.0.1:11434", ":9": "http://127.0.0.1:9", "box": "http://box:11434", "[::1]": "http://[::1]:11434", "https://box/x": "https://box/x",
	} {
		if got := ollamaAddress(variable); got != want {
			t.Errorf("OLLAMA_HOST=%s gave %s", variable, got)
		}
	}
	t.Setenv("OPENAI_API_KEY", "opensesame")
	t.Setenv("OPENAI_BASE_URL", "")
	if usual := settleOpenAI(config.Server{}); usual.URL != openAIAddress || usual.KeyVariable == "" {
		t.Errorf("got %+v", usual)
	}
	if !openAIBackend(config.Server{}, 0).unasked {
		t.Error("a key alone would have a probe contact OpenAI")
	}
	if other := settleOpenAI(config.Server{URL: "http://box:1/"}); other.URL != "http://box:1/v1" || other.KeyVariable != "" {
		t.Errorf("OpenAI's key would go to %+v", other)
	}
}

func TestFlagsAreInTheRealProgramsHelp(t *testing.T) {
	for _, p := range []program{claude, codex, gemini} {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			args := p.arguments("some-model")
			command := exec.Command(testkit.Need(t, p.name), "--help")
			if !strings.HasPrefix(args[0], "-") {
				command.Args = []string{command.Path, args[0], "--help"}
			}
			command.Dir = t.TempDir()
			command.Env = append(command.Environ(), "HOME="+command.Dir)
			help, err := command.Output()
			if err != nil {
				t.Fatal(err)
			}
			for i, flag := range args {
				if !strings.HasPrefix(flag, "--") {
					continue
				}
				entry := regexp.MustCompile(`(?ms)^ {1,6}(?:-\w, )?` + flag + `\s(.*?)^ {1,6}-`).FindSubmatch(help)
				if entry == nil {
					t.Errorf("--help has no %s", flag)
				} else if _, choices, listed := cutChoices(string(entry[1])); listed && !strings.Contains(choices, args[i+1]) {
					t.Errorf("%s cannot be %s: %s", flag, args[i+1], choices)
				}
			}
		})
	}
}

func cutChoices(entry string) (before, choices string, listed bool) {
	return strings.Cut(strings.Replace(entry, "possible values:", "choices:", 1), "choices:")
}

func TestAServerThatWasNeverSetUpCanBeLeftAlone(t *testing.T) {
	configure(t, "")
	asked := func(settings config.Delegate, mayGuess bool) (names []string) {
		candidates := backends(settings)[:2]
		for i, candidate := range candidates {
			candidates[i].probe = func(context.Context, Kind) (Offer, error) {
				names = append(names, candidate.name)
				return Offer{}, nil
			}
		}
		for _, candidate := range withoutUnasked(candidates, false, mayGuess) {
			_, _ = candidate.probe(t.Context(), Ask)
		}
		return names
	}
	expect := func(when string, got []string, want ...string) {
		if !slices.Equal(got, want) {
			t.Errorf("%s: asked %q, want %q", when, got, want)
		}
	}
	expect("named by variables", asked(config.Delegate{}, false), "ollama", "openai")
	address := os.Getenv("OPENAI_BASE_URL")
	t.Setenv("OLLAMA_HOST", "")
	t.Setenv("OPENAI_BASE_URL", "")
	expect("with no settings", asked(config.Delegate{}, false))
	expect("with a model for Ollama", asked(config.Delegate{Ollama: config.Server{Model: "small"}}, false), "ollama")
	expect("with an address", asked(config.Delegate{OpenAI: config.Server{URL: address}}, false), "openai")
	expect("when told to look", asked(config.Delegate{}, true), "ollama", "openai")
}

func TestAReasoningModelIsAskedAgainWithWhatItTakes(t *testing.T) {
	for _, refused := range []string{"max_tokens", "temperature"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request map[string]any
			switch {
			case json.NewDecoder(r.Body).Decode(&request) != nil:
				fmt.Fprint(w, `{"data":[{"id":"thinker"}]}`)
			case request[refused] != nil:
				w.WriteHeader(http.StatusBadRequest)
				fmt.Fprintf(w, `{"error":{"message":"Unsupported parameter: '%s' is not supported with this model."}}`, refused)
			default:
				fmt.Fprintf(w, `{"choices":[{"message":{"content":"within %v"}}]}`, request["max_completion_tokens"])
			}
		}))
		t.Cleanup(server.Close)
		configure(t, "[delegate.openai]\nurl = %q\n", server.URL)
		answer, err := Delegate(t.Context(), Task{Backend: "openai", Kind: Ask, Request: "Why?", MaxTokens: 70})
		if err != nil || answer.Text != "within 70" {
			t.Errorf("with %s refused: %+v, %v", refused, answer, err)
		}
	}
}
