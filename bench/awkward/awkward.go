// Package awkward runs every tool on files of awkward shapes, at one size and at
// ten times that, under a cap on memory. It goes by processor time, so a busy
// machine changes little. It needs Linux, for prlimit and /proc.
package awkward

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"pith/bench/rig"
	"pith/internal/base/parallel"
	"pith/internal/testkit"
	"pith/internal/tool/catalog"
)

const (
	memoryCap = 1 << 30
	// Ten times the input may cost this much more, which leaves room for caches and noise.
	mostGrowth = 20
	// Below this, start-up hides how a call grows.
	noticeable = 500 * time.Millisecond
	// A cancelled call may go on for this long.
	longestStop = time.Second
)

type run struct {
	*rig.Rig
	size, seconds int
	only          *regexp.Regexp
}

// A result is one call on one shape, at both sizes.
type result struct {
	call
	shape        shape
	small, large rig.Ran
	// afterCancel is the processor time used after a cancel, if the call lasts long enough for one.
	afterCancel *time.Duration
}

// Run fails if a call crashes, grows faster than its input, or outlasts a cancel.
func Run(r *rig.Rig, args []string) error {
	flags := flag.NewFlagSet("awkward", flag.ContinueOnError)
	kilobytes, seconds := flags.Int("size", 100, "the smaller size, in KB"), flags.Int("cap", 20, "seconds of processor time for a call")
	only, jobs := flags.String("only", "", "a regular expression for SHAPE:CALL"), flags.Int("jobs", 1, "shapes to run at once")
	if err := flags.Parse(args); err != nil {
		return err
	}
	for _, tool := range catalog.Registry().Tools {
		if !slices.Contains(untried, tool.Name) && !slices.ContainsFunc(calls, func(c call) bool { return c.tool == tool.Name }) {
			return fmt.Errorf("no call tries %s", tool.Name)
		}
	}
	r.Env = append(r.Env, testkit.GitEnv...)
	a := run{r, *kilobytes * 1000, *seconds, rig.Get(regexp.Compile(*only))}
	rig.Header("Shape", "Call", fmt.Sprint(*kilobytes, " KB"), fmt.Sprint(10**kilobytes, " KB"), "Memory", "After a cancel", "")
	var mutex sync.Mutex
	var tried, refused, faults int
	err := parallel.EachOn(context.Background(), *jobs, len(shapes), func(_, i int) error {
		return rig.Attempt(func() {
			results := a.measure(shapes[i])
			mutex.Lock()
			defer mutex.Unlock()
			for _, result := range results {
				if tried++; result.large.Code == 1 {
					refused++
				}
				if result.print() != "" {
					faults++
				}
			}
		})
	})
	fmt.Printf("\n%d calls at each size, of which %d end in a refusal; rows for those over %s\n", tried, refused, noticeable)
	if a.only.MatchString("parallel") {
		a.parallelReads()
	}
	if faults > 0 {
		err = errors.Join(err, fmt.Errorf("%d calls are at fault", faults))
	}
	return err
}

func (a run) measure(s shape) (results []result) {
	for _, c := range calls {
		if a.only.MatchString(s.name + ":" + c.name) {
			results = append(results, result{call: c, shape: s})
		}
	}
	if len(results) == 0 {
		return nil
	}
	small, large := a.project(s, a.size), a.project(s, 10*a.size)
	for i := range results {
		result := &results[i]
		result.small = a.command(small, result)
		before := a.copyOf(large)
		if result.large = a.command(large, result); result.large.CPU > longestStop {
			result.afterCancel = new(a.cancel(before, result))
		}
		rig.Must(os.RemoveAll(before))
	}
	return results
}

// project is indexed already, since indexing goes on after a cancel, for the next call.
func (a run) project(s shape, size int) string {
	root := filepath.Join(a.Scratch, fmt.Sprint(s.name, "-", size))
	rig.Must(os.MkdirAll(root, 0o755))
	rig.Must(os.WriteFile(filepath.Join(root, s.file), []byte(s.text(size)), 0o644))
	for _, command := range []string{"init -q", "add .", "commit -qm Start"} {
		rig.Run(a.Command(root, "git", strings.Fields(command)...))
	}
	rig.Run(a.Command(root, "pith", "index"))
	return root
}

func (a run) copyOf(root string) string {
	rig.Must(os.CopyFS(root+"-copy", os.DirFS(root)))
	return root + "-copy"
}

func (r *result) arguments() json.RawMessage {
	return json.RawMessage(strings.ReplaceAll(r.args, "FILE", r.shape.file))
}

func (a run) limits() []string {
	return []string{fmt.Sprint("--data=", memoryCap), fmt.Sprint("--cpu=", a.seconds), a.Pith()}
}

func (a run) command(root string, r *result) rig.Ran {
	return rig.RunAny(a.Command(root, "prlimit", append(a.limits(), "call", r.tool, string(r.arguments()))...))
}

// cancel stops a served call when a fifth of its work is done.
func (a run) cancel(root string, r *result) time.Duration {
	server := rig.Get(rig.Connect(a.Command(root, "prlimit", append(a.limits(), "mcp")...)))
	defer server.Close()
	id := server.Start(r.tool, r.arguments())
	server.Work(r.large.CPU / 5)
	server.Cancel(id)
	cancelled := server.TreeTime()
	return server.Work(cancelled+3*longestStop) - cancelled
}

// print gives a row to a call that is slow or at fault, and returns the fault.
func (r *result) print() (fault string) {
	switch {
	case r.large.Code < 0 || r.large.Code > 1 || strings.Contains(r.large.Errors, "internal error"):
		fault = fmt.Sprintf("ENDED WITH %d: %.60q", r.large.Code, r.large.Errors)
	case r.large.CPU > noticeable && r.large.CPU > mostGrowth*r.small.CPU:
		fault = "GROWS TOO FAST"
	case r.afterCancel != nil && *r.afterCancel > longestStop:
		fault = "GOES ON"
	}
	if fault != "" || r.large.CPU > noticeable {
		var afterCancel any
		if r.afterCancel != nil {
			afterCancel = *r.afterCancel
		}
		rig.Row(r.shape.name, r.name, r.small.CPU, r.large.CPU, rig.Megabytes(r.large.PeakMemory), afterCancel, fault)
	}
	return fault
}

func (a run) parallelReads() {
	const count = 100
	log := shape{name: "log", file: "big.log", open: numbered("request # took # ms\n")}
	size := 190 * a.size
	server := a.Serve(a.project(log, size))
	for range count {
		server.Start("read", map[string]any{"file_path": log.file, "lines": "1-5"})
	}
	server.Await(count)
	fmt.Printf("%d reads at once of a file of %s: %s at most\n", count, rig.Megabytes(int64(size)), rig.Megabytes(server.Close()))
}
