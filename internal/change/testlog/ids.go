package testlog

import (
	"regexp"
	"strings"

	"pith/internal/base/text"
)

// identifyGo drops a test that failed only because a subtest did, and gives a
// subtest the panic that follows its parents' headings.
func identifyGo(f *Failure, output string, at int) bool {
	_, rest, _ := strings.Cut(output[at:], "\n")
	if len(f.Message) == 0 && strings.HasPrefix(strings.TrimLeft(rest, " "), "--- FAIL: "+f.ID+"/") {
		return false
	}
	var parts []string
	for part := range strings.SplitSeq(f.ID, "/") {
		parts = append(parts, "^"+regexp.QuoteMeta(part)+"$")
	}
	if _, after, found := strings.Cut(rest, "\nFAIL\t"); found && len(strings.Fields(after[:min(len(after), 500)])) > 0 {
		f.Selector = []string{strings.Fields(after[:min(len(after), 500)])[0], "-run", strings.Join(parts, "/")}
	}
	return true
}

// identifyPytest finds the id in the summary, since a heading has no file.
func identifyPytest(f *Failure, output string, _ int) bool {
	if strings.Trim(f.ID, "_ ") == "" {
		return false
	}
	name := f.ID
	for _, prefix := range []string{"ERROR collecting ", "ERROR at setup of ", "ERROR at teardown of ", "[doctest] "} {
		name = strings.TrimPrefix(name, prefix)
	}
	own, parameters, _ := strings.Cut(name, "[")
	if parameters != "" {
		parameters = "[" + parameters
	}
	ending := strings.ReplaceAll(regexp.QuoteMeta(own), `\.`, `(?:\.|::)`) + regexp.QuoteMeta(parameters)
	summary, err := regexp.Compile(`(?m)^(?:FAILED|ERROR) ((?:\S+?::)?` + ending + `)(?: - |$)`)
	if err != nil {
		return false
	}
	ids := summary.FindAllStringSubmatch(output, -1)
	for i, id := range ids {
		// Two files may each have a test of this name.
		file, _, _ := strings.Cut(id[1], "::")
		if i == 0 || len(f.Frames) > 0 && f.Frames[len(f.Frames)-1].Path == file {
			f.ID, f.Selector = id[1], []string{id[1]}
		}
	}
	return len(ids) > 0 || len(f.Message) > 0
}

// identifyUnittest reads "test_a (m.C.test_a)", which before Python 3.11 was "test_a (m.C)".
func identifyUnittest(f *Failure, _ string, _ int) bool {
	name, rest, _ := strings.Cut(f.ID, " (")
	owner, _, _ := strings.Cut(rest, ")")
	f.ID = strings.TrimSuffix(owner, "."+name) + "." + name
	f.Selector = []string{f.ID}
	return true
}

func identifyCargo(f *Failure, _ string, _ int) bool {
	if _, item, isDoc := strings.Cut(f.ID, " - "); isDoc {
		item, _, _ = strings.Cut(item, " ")
		f.Selector = []string{"--doc", "--", item}
	} else {
		f.Selector = []string{"--", "--exact", f.ID}
	}
	return true
}

func identifyVitest(f *Failure, _ string, _ int) bool {
	f.ID, _, _ = strings.Cut(f.ID, " [ ")
	parts := strings.Split(f.ID, " > ")
	if f.Selector = parts[:1:1]; len(parts) > 1 {
		f.Selector = append(f.Selector, "-t", regexp.QuoteMeta(parts[len(parts)-1])+"$")
	}
	return true
}

func identifyJest(f *Failure, output string, at int) bool {
	start := strings.LastIndex("\n"+output[:at], "\nFAIL ")
	if start < 0 || f.ID == "Console" {
		return false
	}
	file, _, _ := strings.Cut(text.FirstLine(output[start+len("FAIL "):]), " (")
	if f.Selector = []string{file}; f.ID != "Test suite failed to run" {
		f.Selector = append(f.Selector, "-t", regexp.QuoteMeta(strings.ReplaceAll(f.ID, " › ", " "))+"$")
	}
	f.ID = file + " › " + f.ID
	return true
}

func identifyNode(f *Failure, _ string, _ int) bool {
	f.Selector = []string{"--test-name-pattern", "^" + regexp.QuoteMeta(f.ID) + "$"}
	// The first place is where the test is declared, and the stack follows.
	if len(f.Frames) > 1 {
		f.Frames = append(f.Frames[1:], f.Frames[0])
	}
	return len(f.Message) == 0 || !strings.HasSuffix(strings.TrimSuffix(f.Message[0], "'"), " failed") || !strings.Contains(f.Message[0], "subtest")
}

func identifyMocha(f *Failure, _ string, _ int) bool {
	f.ID = text.OneLine(f.ID)
	f.Selector = []string{"--fgrep", f.ID}
	return true
}

// identifySurefire reads "shop.CartTest.adds", which before version 3 was "adds(shop.CartTest)".
func identifySurefire(f *Failure, _ string, _ int) bool {
	if method, class, isOld := strings.Cut(strings.TrimSuffix(f.ID, ")"), "("); isOld && !strings.Contains(method, ".") {
		f.ID = class + "#" + method
	} else if dot := strings.LastIndexByte(method, '.'); dot > 0 {
		f.ID = method[:dot] + "#" + method[dot+1:]
	}
	f.Selector = []string{"-Dtest=" + f.ID}
	return true
}
