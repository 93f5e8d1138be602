package typecheck

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pith/internal/base/words"
)

// language is the files that one family of checkers reads.
type language struct {
	extensions string
	// imported are further extensions, which its files may import but it does not check.
	imported string
	// manifests are patterns for the files that mark the folder to run in.
	manifests string
	// top matches the name and text of a manifest that takes in those below it.
	top *regexp.Regexp
	// settings are patterns for the files whose change may affect every other.
	// Such a change counts only in a folder with one of proof.
	settings, proof string
	// byImports is set where the checker cannot find a change's dependents itself.
	byImports bool
	// prepare names the job's checker and command, and gives it a program and a check.
	prepare func(*job) error
	// atBase sets up the base commit for the checker. Nil means that that would cost too much.
	atBase func(j *job, scratch string) (tree, error)
}

var languages = []*language{
	{
		extensions: ".go", manifests: "go.mod", settings: "go.mod go.sum go.work", proof: "go.mod",
		byImports: true, prepare: prepareGo, atBase: goOverlay,
	}, {
		extensions: ".py .pyi", manifests: "pyrightconfig.json mypy.ini .mypy.ini pyproject.toml setup.cfg",
		settings: "pyrightconfig.json mypy.ini .mypy.ini", proof: "pyrightconfig.json mypy.ini .mypy.ini",
		byImports: true, prepare: preparePython, atBase: mirror,
	}, {
		extensions: ".ts .tsx .mts .cts .vue", imported: ".js .jsx .mjs .cjs .json", manifests: "tsconfig.json jsconfig.json",
		settings: "tsconfig*.json jsconfig.json", proof: "tsconfig.json jsconfig.json",
		byImports: true, prepare: prepareTSC, atBase: mirror,
	}, {
		extensions: ".rs", manifests: "Cargo.toml", top: regexp.MustCompile(`(?m)^\[workspace[.\]]`),
		settings: "Cargo.toml", proof: "Cargo.toml", prepare: prepareCargo,
	}, {
		extensions: ".java", manifests: jvmManifests, top: regexp.MustCompile(`\Asettings\.gradle|<modules>`),
		settings: jvmManifests, proof: jvmManifests, prepare: prepareJava,
	}, {
		extensions: ".cs .fs .vb", manifests: dotnetManifests, top: regexp.MustCompile(`\A.*\.slnx?\n`),
		settings: dotnetManifests, proof: dotnetManifests, byImports: true, prepare: prepareDotnet,
	}, {
		extensions: ".c .h .cc .cpp .cxx .hh .hpp .hxx", manifests: compileCommands, byImports: true, prepare: prepareC,
	},
}

var checksJS = regexp.MustCompile(`(?m)^[^/\n]*"checkJs"\s*:\s*true`)

func (l *language) checks(r *Request, file string) bool {
	if l.mayImport(file) && path.Ext(file) != ".json" {
		return checksJS.Match(r.text(r.hasAny(l.folderOf(r, file), l.manifests)))
	}
	return words.Among(path.Ext(file), l.extensions)
}

func (l *language) mayImport(file string) bool { return words.Among(path.Ext(file), l.imported) }

func (l *language) isSetting(file string) bool {
	return slices.ContainsFunc(strings.Fields(l.settings), func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file)) // the patterns are constants
		return matched
	})
}

// folderOf is the folder of the manifest that a file falls under, or else the root.
func (l *language) folderOf(r *Request, file string) string {
	nearest := ""
	for folder := range above(file) {
		manifest := r.hasAny(folder, l.manifests)
		if manifest == "" {
			continue
		}
		if l.top == nil || l.top.MatchString(path.Base(manifest)+"\n"+string(r.text(manifest))) {
			// Maven's modules nest, and only the outermost knows them all.
			if nearest = folder; path.Base(manifest) != "pom.xml" {
				break
			}
		} else if nearest == "" {
			nearest = folder
		}
	}
	return path.Clean(nearest)
}

// above yields the folders that hold a file, from its own to the root.
func above(file string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for folder := path.Dir(file); yield(folder) && folder != "."; {
			folder = path.Dir(folder)
		}
	}
}

// hasAny is the first file of a folder that matches one of some patterns, or "".
func (r *Request) hasAny(folder, patterns string) string {
	for pattern := range strings.FieldsSeq(patterns) {
		if !strings.Contains(pattern, "*") {
			if file := path.Join(folder, pattern); r.exists(file) {
				return file
			}
		} else if found, _ := globIn(r.abs(folder), pattern); len(found) > 0 {
			return path.Join(folder, found[0])
		}
	}
	return ""
}

func (r *Request) abs(file string) string { return filepath.Join(r.Root, filepath.FromSlash(file)) }

func (r *Request) exists(file string) bool {
	_, err := os.Stat(r.abs(file))
	return err == nil
}

// text is empty for anything but a regular file.
func (r *Request) text(file string) []byte {
	if info, err := os.Stat(r.abs(file)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(r.abs(file))
	return content
}

// globIn takes the folder's name literally, whatever it holds.
func globIn(folder, pattern string) ([]string, error) { return fs.Glob(os.DirFS(folder), pattern) }
