package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pith/internal/testkit"
)

const exampleProject = "../examples/shop"

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// Each page starts in a folder that holds examples/shop, as a clone does.
func TestTheManualShowsWhatItsCommandsPrint(t *testing.T) {
	for _, path := range testkit.Pages(t, "..") {
		if !strings.Contains(readPage(t, path), "```console\n") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			user := newSandbox(t, testkit.Tree(t, nil))
			if err := os.CopyFS(filepath.Join(user.Dir, "examples/shop"), os.DirFS(exampleProject)); err != nil {
				t.Fatal(err)
			}
			_ = os.RemoveAll(filepath.Join(user.Dir, "examples/shop/.pith")) // there only if someone has tried the README
			page := readPage(t, path)
			replayed, commands := replay(t, user, page)
			switch {
			case commands == 0:
				t.Error("the page's console blocks hold no command")
			case steady(replayed) == steady(page):
			case *update:
				testkit.Write(t, ".", path, replayed)
			default:
				t.Errorf("if this is right, run go test ./e2e -run Manual -update; with today's output the page reads:\n%s", replayed)
			}
		})
	}
}

// replay runs each "$ " command of a page's console blocks, and puts what it
// printed in the place of what the page showed.
func replay(t *testing.T, user *sandbox, page string) (replayed string, commands int) {
	const opening, closing = "```console\n", "```"
	shell := testkit.Need(t, "sh")
	prompt := regexp.MustCompile(`(?m)^\$ (.*<<'EOF'\n(?s:.*?)\nEOF|.*)\n`)
	replayed = regexp.MustCompile("(?ms)^"+opening+".*?^"+closing).ReplaceAllStringFunc(page, func(block string) string {
		transcript := opening
		for _, match := range prompt.FindAllStringSubmatch(block, -1) {
			commands++
			transcript += match[0]
			if folder, moves := strings.CutPrefix(match[1], "cd "); moves {
				user.Dir = filepath.Join(user.Dir, folder)
			} else {
				transcript += user.wait(user.command(shell, "-c", "exec 2>&1; "+match[1])).Stdout
			}
		}
		return transcript + closing
	})
	return replayed, commands
}

// steady blanks what differs from run to run: durations, times, commits and session ids.
func steady(page string) string {
	return regexp.MustCompile(`\b\d+(\.\d+)? ?m?s\b|\d{4}-\d\d-\d\d \d\d:\d\d|\bsession s[a-z0-9]{8}\b|HEAD \(\w+\)`).ReplaceAllString(page, "…")
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)\s]+)\)`)
	for _, path := range testkit.Pages(t, "..") {
		for _, match := range link.FindAllStringSubmatch(prose(readPage(t, path), "`[^`\n]*`"), -1) {
			target, err := url.Parse(match[1])
			if err != nil || target.IsAbs() {
				continue
			}
			file := path
			if target.Path != "" {
				file = filepath.Join(filepath.Dir(path), target.Path)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s, which is not there", path, match[1])
			} else if target.Fragment != "" && !slices.Contains(anchors(readPage(t, file)), target.Fragment) {
				t.Errorf("%s links to %s, which is no heading there", path, match[1])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := readPage(t, "../README.md")
	for _, path := range testkit.Pages(t, "..") {
		if name := strings.TrimPrefix(filepath.ToSlash(path), "../"); name != "README.md" && !strings.Contains(readme, "("+name+")") {
			t.Errorf("README.md has no link to %s", name)
		}
	}
}

// prose is a page without its code blocks, and without what also matches.
func prose(page, also string) string {
	return regexp.MustCompile("(?ms)^ *```.*?^ *```|"+also).ReplaceAllString(page, "")
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for line := range strings.Lines(prose(page, `[^\pL\pN\s#_-]`)) {
		if strings.HasPrefix(line, "#") {
			names = append(names, strings.ToLower(strings.ReplaceAll(strings.Trim(line, "# \n"), " ", "-")))
		}
	}
	return names
}
