package peers

import (
	"fmt"
	"strings"

	"pith/bench/rig"
)

// leadWanted is how many times sooner than a peer that indexes pith must first answer.
const leadWanted = 8

func (t timing) cell() any {
	switch {
	case len(t.samples) > 0:
		return t.least()
	case t.waited > 0:
		return fmt.Sprintf("over %.1f s", t.waited.Seconds())
	}
	return nil
}

func (r result) asked() int { return len(r.first.samples) + len(r.query.samples) }

func (r result) printRow() {
	var shown, memory, disk, schemas any
	if r.asked() > 0 {
		shown = fmt.Sprintf("%d of %d", r.shown, r.asked())
	}
	unfinished := ""
	if len(r.first.samples) == 0 {
		unfinished = " so far"
	}
	if r.memory > 0 { // else its processes ended between two looks
		memory = rig.Megabytes(r.memory) + unfinished
	}
	if r.first.least() > 0 {
		disk = rig.Megabytes(r.disk) + unfinished
	}
	if r.schemaTokens > 0 {
		schemas = r.schemaTokens
	}
	rig.Row(r.name, r.first.cell(), r.query.cell(), shown, r.edit.cell(), memory, disk, schemas)
}

func printComparison(ours result, others []result) {
	if len(ours.first.samples) == 0 {
		return
	}
	rig.Header("Peer", "Its first answer, against pith's", fmt.Sprintf("Target: %d times", leadWanted), "It beats pith on")
	for _, theirs := range others {
		if theirs.first.least() == 0 {
			continue
		}
		lead := theirs.first.least().Seconds() / ours.first.least().Seconds()
		times, verdict := fmt.Sprintf("%.3g times", lead), rig.Verdict(lead >= leadWanted)
		if len(theirs.first.samples) == 0 {
			if times = "over " + times; lead < leadWanted {
				verdict = "unknown: raise the cap"
			}
		}
		if theirs.scans {
			verdict = "keeps no index"
		}
		rig.Row(theirs.name, times, verdict, theirs.winsOver(ours))
	}
}

func (r result) winsOver(ours result) any {
	sooner := func(theirs, ours timing) bool { return len(theirs.samples) > 0 && theirs.least() < ours.least() }
	answered := len(r.first.samples) > 0
	var wins []string
	for _, measure := range []struct {
		name string
		won  bool
	}{
		{"first answer", sooner(r.first, ours.first)},
		{"query", sooner(r.query, ours.query)},
		{"shown", r.shown*ours.asked() > ours.shown*r.asked()},
		{"edit", sooner(r.edit, ours.edit)},
		{"memory", answered && r.memory > 0 && r.memory < ours.memory},
		{"disk", answered && r.disk < ours.disk},
		{"schema tokens", r.schemaTokens > 0 && r.schemaTokens < ours.schemaTokens},
	} {
		if measure.won {
			wins = append(wins, measure.name)
		}
	}
	if wins == nil {
		return nil
	}
	return strings.Join(wins, ", ")
}

func printNotes(results []result) {
	fmt.Println()
	for _, r := range results {
		if r.err != nil {
			fmt.Printf("- %s: FAILED: %v\n", r.name, r.err)
			continue
		}
		fmt.Printf("- %s: %s\n", r.name, r.work)
	}
	for _, reason := range notDriven {
		fmt.Println("-", reason)
	}
}
