package testlog

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the failures in testdata")

func describe(output string) string {
	failures, count := Failures(output, 10)
	out := fmt.Sprintf("%d failed\n", count)
	for _, f := range failures {
		out += fmt.Sprintf("%s\n  alone: %q\n  message: %q\n  frames: %v\n", f.ID, f.Selector, f.Message, f.Frames[:min(len(f.Frames), 4)])
	}
	return out
}

// Each file holds what a real runner printed. The end-to-end tests run unittest and cargo.
func TestFailuresOfRealRunners(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		output := string(archive.Files[0].Data)
		if *update {
			archive.Files[1].Data = []byte(describe(output))
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		for _, variant := range []string{output, strings.ReplaceAll(output, "\n", "\r\n")} {
			if got, want := describe(variant), string(archive.Files[1].Data); got != want {
				t.Errorf("%s: got\n%swant\n%s", path, got, want)
			}
		}
	}
	if len(paths) == 0 {
		t.Error("there is no example")
	}
}

func TestARunWithNoTestIsNoPass(t *testing.T) {
	for output, want := range map[string]bool{
		"ok  \tshop\t0.002s [no tests to run]\n":                        true,
		"?   \tshop/cmd\t[no test files]\nok  \tshop\t(cached)\n":       false,
		"running 0 tests\n\ntest result: ok. 0 passed\n":                true,
		"running 0 tests\n\nrunning 2 tests\ntest result: ok. 2 passed": false,
	} {
		if RanNothing(output) != want {
			t.Errorf("%q: got %v", output, !want)
		}
	}
}

func FuzzFailures(f *testing.F) {
	f.Add("--- FAIL: TestA (0.00s)\n    a_test.go:3: no\nFAIL\tshop\t0.1s\n")
	f.Add("___ test_a[1] ___\n_ _ _\nE  no\na.py:3: in f\nFAILED a.py::test_a[1] - no\n")
	f.Add("FAIL a.js\n  ● a › b\n\n  1) a\n       b:\n")
	f.Fuzz(func(t *testing.T, output string) {
		if failures, count := Failures(output, 3); len(failures) > min(count, 3) {
			t.Errorf("%d failures are given, and %d counted", len(failures), count)
		}
	})
}
