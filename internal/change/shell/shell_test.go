//go:build unix

package shell

import (
	"os"
	"strings"
	"testing"

	"pith/internal/base/workspace"
	"pith/internal/change/filter"
	"pith/internal/testkit"
)

func TestTrackerFindsWhatACommandWrote(t *testing.T) {
	for line, want := range map[string]string{
		"cat a; ls >/dev/null":                               "",
		"sh -c 'echo more >> a'; rm sub/b; printf '\\0' > c": "a modified, c created, sub/b deleted",
		"mv sub moved":                                       "moved/b created, sub/b deleted",
		"touch gone; rm gone; touch x.log":                   "",
		"echo a >> .gitignore":                               ".gitignore modified",
		"echo $(touch inner)":                                "inner created",
	} {
		for _, serving := range []bool{false, true} {
			root := testkit.Repo(t, map[string]string{".gitignore": "*.log\n", "sub/b": "b"})
			testkit.Write(t, root, "a", "a")
			if got := written(t, Command{Line: line, Dir: root, Env: os.Environ(), Archive: filter.Archive{Dir: t.TempDir()}}, serving); got != want {
				t.Errorf("%s (serving: %v): got %q, want %q", line, serving, got, want)
			}
		}
	}
}

func written(t *testing.T, command Command, serving bool) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	files, err := workspace.Open(command.Dir)
	must(err)
	defer files.Close()
	tracker := NewTracker(files, serving)
	defer tracker.Close()
	watch, err := tracker.Watch(t.Context(), command)
	must(err)
	run, err := Start(t.Context(), command)
	must(err)
	run.Wait()
	changed, _, err := watch.Changes(t.Context())
	must(err)
	var described []string
	for _, file := range changed {
		described = append(described, file.Path+" "+file.ChangeType)
	}
	return strings.Join(described, ", ")
}

func TestJobsAreBoundedAndEndTogether(t *testing.T) {
	var jobs Jobs
	defer jobs.Close()
	command := Command{Line: "exec sleep 60", Dir: t.TempDir(), Env: os.Environ()}
	for range maxRunningJobs {
		if _, err := jobs.Start(command, command.Dir, nil); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := jobs.Start(command, command.Dir, nil); err == nil || !strings.Contains(err.Error(), "stop=true") {
		t.Errorf("one job too many: %v", err)
	}
	jobs.Close()
	for _, job := range jobs.all {
		if job.Running() {
			t.Errorf("job %s still runs", job.ID)
		}
	}
}
