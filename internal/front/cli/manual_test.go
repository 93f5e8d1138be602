package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pith/internal/testkit"
	"pith/plugin"
)

func TestEveryCommandInTheManualIsUnderstood(t *testing.T) {
	block := regexp.MustCompile("(?ms)^ *```.*?^ *```")
	commandLine := regexp.MustCompile(`(?m)^ *(?:\$ )?((?:.*\| |[A-Z_]+=\S+ )?pith (?:.*<<'EOF'(?s:.*?)\nEOF|(?:.*\\\r?\n)*.*))`)
	checked := 0
	for _, path := range testkit.Pages(t, "../../..") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range block.FindAllString(strings.ReplaceAll(string(page), "go run ./cmd/pith ", "pith "), -1) {
			for _, match := range commandLine.FindAllStringSubmatch(code, -1) {
				checked++
				if err := understand(t, match[1]); err != nil {
					t.Errorf("%s: %s: %v", path, match[1], err)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("found no command in the manual")
	}
}

func TestEveryCommandInTheGuidanceIsUnderstood(t *testing.T) {
	commands := regexp.MustCompile("`(pith [^`]+)`|(?m)^(pith .*)").FindAllStringSubmatch(plugin.Guidance+plugin.Skill, -1)
	for _, match := range commands {
		// These are named in passing, without their arguments.
		if command := match[1] + match[2]; command != "pith edit" && !strings.Contains(command, "--help") {
			if err := understand(t, command); err != nil {
				t.Errorf("%s: %v", command, err)
			}
		}
	}
	if len(commands) == 0 {
		t.Error("found no command in the guidance")
	}
}

// The command line takes underscores too, but a reader should meet one spelling.
func TestTheManualSpellsCommandsAndFlagsWithHyphens(t *testing.T) {
	underscored := regexp.MustCompile(`(?:\bpith | --)[a-z]+_[a-z_]+`)
	for _, path := range testkit.Pages(t, "../../..") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, spelling := range underscored.FindAllString(string(page), -1) {
			t.Errorf("%s: write %q with hyphens", path, spelling)
		}
	}
}
