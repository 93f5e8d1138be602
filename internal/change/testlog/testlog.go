// Package testlog reads a test runner's output for the tests that failed: each
// one's id, its message, and the places in its stack. It never runs anything, and
// never decides whether a run passed, which only its exit status can.
package testlog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"pith/internal/base/text"
)

// MaxBytes is how much of the end of an output is read.
const MaxBytes = 8 << 20

// Failure is one test that failed.
type Failure struct {
	// ID is the runner's own name for the test.
	ID string
	// Selector is the arguments that make the runner run it alone, if they are known.
	Selector []string
	Message  []string
	// Frames has the innermost first.
	Frames []Frame
}

// Frame is a place in a stack, with its path as the runner printed it.
type Frame struct {
	Path string
	Line int
}

// format is how one runner prints a failure: a heading, and then a block that
// lasts until the next heading or an end.
type format struct {
	// heading has the test's name in its first group that matched.
	heading, end string
	// message matches the lines that say what went wrong, in its first group.
	// Without it, the block's first lines do.
	message string
	// innermostLast is the order of Python's stacks.
	innermostLast bool
	// identify sets the ID and the Selector from the name, and may return false to drop the failure.
	identify func(f *Failure, output string, at int) bool
}

var formats = []format{
	{heading: `^ *--- FAIL: (\S+)`, end: `^(?:FAIL|ok|PASS|=== |exit status| *--- (?:PASS|SKIP))`, identify: identifyGo},
	{heading: `^_+ (.+?) _+$`, end: `^(?:={3,} |-{3,} Captured)`, message: `^E +(.*)`, innermostLast: true, identify: identifyPytest},
	{heading: `^={70}\n(?:FAIL|ERROR): (.*)`, end: `^-{70}\nRan `, message: `^(\w[\w.]*(?:Error|Exception)\b.*)`, innermostLast: true, identify: identifyUnittest},
	{heading: `^---- (.+) stdout ----$`, end: `^(?:failures:|note: run with)`, identify: identifyCargo},
	{heading: `^ FAIL +(?:\|\S+\| +)?(\S+\.\w+(?: > .*| \[ .*)?)$`, end: `^⎯`, identify: identifyVitest},
	{heading: `^  ● (.+)`, end: `^(?:Test Suites:|PASS |FAIL |Summary of all)`, identify: identifyJest},
	{heading: `^ *not ok \d+ - (.+)`, end: `^ *\.\.\.$`, message: `^ *(?:error: (?:\|-\n(?: *\n)* *)?|((?:expected|actual): .*)$)(.*)`, identify: identifyNode},
	{heading: `^  \d+\) (.+(?:\n {5,}.+)*?):\n`, end: `^\z`, identify: identifyMocha},
	{heading: `^\[ERROR\] (\S+)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$`, end: `^\[(?:INFO|ERROR)\]`, identify: identifySurefire},
}

type compiled struct{ heading, end, message *regexp.Regexp }

var patterns = sync.OnceValue(func() (all []compiled) {
	for _, f := range formats {
		all = append(all, compiled{regexp.MustCompile("(?m)" + f.heading), regexp.MustCompile("(?m)" + f.end), regexp.MustCompile("(?m)" + f.message)})
	}
	return all
})

var frame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`File "([^"\n]+)", line (\d+)|(?:file://)?((?:[A-Za-z]:)?[^\s():'"]+\.[A-Za-z]{1,5}):(\d+)`)
})

// Failures gives the first failures in an output, up to most, and counts them all.
func Failures(output string, most int) (failures []Failure, count int) {
	output = ansi.Strip(strings.ReplaceAll(output[max(len(output)-MaxBytes, 0):], "\r\n", "\n"))
	for i, format := range formats {
		pattern := patterns()[i]
		headings := pattern.heading.FindAllStringSubmatchIndex(output, -1)
		for n, heading := range headings {
			failure := Failure{ID: output[heading[2]:heading[3]]}
			if len(failures) >= most {
				count += min(len(strings.Trim(failure.ID, "_ ")), 1)
				continue
			}
			block := output[heading[1]:]
			if n+1 < len(headings) {
				block = output[heading[1]:headings[n+1][0]]
			}
			if end := pattern.end.FindStringIndex("x" + block); end != nil {
				block = block[:max(end[0]-1, 0)]
			}
			// pytest parts the frames of one failure with a line that looks like a heading.
			for m := n + 1; format.innermostLast && m < len(headings) && strings.Trim(output[headings[m][2]:headings[m][3]], "_ ") == ""; m++ {
				block = output[heading[1]:]
				if m+1 < len(headings) {
					block = output[heading[1]:headings[m+1][0]]
				}
				block = pattern.end.Split(block, 2)[0]
			}
			failure.Message, failure.Frames = messageOf(block, pattern.message), framesOf(block, format.innermostLast)
			isNew := func() bool { return !slices.ContainsFunc(failures, func(f Failure) bool { return f.ID == failure.ID }) }
			if format.identify(&failure, output, heading[0]) && isNew() {
				failures, count = append(failures, failure), count+1
			}
		}
		if count > 0 {
			break
		}
	}
	return failures, count
}

var noise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:at |❯ |>? ?\d* ?\||goroutine \d|stack backtrace|thread '.* panicked at \S+:$|[-+] (?:Expected|Received)$|\[signal )`)
})

func messageOf(block string, pattern *regexp.Regexp) (lines []string) {
	const mostLines, longestLine = 5, 240
	candidates := strings.Split(block, "\n")[1:]
	if pattern.NumSubexp() > 0 {
		candidates = nil
		for _, match := range pattern.FindAllStringSubmatch(block, mostLines+1) {
			candidates = append(candidates, strings.Join(match[1:], ""))
		}
	} else if !strings.HasPrefix(block, "\n") && strings.HasPrefix(block, "  ") {
		candidates = strings.Split(block, "\n")
	}
	for _, line := range candidates {
		if line = text.OneLine(line); strings.HasPrefix(line, "goroutine ") {
			break
		} else if line == "" || noise().MatchString(line) {
			continue
		}
		if len(lines) == mostLines {
			return append(lines, "…")
		}
		lines = append(lines, text.Shorten(line, longestLine))
	}
	return lines
}

func framesOf(block string, innermostLast bool) (frames []Frame) {
	const most = 2000
	for _, match := range frame().FindAllStringSubmatch(block, most) {
		line, _ := strconv.Atoi(match[2] + match[4])
		frames = append(frames, Frame{match[1] + match[3], line})
	}
	if innermostLast {
		slices.Reverse(frames)
	}
	return frames
}

var ranNothing = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?m)\[no tests to run\]|\[no test files\]|^running 0 tests|^Ran 0 tests|^(?:#|ℹ) tests 0$|no tests ran|No test files found|No tests found`),
		regexp.MustCompile(`(?m)^ok .*\t(?:[\d.]+s|\(cached\))(?:\tcoverage.*)?$|^running [1-9]|^--- FAIL`),
	}
})

// RanNothing reports an output whose runner says that it found no test.
func RanNothing(output string) bool {
	return ranNothing()[0].MatchString(output) && !ranNothing()[1].MatchString(output)
}
