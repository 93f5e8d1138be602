// Package web serves the dashboard: one embedded page, and the few tool calls
// that it makes. It never reads the project itself, nor offers a call that runs
// a program.
package web

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"path/filepath"

	"pith/internal/engine"
	"pith/internal/tool"
)

//go:embed page
var embedded embed.FS

// With trusted types required and none allowed, the browser refuses to make
// markup from any string.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// actor is who the logs name for a change that was made on the page.
const actor = "dashboard"

// about is what the page needs to know of how pith was started.
type about struct {
	Project string `json:"project"`
	Agent   string `json:"agent"`
	// Refused is the operations that the user's options rule out.
	Refused []string `json:"refused"`
}

// New makes the handler for the host's main project. If the client names an agent, the page
// starts on its newest session.
func New(host *tool.Host, client engine.Client) (http.Handler, error) {
	// The page sees the project as a session does, and leaves no trace in it.
	client.Passive, client.Unrecorded, client.Actor = true, true, actor
	project, err := host.Connect(client).Project()
	if err != nil {
		return nil, err
	}
	project.Close()
	page, err := fs.Sub(embedded, "page")
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /", withScriptType(http.FileServerFS(page)))
	routes.HandleFunc("GET /about", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, about{filepath.Base(project.Root), client.Agent, refused(host)})
	})
	for _, operation := range operations {
		routes.Handle("POST /call/"+operation.name, operation.handler(host, client))
	}
	return withHeaders(routes), nil
}

func withHeaders(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		handler.ServeHTTP(w, r)
	})
}

// withScriptType overrides Windows, whose registry may call a script text/plain.
func withScriptType(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if filepath.Ext(r.URL.Path) == ".js" {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		handler.ServeHTTP(w, r)
	})
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // it fails only when the browser has gone
}
