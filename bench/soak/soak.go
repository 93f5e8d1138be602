// Package soak works two projects hard from many processes, and checks every
// answer against what it wrote itself. It never kills a process that it did not
// start. It needs Linux, for /proc.
package soak

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pith/bench/rig"
)

const (
	serverCount = 4
	agentCount  = 4
)

// soak is one run. The seed fixes each agent's choices, but not how they interleave.
type soak struct {
	rig     *rig.Rig
	binary  string
	project *project
	servers [serverCount]*server
	gauges  gauges

	wanted                         int64
	calls, commands, kills, cleans atomic.Int64
	failed                         atomic.Bool
}

// Run takes the number of calls and the seed.
func Run(r *rig.Rig, args []string) error {
	numbers := []int64{100_000, 1}
	for i, arg := range args {
		number, err := strconv.ParseInt(arg, 10, 64)
		if err != nil || number < 1 || i >= len(numbers) {
			return errors.New("usage: soak [CALLS [SEED]]")
		}
		numbers[i] = number
	}
	// A binary built with -race then ends at its first race, which fails the run.
	r.Env = append(r.Env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	// A copy of its own tells this run's processes from any other pith.
	s := &soak{rig: r, binary: filepath.Join(r.Scratch, "pith-soaked"), project: newProject(r), wanted: numbers[0]}
	rig.Must(os.WriteFile(s.binary, rig.Get(os.ReadFile(r.Pith())), 0o755))
	for i := range s.servers {
		s.servers[i] = &server{soak: s}
	}

	start := time.Now()
	agents, err := s.work(uint64(numbers[1]))
	for _, running := range s.servers {
		err = errors.Join(err, running.stop())
	}
	if err != nil {
		return err
	}
	edits, batches, facts, err := s.checkRecords(agents)
	fmt.Printf("%d calls (%d as commands), %d edits (%d renames or patterns), %d facts, %d rebases, %d cleans and %d kills in %s, seed %d\n",
		s.calls.Load(), s.commands.Load(), edits, batches, facts, s.project.release, s.cleans.Load(), s.kills.Load(), time.Since(start).Round(time.Second), numbers[1])
	if err := errors.Join(err, s.gauges.report(s.wanted), s.checkNoProcessIsLeft()); err != nil {
		return err
	}
	fmt.Println("\nno stale answer, lost write, deadlock or process left")
	return nil
}

func (s *soak) work(seed uint64) ([]*agent, error) {
	agents, failures := make([]*agent, agentCount), make([]error, agentCount)
	var group sync.WaitGroup
	for id := range agents {
		agents[id] = &agent{soak: s, id: id, random: rand.New(rand.NewPCG(seed, uint64(id))), pairs: [2]*pair{newPair(s.project.root, id), newPair(s.project.second, id)}}
		group.Go(func() {
			for s.calls.Load() < s.wanted && !s.failed.Load() {
				if err := agents[id].move(); err != nil && !errors.Is(err, errKilled) {
					failures[id] = fmt.Errorf("agent %d, at call %d: %w", id, s.calls.Load(), err)
					s.failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	return agents, errors.Join(failures...)
}

// checkRecords holds the ledger and the memory to all that was acknowledged.
func (s *soak) checkRecords(agents []*agent) (edits, batches, facts int, err error) {
	exported := rig.Run(s.pith("--json", "memory", "export")).Output
	var made, acknowledged [2]int
	for _, a := range agents {
		made[0], acknowledged[0], facts = made[0]+a.count, acknowledged[0]+a.acknowledged, facts+len(a.facts)
		err = errors.Join(err, a.checkCounter(a.count))
		for i, pair := range a.pairs {
			made[i], acknowledged[i], batches = made[i]+pair.made, acknowledged[i]+pair.acknowledged, batches+pair.made
			err = errors.Join(err, pair.check())
		}
		for _, fact := range a.facts {
			if !strings.Contains(exported, strconv.Quote(fact)) {
				err = errors.Join(err, fmt.Errorf("lost the fact %q", fact))
			}
		}
	}
	// An edit that a kill cut short may be in the file and not in the ledger,
	// if another edit changed the file before it was settled.
	for i, root := range []string{s.project.root, s.project.second} {
		var entries int
		stats := rig.Run(s.rig.Command(root, s.binary, "--json", "edits", "stats")).Output
		if _, _ = fmt.Sscanf(stats, `{"entries":%d`, &entries); entries < acknowledged[i] || entries > made[i] {
			err = errors.Join(err, fmt.Errorf("%d edits were acknowledged and %d made, but the ledger has %s", acknowledged[i], made[i], stats))
		}
	}
	return made[0] + made[1], batches, facts, err
}

func (s *soak) checkNoProcessIsLeft() error {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		left := processesUnder(s.rig.Scratch)
		if len(left) == 0 {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("processes are left: %q", left)
		}
	}
}
