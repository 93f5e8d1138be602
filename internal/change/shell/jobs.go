package shell

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/text"
)

const (
	maxRunningJobs = 16
	// maxJobs includes those that have ended, of which the oldest is forgotten.
	maxJobs = 32
)

// Job is a command that outlives the call which started it.
type Job struct {
	*Run
	ID string
	// Root is the project that it runs in.
	Root string

	mutex sync.Mutex
	watch *Watch
}

// Jobs is the jobs of one server. Its zero value is ready.
type Jobs struct {
	mutex   sync.Mutex
	all     []*Job
	started int
}

// Start starts a job, and takes over its watch, which may be nil.
func (j *Jobs) Start(command Command, root string, watch *Watch) (*Job, error) {
	return j.add(func() (*Run, error) { return Start(context.Background(), command) }, root, watch)
}

// Adopt makes a job of a command that is running, and takes over its watch.
func (j *Jobs) Adopt(run *Run, root string, watch *Watch) (*Job, error) {
	return j.add(func() (*Run, error) { return run, nil }, root, watch)
}

func (j *Jobs) add(start func() (*Run, error), root string, watch *Watch) (*Job, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	running := slices.DeleteFunc(slices.Clone(j.all), func(job *Job) bool { return !job.Running() })
	if len(running) >= maxRunningJobs {
		return nil, fmt.Errorf("%d jobs are running, which is the most; end one with %s%s", len(running), next.Shell.With("job", "ID", "stop", true), describe(running))
	}
	run, err := start()
	if err != nil {
		return nil, err
	}
	if len(j.all) == maxJobs {
		oldest := slices.IndexFunc(j.all, func(job *Job) bool { return !job.Running() })
		j.all[oldest].End().Cancel()
		j.all = slices.Delete(j.all, oldest, oldest+1)
	}
	j.started++
	job := &Job{Run: run, ID: strconv.Itoa(j.started), Root: root, watch: watch}
	j.all = append(j.all, job)
	return job, nil
}

// Find returns a job by its id.
func (j *Jobs) Find(id string) (*Job, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, job := range j.all {
		if job.ID == strings.TrimSpace(id) {
			return job, nil
		}
	}
	if len(j.all) == 0 {
		return nil, fmt.Errorf("no job %s: this server has none, and a job ends with its server; %s starts one", id, next.Shell.With("cmd", "…", "background", true))
	}
	return nil, fmt.Errorf("no job %s; there are:%s", id, describe(j.all))
}

func describe(jobs []*Job) (list string) {
	for _, job := range jobs {
		state := "ended"
		if job.Running() {
			state = "running"
		}
		list += fmt.Sprintf("\njob %s %s: %s", job.ID, state, text.Shorten(secret.Mask(job.Line), 60))
	}
	return list
}

// Close ends every job.
func (j *Jobs) Close() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	var stopping sync.WaitGroup
	for _, job := range j.all {
		stopping.Go(job.Stop)
	}
	stopping.Wait()
	return nil
}

// End hands over an ended job's watch, once. It is nil for a job that is not logged.
func (j *Job) End() *Watch {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	watch := j.watch
	j.watch = nil
	return watch
}
