package verifying

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pith/bench/rig"
	"pith/internal/task/verify"
)

// Types seeds type errors, and compares validate's errors with those of the
// project's checker on the whole project.
func Types(r *rig.Rig, args []string) error {
	sample, kept := chosen(args, 50)
	rig.Header("Project", "Seeds", "Break only other files", "Every error reported", "Verdict of FAIL", "Verdict of ok", "Older errors", "Of those, blamed on a seed")
	for _, p := range kept {
		own, judge := p.checkOut(r, "types"), p.checkOut(r, "types-judge")
		older := judge.errorLines()
		var seeds, elsewhere, reported, failed, passed, blamed int
		for _, seed := range own.seeds(sample.draw, typeErrors) {
			if seeds == sample.count {
				break
			}
			var all map[string]string
			judge.with(seed.path, seed.content, func() { all = judge.errorLines() })
			wanted := brought(older, all)
			if len(wanted) == 0 {
				continue
			}
			var result verify.Result
			own.with(seed.path, seed.content, func() { result, _ = own.validate() })
			if result.Status.Syntax == verify.Fail {
				continue
			}
			got := map[string]bool{}
			for _, run := range result.Checkers {
				for _, problem := range run.Errors {
					got[fmt.Sprintf("%s:%d", problem.Path, problem.Line)] = true
				}
			}
			missing := slices.DeleteFunc(slices.Clone(wanted), func(place string) bool { return got[place] })
			seeds++
			elsewhere += one(!slices.ContainsFunc(wanted, func(place string) bool { return strings.HasPrefix(place, seed.path+":") }))
			reported, failed, passed = reported+one(len(missing) == 0), failed+one(result.Status.Types == verify.Fail), passed+one(result.Status.Types == verify.OK)
			for place := range all {
				if got[place] && !slices.Contains(wanted, place) {
					blamed++
					fmt.Printf("  blamed %s on %s\n", place, seed.about)
				}
			}
			if len(missing) > 0 {
				fmt.Printf("  missed %v after %s; %s\n", missing, seed.about, result.Verdict)
			}
		}
		rig.Row(p.name+" "+p.version, seeds, elsewhere, reported, failed, passed, len(older), blamed)
	}
	return nil
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

// errorLines runs the project's checker, and gives each error's file and message by its place.
func (c checkout) errorLines() map[string]string {
	ran, _ := c.run(c.checker)
	found := map[string]string{}
	for _, match := range regexp.MustCompile(c.errors+"(.*)").FindAllStringSubmatch(ran.Output+ran.Errors, -1) {
		if match[3] != "too many errors" {
			found[match[1]+":"+match[2]] += match[1] + match[3]
		}
	}
	return found
}

// brought is the places of the errors that the project did not have before.
func brought(before, after map[string]string) (places []string) {
	known := map[string]bool{}
	for _, message := range before {
		known[message] = true
	}
	for place, message := range after {
		if !known[message] {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return places
}
