package testcmd

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"sync"
)

func (f testFile) javascriptRunner(folder string) string {
	own, _ := f.view.Unfiltered().Text(path.Join(folder, "package.json"))
	top, _ := f.view.Unfiltered().Text("package.json")
	for _, evidence := range [][]byte{f.Text, own, top} {
		for _, runner := range [][2]string{
			{"node:test", "node --test"}, {"vitest", "npx vitest run"}, {"@playwright/test", "npx playwright test"}, {"jest", "npx jest"}, {"mocha", "npx mocha"},
		} {
			if bytes.Contains(evidence, []byte(runner[0])) {
				if script, scripted := testScript(own); scripted == runner[0] {
					return script
				}
				return runner[1]
			}
		}
	}
	if script, _ := testScript(own); script != "" {
		return script
	}
	return "node --test"
}

var startsRunner = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:cross-env )?(?:\w+=\S+ )*(jest|vitest(?: run)?|(?:react-scripts|craco|react-app-rewired) test)( -[^&|;]*)?$`)
})

// testScript gives the package's own test script, and the runner behind it, where that
// runner alone would lack its settings: a wrapper such as react-scripts, a variable or an option.
// A script that does more than start the runner cannot be given files.
func testScript(manifest []byte) (command, runner string) {
	var parsed struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal(manifest, &parsed) // a broken manifest has no script
	script := strings.TrimSpace(parsed.Scripts.Test)
	parts := startsRunner().FindStringSubmatch(script)
	switch {
	case parts == nil, strings.Contains(script, "--watch"), strings.Contains(script, "--coverage"), script == parts[1] && !strings.HasSuffix(script, " test"):
		return "", ""
	case strings.HasPrefix(parts[1], "vitest"):
		return "npm test --silent -- --run", "vitest"
	}
	return "npm test --silent -- --watchAll=false", "jest"
}
