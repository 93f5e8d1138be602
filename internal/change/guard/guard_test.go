package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// Commands here are only ever read. Nothing in this package can run one.

func TestVerdicts(t *testing.T) {
	table, err := os.ReadFile("testdata/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	top := testkit.Tree(t, map[string]string{"home/notes": "", "work/shop/.git/HEAD": "", "work/shop/build/out": ""})
	home, root := filepath.Join(top, "home"), filepath.Join(top, "work", "shop")
	if err := os.Symlink(home, filepath.Join(root, "link")); err != nil {
		t.Skip("needs symlinks")
	}
	var kind, reason string
	for line := range strings.Lines(string(table)) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			kind, reason, _ = strings.Cut(heading, ": ")
			continue
		}
		if line == "" {
			continue
		}
		verdict := Check(strings.ReplaceAll(line, "⏎", "\n"), Place{Dir: root, Env: []string{"HOME=" + home, "USERPROFILE=" + home}, Roots: []string{root}})
		got := "allowed"
		if verdict.Refusal != "" {
			got = "refused: " + verdict.Refusal
		} else if len(verdict.Warnings) > 0 {
			got = "warned: " + strings.Join(verdict.Warnings, "; ")
		}
		if !strings.HasPrefix(got, kind) || !strings.Contains(got, reason) {
			t.Errorf("%s\n\tgot %s; want %s %s", line, got, kind, reason)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, seed := range []string{"sudo -u me env A=1 sh -c 'ls ~' | xargs -n1 echo", "f(){ a & }; for x in {1..3}; do b $((x+1)) ${y:-z} <<E\n$(pwd)\nE\ndone", "git -C x clean -n", "a &b\xdc"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		place := Place{Dir: "/work/shop", Env: []string{"HOME=/home/me"}, Roots: []string{"/work/shop"}}
		Check(command, place)
		message := "git commit -m '" + strings.ReplaceAll(command, "'", "") + "'"
		if verdict := Check(message, place); verdict.Refusal != "" {
			t.Errorf("%s: %s", message, verdict.Refusal)
		}
	})
}
