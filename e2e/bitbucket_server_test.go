package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pith/internal/testkit"
)

const bitbucketToken = "BBDC-only-for-this-test"

type object = map[string]any

// bitbucketServer stands in for Bitbucket Data Center, which cannot run in a
// test. It enforces the documented contract: a context path, bearer tokens, the
// XSRF header, paging, versions, and the shape of errors.
type bitbucketServer struct {
	URL, CAFile string

	mutex    sync.Mutex
	failures []int // statuses for the next requests
	writes   []string
	version  int
	veto     bool
	// signInPage has a proxy answer in its place.
	signInPage bool
}

func (b *bitbucketServer) change(change func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change()
}

func (b *bitbucketServer) takeWrites() (writes string) {
	b.change(func() { writes, b.writes = strings.Join(b.writes, "\n"), nil })
	return writes
}

func refuse(w http.ResponseWriter, status int, problem object) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"errors": []object{problem}})
}

func newBitbucketServer(t *testing.T) *bitbucketServer {
	b := &bitbucketServer{version: 3}
	routes := b.routes()
	server := httptest.NewTLSServer(http.StripPrefix("/context", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if r.Method != http.MethodGet {
			var body any
			_ = json.NewDecoder(r.Body).Decode(&body)
			sorted, _ := json.Marshal(body)
			b.writes = append(b.writes, fmt.Sprintf("%s %s %s", r.Method, strings.Replace(r.URL.RequestURI(), "/1.0/projects/SHOP/repos/cart", "", 1), sorted))
		}
		switch {
		case b.signInPage:
			fmt.Fprint(w, "<html>Sign in</html>")
		case len(b.failures) > 0:
			refuse(w, b.failures[0], object{"message": "Busy."})
			b.failures = b.failures[1:]
		case strings.HasSuffix(r.URL.Path, "/application-properties"):
			fmt.Fprint(w, `{"version":"9.4.2"}`)
		case r.Header.Get("Authorization") != "Bearer "+bitbucketToken:
			refuse(w, http.StatusUnauthorized, object{"message": "Authentication failed for " + r.Header.Get("Authorization")})
		case r.Method != http.MethodGet && r.Header.Get("X-Atlassian-Token") != "no-check":
			http.Error(w, "XSRF check failed", http.StatusForbidden)
		default:
			w.Header().Set("X-AUSERNAME", "dev%40example.com")
			routes.ServeHTTP(w, r)
		}
	})))
	t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	b.URL, b.CAFile = server.URL+"/context", filepath.Join(testkit.Tree(t, map[string]string{"ca.pem": string(certificate)}), "ca.pem")
	return b
}

// paged gives two values a page, and a next start that cannot be worked out.
func paged(values ...object) http.HandlerFunc {
	const perPage, step = 2, 7
	return func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.Atoi(r.FormValue("start"))
		first := start / step * perPage
		page := object{"values": values[first:min(first+perPage, len(values))], "isLastPage": first+perPage >= len(values)}
		if first+perPage < len(values) {
			page["nextPageStart"] = start + step
		}
		_ = json.NewEncoder(w).Encode(page)
	}
}

func giving(value object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(value) }
}

// The builds' routes take only these whole ids.
const (
	mainCommit   = "c0ffee0123456789abcdef0123456789abcdef01"
	branchCommit = "facade0123456789abcdef0123456789abcdef01"
)

func commitByPrefix(w http.ResponseWriter, r *http.Request) {
	for _, id := range []string{mainCommit, branchCommit} {
		if strings.HasPrefix(id, r.PathValue("id")) {
			giving(object{"id": id})(w, r)
			return
		}
	}
	refuse(w, http.StatusNotFound, object{"message": "No such commit."})
}

func (b *bitbucketServer) pullRequest(state string) object {
	return object{
		"id": 7, "version": b.version, "title": "Round once", "description": "Floats drift.", "state": state, "author": object{"user": object{"name": "dev"}},
		"fromRef": object{"displayId": "round", "latestCommit": branchCommit}, "toRef": object{"displayId": "main"}, "reviewers": []object{{"user": object{"name": "lead"}, "status": "APPROVED"}},
	}
}

func (b *bitbucketServer) closing(state string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Get("version") != strconv.Itoa(b.version):
			refuse(w, http.StatusConflict, object{"message": "The pull request is out of date."})
		case b.veto:
			refuse(w, http.StatusConflict, object{"message": "Merging was vetoed.", "conflicted": true, "vetoes": []object{{"summaryMessage": "Needs two approvals"}}})
		default:
			b.version++
			giving(b.pullRequest(state))(w, r)
		}
	}
}

func (b *bitbucketServer) routes() *http.ServeMux {
	noContent := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }
	repository, hook := object{"slug": "cart", "name": "Cart", "forkable": true}, object{"id": 4, "name": "ci", "url": "https://bot:hunter2@ci.example.com", "active": true}
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		"/": func(w http.ResponseWriter, _ *http.Request) {
			refuse(w, http.StatusNotFound, object{"message": "No such thing."})
		},
		"GET /rest/api/1.0/projects":            paged(object{"key": "A"}, object{"key": "B"}, object{"key": "C"}, object{"key": "D"}, object{"key": "SHOP"}),
		"GET /rest/api/1.0/projects/SHOP/repos": paged(repository),
		"GET REPO":                              giving(repository),
		"PUT REPO":                              giving(repository),
		"GET REPO/default-branch":               giving(object{"id": "refs/heads/main", "displayId": "main"}),
		"GET REPO/pull-requests":                func(w http.ResponseWriter, r *http.Request) { paged(b.pullRequest(r.FormValue("state")))(w, r) },
		"POST REPO/pull-requests":               giving(b.pullRequest("OPEN")),
		"GET REPO/pull-requests/7":              func(w http.ResponseWriter, r *http.Request) { giving(b.pullRequest("OPEN"))(w, r) },
		"GET REPO/pull-requests/7/activities":   paged(object{"action": "COMMENTED", "user": object{"name": "lead"}, "comment": object{"text": "Why?", "comments": []object{{"text": "Cents."}}}}),
		"POST REPO/pull-requests/7/comments":    giving(object{"id": 1}),
		"POST REPO/pull-requests/7/approve":     giving(object{"approved": true}),
		"DELETE REPO/pull-requests/7/approve":   giving(object{"approved": false}),
		"POST REPO/pull-requests/7/merge":       b.closing("MERGED"),
		"POST REPO/pull-requests/7/decline":     b.closing("DECLINED"),
		"GET REPO/pull-requests/7/commits":      paged(object{"id": branchCommit}),
		"GET REPO/branches":                     paged(object{"displayId": "main", "isDefault": true}),
		"GET REPO/commits":                      paged(object{"id": mainCommit, "message": "Start\n\nMore."}),
		"GET REPO/webhooks":                     paged(hook),
		"POST REPO/webhooks":                    giving(hook),
		"DELETE REPO/webhooks/4":                noContent,
		"GET REPO/permissions/users":            paged(object{"user": object{"name": "dev"}, "permission": "REPO_ADMIN"}),
		"GET REPO/permissions/groups":           paged(object{"group": object{"name": "staff"}, "permission": "REPO_READ"}),
		"GET REPO/pull-requests/7.diff": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "diff --git src://a.py dst://a.py\n@@ -1 +1 @@\n-old\n+new\ndiff --git src://big.py dst://big.py\n@@ -0,0 +1,200 @@\n")
			fmt.Fprint(w, strings.Repeat("+a line\n", 200))
		},
		"GET REPO/commits/{id}":                                           commitByPrefix,
		"GET /rest/build-status/1.0/commits/" + branchCommit:              paged(object{"state": "INPROGRESS", "key": "unit"}),
		"GET /rest/build-status/1.0/commits/" + mainCommit:                paged(object{"state": "FAILED", "key": "unit"}),
		"POST /rest/branch-utils/1.0/projects/SHOP/repos/cart/branches":   giving(object{"displayId": "round"}),
		"DELETE /rest/branch-utils/1.0/projects/SHOP/repos/cart/branches": noContent,
	} {
		mux.Handle(strings.Replace(route, "REPO", "/rest/api/1.0/projects/SHOP/repos/cart", 1), handler)
	}
	return mux
}
