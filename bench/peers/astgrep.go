package peers

import (
	"path/filepath"

	"pith/bench/fetch"
	"pith/bench/rig"
)

var astGrep = peer{
	name:  "ast-grep",
	work:  "0.39.5: a pattern for the function's declaration, a process for each query. It parses the files that hold the name each time, and stores nothing.",
	scans: true,
	install: func(*rig.Rig) string {
		return filepath.Join(filepath.Dir(fetch.PythonTool("ast-grep-cli==0.39.5")), "ast-grep")
	},
	start: func(t *trial) driver {
		return driver{ask: func(name string) string {
			return t.query(t.program, "run", "--lang", "go", "--pattern", "func "+name+"($$$)", ".")
		}}
	},
}
