package verifying

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"pith/bench/rig"
	"pith/internal/task/verify"
)

var notCompiled = regexp.MustCompile(`\[build failed\]|could not compile|Transform failed|SyntaxError`)

// Faults seeds faults that the whole suite catches, and times validate's tests beside it.
func Faults(r *rig.Rig, args []string) error {
	const timedOut = 124
	sample, kept := chosen(args, 50)
	flags := []string{"--tests", fmt.Sprint("--types=", slices.Contains(args, "with-types"))}
	rig.Header("Project", "Seeds", "Caught", "With a test's id and source", "Whole suite", "validate", "Share of the time", "Share of the CPU time", "Share for a harmless change")
	for _, p := range kept {
		own, judge := p.checkOut(r, "faults"), p.checkOut(r, "faults-judge")
		for _, c := range []checkout{own, judge} {
			if ran, _ := c.run(p.suite); ran.Code != 0 {
				return fmt.Errorf("%s fails with no seed: %s%s", p.name, ran.Output, ran.Errors)
			}
		}
		var suites, calls []cost
		var caught, placed int
		var harmless []float64
		// both gives false if the suite's verdict is not the wanted one. The judge's
		// copy differs by a line, so that neither gains from what the other compiled.
		both := func(s seed, suiteFails bool) (result verify.Result, call, suite cost, fits bool) {
			judge.with(s.path, append([]byte("\n"), s.content...), func() {
				var ran rig.Ran
				ran, suite = judge.run(p.suite)
				fits = ran.Code != 0 == suiteFails && ran.Code != timedOut && !notCompiled.MatchString(ran.Output+ran.Errors)
			})
			if fits {
				own.with(s.path, s.content, func() { result, call = own.validate(flags...) })
			}
			return result, call, suite, fits
		}
		for _, seed := range own.seeds(sample.draw, faults) {
			if len(calls) == sample.count {
				break
			}
			result, call, suite, fits := both(seed, true)
			if !fits {
				continue
			}
			suites, calls = append(suites, suite), append(calls, call)
			if result.Status.Tests != verify.Fail {
				fmt.Printf("  missed %s; %s\n", seed.about, result.Verdict)
				continue
			}
			caught++
			last := result.Tests.Runs[len(result.Tests.Runs)-1]
			if len(last.Failures) > 0 && last.Failures[0].Source != "" && last.Failures[0].Rerun != "" {
				placed++
			} else {
				fmt.Printf("  no id or source after %s: %.300v\n", seed.about, fmt.Sprint(last.Failures, last.Output))
			}
		}
		for _, seed := range own.seeds(sample.draw, respaced)[:max(sample.count/10, 1)] {
			if _, call, suite, fits := both(seed, false); fits {
				harmless = append(harmless, float64(call.wall)/float64(suite.wall))
			}
		}
		var wall, cpu []float64
		for i := range calls {
			wall, cpu = append(wall, float64(calls[i].wall)/float64(suites[i].wall)), append(cpu, float64(calls[i].cpu)/float64(suites[i].cpu))
		}
		share := func(shares []float64) string { return fmt.Sprintf("%.0f%%", 100*rig.Median(shares)) }
		rig.Row(p.name+" "+p.version, len(calls), caught, placed, medianWall(suites), medianWall(calls), share(wall), share(cpu), share(harmless))
	}
	return nil
}

// respaced changes a function's text where a fault would, and not what it does.
func respaced(f function) []seed {
	at := operator.FindIndex(f.code[f.name:f.EndByte])
	if at == nil {
		return nil
	}
	return []seed{f.seed(f.name+at[1], f.name+at[1], " ", "a space")}
}

func medianWall(costs []cost) time.Duration {
	var walls []time.Duration
	for _, c := range costs {
		walls = append(walls, c.wall)
	}
	return rig.Median(walls)
}
