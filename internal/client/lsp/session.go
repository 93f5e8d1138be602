package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// Codes with which a busy server asks to be asked again.
	contentModified = -32801
	serverCancelled = -32802

	retryDelay = 50 * time.Millisecond
)

type object = map[string]any

// Session is one running server, lent by a Pool to one caller at a time.
type Session struct {
	root       string
	connection *connection
	opened     []string
	hashes     map[string]uint64 // the files as the server last heard of them

	mutex   sync.Mutex
	working map[string]bool // progress tokens that have begun and not ended
}

func (s *Session) initialize(ctx context.Context) error {
	root := toURI(s.root, "")
	_, err := s.connection.call(ctx, "initialize", object{
		"processId":        os.Getpid(),
		"clientInfo":       object{"name": "pith"},
		"rootUri":          root,
		"workspaceFolders": []object{{"uri": root, "name": filepath.Base(s.root)}},
		"capabilities": object{
			"workspace":    object{"didChangeWatchedFiles": object{"dynamicRegistration": true}},
			"window":       object{"workDoneProgress": true},
			"experimental": object{"serverStatusNotification": true},
		},
	})
	if err != nil {
		return err
	}
	return s.connection.notify(ctx, "initialized", object{})
}

// handle follows the server's background work, and declines all else.
func (s *Session) handle(method string, params json.RawMessage) any {
	var received struct {
		Token     json.RawMessage
		Value     struct{ Kind string }
		Quiescent bool
		Items     []json.RawMessage
	}
	_ = json.Unmarshal(params, &received) // params of another shape hold nothing of use
	switch method {
	case "$/progress":
		s.setWorking(string(received.Token), received.Value.Kind != "end")
	case "experimental/serverStatus": // rust-analyzer pauses between its progress reports
		s.setWorking(method, !received.Quiescent)
	case "workspace/configuration":
		return make([]any, len(received.Items))
	case "workspace/applyEdit":
		return object{"applied": false}
	}
	return nil
}

func (s *Session) setWorking(token string, working bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if working {
		s.working[token] = true
	} else {
		delete(s.working, token)
	}
}

func (s *Session) busy() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.working) > 0
}

// announce tells the server which files changed since it last heard.
func (s *Session) announce(ctx context.Context, hashes map[string]uint64) error {
	const created, changed, deleted = 1, 2, 3
	var events []object
	for file, hash := range hashes {
		if before, known := s.hashes[file]; !known {
			events = append(events, object{"uri": toURI(s.root, file), "type": created})
		} else if before != hash {
			events = append(events, object{"uri": toURI(s.root, file), "type": changed})
		}
	}
	for file := range s.hashes {
		if _, exists := hashes[file]; !exists {
			events = append(events, object{"uri": toURI(s.root, file), "type": deleted})
		}
	}
	s.hashes = hashes
	if len(events) == 0 {
		return nil
	}
	return s.connection.notify(ctx, "workspace/didChangeWatchedFiles", object{"changes": events})
}

// Open gives the server a file's text until the session goes back to its pool.
// A server finds files on disk in its own time, but takes an open one at once.
func (s *Session) Open(ctx context.Context, file string, content []byte) error {
	s.opened = append(s.opened, file)
	return s.connection.notify(ctx, "textDocument/didOpen", object{"textDocument": object{
		"uri": toURI(s.root, file), "languageId": languageID(file), "version": 1, "text": string(content),
	}})
}

func (s *Session) closeFiles(ctx context.Context) error {
	for _, file := range s.opened {
		if err := s.connection.notify(ctx, "textDocument/didClose", object{"textDocument": object{"uri": toURI(s.root, file)}}); err != nil {
			return err
		}
	}
	s.opened = nil
	return nil
}

// References lists the uses and declarations of the name at a place in an open file.
func (s *Session) References(ctx context.Context, at Location) ([]Location, error) {
	return s.locate(ctx, "textDocument/references", at, object{"context": object{"includeDeclaration": true}})
}

// Definitions lists where the name at a place in an open file is defined. It is
// empty when the server cannot tell.
func (s *Session) Definitions(ctx context.Context, at Location) ([]Location, error) {
	locations, err := s.locate(ctx, "textDocument/definition", at, object{})
	if refused := (*responseError)(nil); errors.As(err, &refused) {
		return nil, nil
	}
	return locations, err
}

// locate asks again until the server answers with no work in hand, since an
// answer given while it indexes is partial.
func (s *Session) locate(ctx context.Context, method string, at Location, params object) ([]Location, error) {
	params["textDocument"] = object{"uri": toURI(s.root, at.Path)}
	params["position"] = at.Position
	for {
		if !s.busy() {
			result, err := s.connection.call(ctx, method, params)
			if err != nil && !temporary(err) {
				return nil, err
			}
			if err == nil && !s.busy() {
				return decodeLocations(s.root, result)
			}
		}
		select {
		case <-time.After(retryDelay):
		case <-s.connection.closed:
			return nil, errClosed
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func temporary(err error) bool {
	var refused *responseError
	return errors.As(err, &refused) && (refused.Code == contentModified || refused.Code == serverCancelled)
}

// decodeLocations takes null, one location or a list.
func decodeLocations(root string, result json.RawMessage) ([]Location, error) {
	if len(result) == 0 {
		return nil, nil
	}
	if result[0] == '{' {
		result = json.RawMessage("[" + string(result) + "]")
	}
	var received []struct {
		URI   string
		Range struct{ Start Position }
	}
	if err := json.Unmarshal(result, &received); err != nil {
		return nil, err
	}
	locations := make([]Location, len(received))
	for i, location := range received {
		locations[i] = Location{Path: fromURI(root, location.URI), Position: location.Range.Start}
	}
	return locations, nil
}
