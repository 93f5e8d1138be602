package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pith/bench/rig"
)

// runHook times each of Claude Code's hooks as a whole process, on the Go tree,
// in a session with a plan and a file in hand.
func runHook(r *rig.Rig, _ []string) error {
	root := r.GoTree()
	server := r.Serve(root, "--agent", "claude-code")
	defer server.Close()
	server.Call("search", map[string]any{"query": "serve http"})
	server.Call("read", map[string]any{"file_path": "net/http/server.go", "symbols": "Server.Serve"})
	server.Call("session", map[string]any{"action": "plan", "data": "Close idle connections sooner"})

	r.SpeedHeader()
	measure := func(name string, answers bool, event func() map[string]any) {
		r.Speed(name, rig.Median(rig.Repeat(21, func() time.Duration {
			hook := r.Command(root, "pith", "hook", "claude")
			hook.Stdin = bytes.NewReader(rig.Get(json.Marshal(event())))
			ran := rig.Run(hook)
			if answers != (ran.Output != "") {
				rig.Must(fmt.Errorf("%s: the hook printed %q", name, ran.Output))
			}
			return ran.Time
		})), 1.5)
	}
	measure("Session start: restore", true, func() map[string]any { return map[string]any{"hook_event_name": "SessionStart"} })
	measure("Before compaction: snapshot", false, func() map[string]any { return map[string]any{"hook_event_name": "PreCompact"} })
	measure("After an edit of net/http/cookie.go", false, func() map[string]any {
		return swapEvent(filepath.Join(root, "net/http/cookie.go"), "\n\treturn cookies", "\n\t_ = 0\n\treturn cookies")
	})
	signature := "func Error(w ResponseWriter, error string, code int"
	measure("After a change to http.Error's signature", true, func() map[string]any {
		event := swapEvent(filepath.Join(root, "net/http/server.go"), signature, signature+", _ int")
		signature += ", _ int"
		return event
	})
	measure("A child agent starts", true, func() map[string]any { return map[string]any{"hook_event_name": "SubagentStart"} })
	measure("A prompt of a few words", false, func() map[string]any { return promptEvent("Please commit that.") })
	measure("A prompt with a stack trace", true, func() map[string]any {
		return promptEvent("ParseCookie panics on an empty value\n\npanic: runtime error: index out of range [0] with length 0\n\ngoroutine 1 [running]:\n" +
			"net/http.parseCookieValue({0x0, 0x0}, 0x1)\n\t/usr/local/go/src/net/http/cookie.go:540 +0x1d\n" +
			"net/http.ParseCookie({0x6b1c2a, 0x2})\n\t/usr/local/go/src/net/http/cookie.go:110 +0x2a5\nmain.main()\n\t/app/main.go:9 +0x25\n")
	})
	measure("After a command of 5 lines", false, func() map[string]any { return commandEvent(5) })
	measure("After a command of 500 lines", true, func() map[string]any { return commandEvent(500) })

	// A hook that fails is silent, and would look quick.
	history, _ := server.Call("edits", map[string]any{"action": "history", "file": "net/http/cookie.go"})
	restored, _ := server.Call("session", map[string]any{"action": "restore"})
	if !strings.Contains(history, "cookie.go") || !strings.Contains(restored, "snapshot:") {
		return fmt.Errorf("the hooks recorded nothing:\n%s%s", history, restored)
	}
	return nil
}

func promptEvent(prompt string) map[string]any {
	return map[string]any{"hook_event_name": "UserPromptSubmit", "prompt": prompt}
}

// swapEvent changes the file, as the client would have.
func swapEvent(path, old, replacement string) map[string]any {
	before := rig.Get(os.ReadFile(path))
	rig.Must(os.WriteFile(path, bytes.Replace(before, []byte(old), []byte(replacement), 1), 0o644))
	return map[string]any{
		"hook_event_name": "PostToolUse", "tool_name": "Edit",
		"tool_input": map[string]any{"file_path": path}, "tool_response": map[string]any{"originalFile": string(before)},
	}
}

func commandEvent(lines int) map[string]any {
	var output strings.Builder
	for i := range lines {
		fmt.Fprintf(&output, "ok  \texample.com/shop/part%d\t0.%03ds\n", i, i)
	}
	return map[string]any{
		"hook_event_name": "PostToolUse", "tool_name": "Bash",
		"tool_input": map[string]any{"command": "go test ./..."}, "tool_response": map[string]any{"stdout": output.String(), "stderr": ""},
	}
}
