// Package renames renames seeded symbols in published code, and has that code's
// compiler or tests say whether it still works.
//
// Each new name is the old one with a mark of its own. So all the renames of a project
// are judged in one run, and any of them can be taken back by removing its mark.
package renames

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pith/bench/rig"
	"pith/internal/base/text"
)

// Run takes languages or projects, then a count and a seed. With "why" it prints each reply that is not whole.
func Run(r *rig.Rig, args []string) error {
	numbers, given, why := []int{150, 1}, 0, slices.Contains(args, "why")
	var chosen []project
	for _, arg := range args {
		number, err := strconv.Atoi(arg)
		at := slices.IndexFunc(projects, func(p project) bool { return p.language == arg || p.name == arg })
		switch {
		case err == nil && given < len(numbers):
			numbers[given], given = number, given+1
		case at >= 0:
			chosen = append(chosen, projects[at])
		case arg != "why":
			return fmt.Errorf("unknown argument %q; the projects are %s", arg, projects)
		}
	}
	if len(chosen) == 0 {
		chosen = slices.CompactFunc(slices.Clone(projects), func(a, b project) bool { return a.language == b.language })
	}
	var rows [][]any
	for _, p := range chosen {
		t := trial{Rig: r, project: p, why: why}
		rows = append(rows, t.run(numbers[0], numbers[1]))
	}
	rig.Header("Language", "Project", "Renames", "Whole", "Not whole", "Refused", "Judged", "Broke", "Target", "")
	for _, row := range rows {
		rig.Row(row...)
	}
	return nil
}

// trial is the renames of one project.
type trial struct {
	*rig.Rig
	project
	why  bool
	root string
	// baseline is what the judge printed before any rename, and renamed the files after them all.
	baseline string
	renamed  map[string][]byte
}

func (t *trial) run(count, seed int) []any {
	t.root = filepath.Join(t.Scratch, t.name, "project")
	rig.Must(os.CopyFS(t.root, os.DirFS(t.source())))
	without(".pith")(t.root)
	rig.Run(t.Command(t.root, "git", "init", "-q"))
	if t.prepare != nil {
		t.prepare(t.root)
	}
	t.baseline = rig.Run(t.judge(t.Rig, t.root)).Output
	original, samples := t.files(), t.sample(count, seed)
	t.control(original, samples)

	var written []symbol
	whole, refused := 0, 0
	server := t.Serve(t.root)
	for _, s := range samples {
		args := map[string]any{"file_path": s.path, "symbol": fmt.Sprintf("%s:%d", s.name, s.line), "rename_to": s.newName()}
		// A rename that is not whole claims nothing of the program, but must still leave its markup alone.
		if !t.isMarkup {
			args["possible"] = "refuse"
		}
		reply, _, err := server.Try("edit", args)
		if reply == "" {
			rig.Must(err) // the server is gone
		}
		isWhole := err == nil && strings.Contains(text.FirstLine(reply), " is whole")
		switch {
		case isWhole:
			whole++
		case err != nil && !strings.Contains(reply, "would not be whole"):
			refused++
		}
		if err == nil {
			written = append(written, s)
		}
		if t.why && !isWhole {
			fmt.Printf("%s: %s\n", s, text.Shorten(reply, 800))
		}
	}
	server.Close()

	t.renamed = t.files()
	broken := t.culprits(written)
	share := float64(whole) / float64(len(samples))
	target := fmt.Sprintf("none broke, %.0f%% whole", 100*t.leastWhole())
	return []any{
		t.language, t.name, len(samples), fmt.Sprintf("%d (%.0f%%)", whole, 100*share), len(samples) - whole - refused, refused,
		len(written), len(broken), target, rig.Verdict(len(broken) == 0 && share >= t.leastWhole()),
	}
}

// control shows that the judge can fail: it changes each name on its own line alone, or for markup everywhere.
func (t *trial) control(original map[string][]byte, samples []symbol) {
	spoiled := map[string][]byte{}
	for path, content := range original {
		lines := strings.SplitAfter(string(content), "\n")
		for _, s := range samples {
			if s.path != path {
				continue
			}
			word := regexp.MustCompile(`\b` + regexp.QuoteMeta(s.name) + `\b`)
			for i := range lines {
				if i == s.line-1 || t.isMarkup {
					lines[i] = word.ReplaceAllLiteralString(lines[i], s.newName())
				}
			}
		}
		spoiled[path] = []byte(strings.Join(lines, ""))
	}
	if t.write(spoiled); t.failure() == "" {
		rig.Must(fmt.Errorf("%s: the judge passes code that was spoiled on purpose", t.name))
	}
	t.write(original)
}

// failure is what the judge finds wrong with the files as they are, or "".
func (t *trial) failure() string {
	ran := rig.RunAny(t.judge(t.Rig, t.root))
	if ran.Code != 0 {
		return fmt.Sprintf("%s%sexit %d", ran.Output, ran.Errors, ran.Code)
	}
	if !t.isMarkup {
		return ""
	}
	before := strings.Split(t.baseline, "\n")
	return strings.Join(slices.DeleteFunc(strings.Split(ran.Output, "\n"), func(line string) bool { return slices.Contains(before, line) }), "\n")
}

// culprits finds those of some renames that break the project. It tries first the ones that the judge names.
func (t *trial) culprits(renames []symbol) []symbol {
	if len(renames) == 0 {
		return nil
	}
	t.write(withOnly(t.renamed, renames))
	failure := t.failure()
	switch {
	case failure == "":
		return nil
	case len(renames) == 1:
		fmt.Printf("BROKE %s:\n%s\n\n", renames[0], text.Shorten(failure, 1200))
		return renames
	}
	var named, others []symbol
	for _, s := range renames {
		if regexp.MustCompile(`\b(` + regexp.QuoteMeta(s.name) + "|" + regexp.QuoteMeta(s.newName()) + `)\b`).MatchString(failure) {
			named = append(named, s)
		} else {
			others = append(others, s)
		}
	}
	if len(named) == 0 || len(others) == 0 {
		named, others = renames[:len(renames)/2], renames[len(renames)/2:]
	}
	broken := append(t.culprits(named), t.culprits(others)...)
	if len(broken) == 0 {
		fmt.Printf("BROKE only together, %d renames:\n%s\n\n", len(renames), text.Shorten(failure, 1200))
		return renames[:1]
	}
	return broken
}

// withOnly takes back all renames but some.
func withOnly(files map[string][]byte, kept []symbol) map[string][]byte {
	undo := func(content string) string {
		return mark.ReplaceAllStringFunc(content, func(found string) string {
			if id, _ := strconv.Atoi(strings.Trim(found, "-_zZqQxX")); slices.ContainsFunc(kept, func(s symbol) bool { return s.id == id }) {
				return found
			}
			return ""
		})
	}
	undone := map[string][]byte{}
	for path, content := range files {
		undone[undo(path)] = []byte(undo(string(content)))
	}
	return undone
}

func (t *trial) files() map[string][]byte {
	files := map[string][]byte{}
	rig.Must(fs.WalkDir(os.DirFS(t.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			files[path], err = os.ReadFile(filepath.Join(t.root, path))
		}
		return err
	}))
	return files
}

// write makes the project hold some files, and no others.
func (t *trial) write(files map[string][]byte) {
	now := t.files()
	for path := range now {
		if _, stays := files[path]; !stays {
			rig.Must(os.Remove(filepath.Join(t.root, path)))
		}
	}
	for path, content := range files {
		if known, exists := now[path]; !exists || !slices.Equal(known, content) {
			rig.Must(os.WriteFile(filepath.Join(t.root, path), content, 0o644))
		}
	}
}
