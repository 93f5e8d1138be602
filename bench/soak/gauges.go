package soak

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pith/bench/rig"
)

const (
	sampleCount = 40
	// A shorter run ends while its caches are still filling.
	fewestCallsJudged = 20_000
	// mostGrowth is allowed from the second quarter of the run to the last.
	mostGrowth = 1.25
)

// gauges holds samples of what must level off.
type gauges struct {
	mutex                      sync.Mutex
	memory, descriptors, cache []int64
}

func (g *gauges) sample(process int, cacheDir string) {
	var size, residentPages int64
	usage, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process))
	_, _ = fmt.Sscan(string(usage), &size, &residentPages)
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", process))
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.memory = append(g.memory, residentPages*int64(os.Getpagesize())>>10)
	g.descriptors = append(g.descriptors, int64(len(open)))
	g.cache = append(g.cache, rig.DiskSize(cacheDir)>>10)
}

func (g *gauges) report(calls int64) (err error) {
	if len(g.memory) < 4 {
		return nil
	}
	rig.Header("Peak in each quarter", "1", "2", "3", "4", "Levels off")
	for _, gauge := range []struct {
		name    string
		samples []int64
	}{{"Memory of the server that is never killed, KiB", g.memory}, {"Its descriptors", g.descriptors}, {"The cache folder, KiB", g.cache}} {
		peak := func(quarter int) int64 {
			return slices.Max(gauge.samples[(quarter-1)*len(gauge.samples)/4 : quarter*len(gauge.samples)/4])
		}
		verdict := "too short to say"
		if calls >= fewestCallsJudged {
			level := peak(4) > 0 && float64(peak(4)) <= mostGrowth*float64(peak(2))
			if verdict = rig.Verdict(level); !level {
				err = errors.Join(err, fmt.Errorf("%s: does not level off", gauge.name))
			}
		}
		rig.Row(gauge.name, peak(1), peak(2), peak(3), peak(4), verdict)
	}
	return err
}

// processesUnder lists the processes whose program or working folder is in dir.
func processesUnder(dir string) (commands []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		program, _ := os.Readlink(process + "/exe")
		folder, _ := os.Readlink(process + "/cwd")
		if strings.HasPrefix(program, dir) || strings.HasPrefix(folder, dir) {
			commands = append(commands, process+" "+program)
		}
	}
	return commands
}
