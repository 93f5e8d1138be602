package references

import (
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"pith/bench/rig"
	"pith/internal/base/budget"
)

// Speed times find_symbol and impact on the Go tree, for seeded symbols of the standard library.
func Speed(r *rig.Rig, _ []string) error {
	const sampled, replyBudget = 200, 2000
	c := goCorpus(r, "std")
	var names []string
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(len(c.symbols))[:sampled] {
		names = append(names, c.symbols[i].namePath()[1:])
	}
	r.Pith()
	r.SpeedHeader()
	for _, name := range []string{"New", "Error"} {
		r.Speed("First `find_symbol "+name+"` with no index, whole process", rig.Median(rig.Repeat(3, func() time.Duration {
			rig.Must(os.RemoveAll(rig.StateDir(c.root)))
			ran := rig.Run(r.Command(c.root, "pith", "find_symbol", "--root", c.root, name))
			if !budget.Fits(ran.Output, replyBudget) {
				rig.Must(fmt.Errorf("the reply for %s is over its budget", name))
			}
			return ran.Time
		})), 25)
	}
	coldImpact(r, c.root, names[:21])
	server := r.Serve(c.root)
	defer server.Close()
	r.Speed("Served `find_symbol`, median of 200 symbols", rig.Median(server.Times("find_symbol", nil, "name_path", names)), 1.0/20)
	times := server.Times("impact", nil, "target", names)
	r.Speed("Served `impact`, median of 200 symbols", rig.Median(times), 1.0/4)
	r.Speed("Served `impact`, 95th percentile", rig.Percentile(times, 0.95), 1.5)
	return nil
}

// coldImpact asks for each name in a process of its own, with no index and no cache.
func coldImpact(r *rig.Rig, root string, names []string) {
	const memoryTarget = 400 << 20
	var times []time.Duration
	var peak int64
	for _, name := range names {
		rig.Must(os.RemoveAll(rig.StateDir(root)))
		ran := rig.Run(r.Command(root, "pith", "impact", "--root", root, name))
		times, peak = append(times, ran.Time), max(peak, ran.PeakMemory)
	}
	r.Speed(fmt.Sprintf("First `impact` with no index, median of %d symbols", len(names)), rig.Median(times), 15)
	rig.Row("The most memory that one of those took", fmt.Sprintf("%d MB", peak>>20), nil, fmt.Sprintf("%d MB", memoryTarget>>20), rig.Verdict(peak < memoryTarget))
}
