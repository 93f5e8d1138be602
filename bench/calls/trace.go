package calls

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pith/bench/fetch"
	"pith/bench/rig"
)

//go:embed trace.py
var pythonTracer string

func tracePython(r *rig.Rig, release string) (root string, calls []call) {
	name, version, _ := strings.Cut(release, "==")
	root = r.Copy(fetch.Release("pypi", name, version), name)
	python := fetch.PythonTool(release, "pytest==8.3.5", "simplejson", "tzdata")
	traced, log := r.Copy(root, name+"-traced"), filepath.Join(r.Scratch, name+".json")
	rig.Run(r.Command(traced, python, "-c", pythonTracer, log))
	rig.Must(json.Unmarshal(rig.Get(os.ReadFile(log)), &calls))
	return root, calls
}

// goTracer is added to each package. It writes a line for each new pair of a function and the place that calls it.
const goTracer = `package %s

import (
	pithFmt "fmt"
	pithOS "os"
	pithRuntime "runtime"
	pithSync "sync"
)

var (
	pithMutex pithSync.Mutex
	pithSeen  map[[2]uintptr]bool
)

func pithTrace() {
	var stack [2]uintptr
	pithRuntime.Callers(2, stack[:])
	pithMutex.Lock()
	defer pithMutex.Unlock()
	if pithSeen[stack] {
		return
	} else if pithSeen == nil {
		pithSeen = map[[2]uintptr]bool{}
	}
	pithSeen[stack] = true
	frames := pithRuntime.CallersFrames([]uintptr{stack[0], stack[1]})
	to, _ := frames.Next()
	from, _ := frames.Next()
	log, _ := pithOS.OpenFile(%q, pithOS.O_APPEND|pithOS.O_CREATE|pithOS.O_WRONLY, 0o644)
	pithFmt.Fprintf(log, "%%s:%%d\t%%s:%%d\n", from.File, from.Line, to.File, to.Line)
	log.Close()
}
`

func traceGo(r *rig.Rig, release string) (root string, calls []call) {
	root = r.Copy(fetch.GoModule(release), path.Base(release))
	traced, log := r.Copy(root, path.Base(release)+"-traced"), filepath.Join(r.Scratch, path.Base(release)+".log")
	functions := map[string]function{} // by PATH:LINE
	rig.Must(filepath.WalkDir(traced, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == "testdata" {
			return filepath.SkipDir
		} else if err == nil && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
			instrument(file, filepath.ToSlash(rig.Get(filepath.Rel(traced, file))), log, functions)
		}
		return err
	}))
	// A test that times itself or counts allocations may fail, and its calls still ran.
	ran := rig.RunAny(r.Command(traced, "go", "test", "-count=1", "-short", "-vet=off", "-trimpath", "./..."))
	if strings.Contains(ran.Output, "[build failed]") {
		rig.Must(fmt.Errorf("%s does not build: %s", release, ran.Errors))
	}
	module, _, _ := strings.Cut(release, "@")
	for line := range strings.Lines(strings.ReplaceAll(string(rig.Get(os.ReadFile(log))), module+"/", "")) {
		from, to, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if c := (call{functions[from], functions[to]}); c.From.Path != "" && c.To.Path != "" && c.From != c.To {
			calls = append(calls, c)
		}
	}
	return root, calls
}

// instrument makes each function of a file report its caller, and keeps every line where it is.
func instrument(file, relative, log string, functions map[string]function) {
	positions, source := token.NewFileSet(), rig.Get(os.ReadFile(file))
	tree := rig.Get(parser.ParseFile(positions, file, source, parser.SkipObjectResolution))
	for _, declaration := range slices.Backward(tree.Decls) {
		n, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction || n.Body == nil {
			continue
		}
		f := function{relative, n.Name.Name, positions.Position(n.Pos()).Line}
		if n.Recv != nil {
			owner, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*"), "[")
			f.Name = owner + "." + f.Name
		}
		for line := f.Line; line <= positions.Position(n.End()).Line; line++ {
			functions[fmt.Sprint(relative, ":", line)] = f
		}
		source = slices.Insert(source, positions.Position(n.Body.Lbrace).Offset+1, []byte("pithTrace();")...)
	}
	rig.Must(os.WriteFile(file, source, 0o644))
	// A program that a build tag keeps out may lie in a package's folder.
	tracer := filepath.Join(filepath.Dir(file), "pith_trace.go")
	if _, err := os.Stat(tracer); err != nil || tree.Name.Name != "main" {
		rig.Must(os.WriteFile(tracer, fmt.Appendf(nil, goTracer, tree.Name.Name, log), 0o644))
	}
}
