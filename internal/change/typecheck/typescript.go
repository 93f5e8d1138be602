package typecheck

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	tscError = regexp.MustCompile(`(?m)^(\S[^\n]*?)\((\d+),(\d+)\): error (TS\d+: .*)`)
	// tsc checks no types while its options or any file's syntax are wrong.
	tscBlocker = regexp.MustCompile(`(?m)^(?:\S[^\n]*: )?error TS(?:100[235]|1109|1128|116[01]|5\d{3}|2688|6053|630[56]):.*`)
)

// prepareTSC takes the project's own compiler. tsc from PATH runs none of the
// project's code, so it also stands in where the project is not trusted.
func prepareTSC(j *job) error {
	j.check = j.runTSC
	for _, name := range []string{"vue-tsc", "tsc"} {
		own, typed := j.installed(name, "node_modules/.bin")
		if own == "" {
			continue
		}
		j.show(name, typed, "--noEmit")
		refusal := j.needsTrust()
		if j.program = own; refusal == nil || j.fromPath("tsc") != nil {
			return refusal
		}
		j.Note = fmt.Sprintf("tsc from PATH stood in; the project's %v: %s", refusal, j.Command)
		j.show("tsc", "tsc", "--noEmit")
		return nil
	}
	if j.fromPath("tsc") != nil {
		j.show("tsc", "npx", "--package", "typescript", "tsc", "--noEmit")
		return errors.New("tsc is neither in node_modules nor on PATH")
	}
	j.show("tsc", "tsc", "--noEmit")
	return nil
}

// runTSC tries the folder's configurations until each file has been in one, as
// tsconfig.json may only point to the others. With none, files are checked alone.
func (j *job) runTSC(ctx context.Context, t tree) (findings, error) {
	found := findings{read: map[string]bool{}, whyUnread: "no tsconfig.json includes it"}
	configs, _ := globIn(t.abs(j.folder), "[tj]sconfig.json")
	further, _ := globIn(t.abs(j.folder), "tsconfig.*.json")
	isRead := func(file string) bool { return found.read[t.abs(file)] }
	if len(configs) == 0 {
		files := slices.DeleteFunc(j.present(t), func(file string) bool { return path.Ext(file) == ".vue" })
		if len(files) > 0 {
			if err := j.runTSCOnce(ctx, t, &found, append(strings.Fields("--target esnext --module preserve --jsx preserve --skipLibCheck"), files...)); err != nil {
				return found, err
			}
		}
		further = nil
	}
	for i, config := range append(configs, further...) {
		pending := slices.DeleteFunc(slices.Clone(j.files), isRead)
		if i > 0 && len(pending) == 0 && len(found.read) > 0 {
			break
		}
		if err := j.runTSCOnce(ctx, t, &found, []string{"--project", config}); err != nil {
			return found, err
		}
	}
	found.unread = slices.DeleteFunc(slices.Clone(j.Files), isRead)
	if j.Checker == "tsc" && slices.ContainsFunc(found.unread, func(file string) bool { return path.Ext(file) == ".vue" }) {
		found.whyUnread = "a .vue file needs the project's vue-tsc"
	}
	// A package that imports the change may see only what was last built of it.
	if len(j.Files) == 0 && !j.whole && slices.ContainsFunc(j.files, isRead) && !slices.ContainsFunc(j.Changed, isRead) {
		found.unread, found.whyUnread = j.files, "it reads built declarations in place of the changed files; build those first"
	}
	return found, nil
}

func (j *job) runTSCOnce(ctx context.Context, t tree, found *findings, inputs []string) error {
	// The notes make the next run incremental.
	notes := j.cacheFile(".tsbuildinfo", j.program, j.folder, inputs)
	if t.isBase {
		notes = t.abs("base.tsbuildinfo")
	}
	// These override every setting that would make tsc write in the project.
	args := []string{"--noEmit", "--emitDeclarationOnly", "false", "--generateTrace", "null", "--incremental", "--tsBuildInfoFile", notes, "--listFiles", "--pretty", "false"}
	var env []string
	if j.Untrusted != nil {
		env = []string{"NODE_OPTIONS"}
	}
	_ = os.MkdirAll(filepath.Dir(notes), 0o755) // tsc reports a folder that it cannot write in
	result, err := j.start(ctx, t, env, append(args, inputs...)...)
	if err != nil {
		return err
	}
	output := outputOf(result)
	for line := range strings.SplitSeq(output, "\n") {
		if filepath.IsAbs(line) {
			found.read[filepath.Clean(line)] = true
		}
	}
	problems, blocker := t.errorsIn(t.abs(j.folder), output, tscError), tscBlocker.FindString(output)
	switch {
	case len(problems) == 0 && blocker != "":
		return fmt.Errorf("stopped at %s", blocker)
	case len(problems) == 0 && !result.OK() && !strings.Contains(output, "error TS18003"): // a configuration with no files
		return noVerdict(result)
	}
	found.errors, found.stopped = append(found.errors, problems...), found.stopped || blocker != ""
	return nil
}
