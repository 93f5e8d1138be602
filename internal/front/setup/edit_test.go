package setup

import (
	"os"
	"strings"
	"testing"

	"pith/internal/front/hook"
	"pith/plugin"
)

var guidance = guidanceStart + "\n" + plugin.Guidance

func serverOf(t testing.TB, name string) serverPart {
	client, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return Request{Program: "pith"}.server(client)
}

var jsonSamples = []string{
	"{}",
	"{\n  \"theme\": \"dark\"\n}\n",
	`{"mcpServers":{"other":{"command":"x"}}}`,
	`{ "mcpServers": { "other": {"command": "x"}, }, }`,
	"// top\r\n{\r\n\t\"mcpServers\": { // servers\r\n\t\t\"other\": {}, // keep  \r\n\t\t/* last */\r\n\t},\r\n}",
	"{\n    \"a\": 1 // no comma\n}\n// the end",
	"{\n  \"mcpServers\": {\n    // none yet\n  }\n}\n",
	"{\"hooks\": {\"PreCompact\": [\n  {\"hooks\": [{\"type\": \"command\", \"command\": \"mine\"}]}\n]}}\n",
}

func TestRemovalUndoesAdditionWithNoReceipt(t *testing.T) {
	samples := map[part][]string{
		new(serverOf(t, "claude")):                               jsonSamples,
		&hooksPart{hook.For("claude"), "pith", "", hook.Kinds()}: jsonSamples,
		new(serverOf(t, "codex")): {
			"", "model = 'x'", "# mine\r\n[mcp_servers.other]\r\ncommand = \"x\" # keep\r\n\r\n", "[a]\nlist = [\n  [1],\n]\n",
		},
		skillPart{}:                 {""},
		guidancePart{imports: true}: {""},
		guidancePart{frontMatter: "---\nx: y\n---\n", hides: "CLAUDE.md"}: {"", "# Rules", "# Rules\n", "a\r\nb\r\n\r\n", "Mind the " + guidanceStart + " mark.\n"},
	}
	for part, sources := range samples {
		for _, source := range sources {
			added, err := part.add(source)
			if err != nil || added == source {
				t.Fatalf("add(%q) = %q, %v", source, added, err)
			}
			if strings.Contains(source, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
				t.Errorf("add(%q) mixed line endings: %q", source, added)
			}
			if removed, err := part.remove(added); err != nil || removed != source {
				t.Errorf("%q became %q, then %q, %v", source, added, removed, err)
			}
		}
	}
}

func TestRemovalKeepsWhatUsersAddedAroundIt(t *testing.T) {
	for _, test := range []struct {
		part         part
		source, want string
	}{
		{serverOf(t, "claude"), "{\"mcpServers\": {\n  \"pith\": {},\n  \"later\": {}\n}}", "{\"mcpServers\": {\n  \"later\": {}\n}}"},
		{serverOf(t, "claude"), "{\"mcpServers\": {\"a\": {}, // note\n \"pith\": {}}}", "{\"mcpServers\": {\"a\": {} // note\n}}"},
		{
			serverOf(t, "codex"),
			"a = 1\n\n[mcp_servers.pith]\ncommand = 'pith'\n\n[mcp_servers.pith.env]\nA = 'b'\n\n# about later\n[later]\n",
			"a = 1\n\n# about later\n[later]\n",
		},
		{
			hooksPart{hook.For("claude"), "pith", "", hook.Kinds()},
			`{"hooks": {"PreCompact": [{"hooks": [{"command": "mine"}, {"command": "/old/pith hook claude"}]}]}}`,
			`{"hooks": {"PreCompact": [{"hooks": [{"command": "mine"}]}]}}`,
		},
		{guidancePart{}, "before\n\n" + strings.NewReplacer("\n- ", "\n* ", ", and ", ",\nand ").Replace(guidance) + guidanceEnd + "\n", "before\n"},
		{guidancePart{}, "before\n\n" + guidance + guidanceEnd + "\nafter\n", "before\n\nafter\n"},
	} {
		if got, err := test.part.remove(test.source); err != nil || got != test.want {
			t.Errorf("remove(%q) = %q, %v; want %q", test.source, got, err, test.want)
		}
	}
}

func TestAMovedBinaryIsMendedAndTheRestKept(t *testing.T) {
	for name, test := range map[string][2]string{
		"claude": {
			`{"mcpServers": {"pith": {"command": "/gone/pith", "args": ["mcp", "--read-only"], "env": {"A": "b"}}}}`,
			`{"mcpServers": {"pith": {"command": "pith", "args": ["mcp", "--read-only"], "env": {"A": "b"}}}}`,
		},
		"codex": {
			"[mcp_servers.pith]\ntimeout = 5\ncommand = '/gone/pith'\nargs = [\n  'mcp',\n  '--read-only',\n]\n",
			"[mcp_servers.pith]\ntimeout = 5\ncommand = \"pith\"\nargs = [\n  'mcp',\n  '--read-only',\n]\n",
		},
	} {
		if got, err := serverOf(t, name).add(test[0]); err != nil || got != test[1] {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test[1])
		}
	}
}

func TestTextThatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for _, test := range []struct {
		part         part
		source, want string
	}{
		{serverOf(t, "claude"), "{\n  \"a\": 1\n  \"b\": 2\n}", "line 3"},
		{serverOf(t, "claude"), `[]`, "the top level is not an object"},
		{serverOf(t, "claude"), `{"mcpServers": []}`, `"mcpServers" is not an object`},
		{serverOf(t, "codex"), "a = 1\nb = ", "line 2"},
		{serverOf(t, "codex"), "mcp_servers = { other = { command = 'x' } }\n", "a form that pith does not edit"},
		{serverOf(t, "codex"), "note = '''\n[mcp_servers.pith]\n'''\n", "a form that pith does not edit"},
		{guidancePart{}, guidanceStart + "\nthe user's own rules\n", "with no " + guidanceEnd},
	} {
		if got, err := test.part.add(test.source); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("add(%q) = %q, %v; want an error with %q", test.source, got, err, test.want)
		}
	}
}

// Whatever the text, adding twice is adding once, and the receipt leads back.
func FuzzAddThenRemove(f *testing.F) {
	for _, source := range append(jsonSamples, "", "// only a comment", "#0", "0\r", `{"mcpServers": {}, "hooks": {}}`, "a = 1\n[mcp_servers]\n", guidance+guidanceEnd, guidanceStart+"\n"+formerGuidance[0]+guidanceEnd, "[mcp_servers.pith]\ncommand='pith'\nargs=['mcp']") {
		f.Add(source)
	}
	parts := []part{
		serverOf(f, "claude"), serverOf(f, "codex"), serverOf(f, "opencode"), serverOf(f, "zed"), guidancePart{}, skillPart{},
		hooksPart{hook.For("claude"), "pith", "", hook.Kinds()}, hooksPart{hook.For("cursor"), "pith", "", hook.Kinds()},
	}
	f.Fuzz(func(t *testing.T, source string) {
		source = strings.ToValidUTF8(source, "?")
		for _, part := range parts {
			added, err := part.add(source)
			if err != nil {
				continue
			}
			if again, err := part.add(added); err != nil || again != added {
				t.Fatalf("%T: %q became %q, then %q, %v", part, source, added, again, err)
			}
			stripped, err := part.remove(added)
			if err != nil {
				continue
			}
			var r receipt
			if r.remember(source, stripped); r.restore(stripped) != source {
				t.Fatalf("%T: %q came back as %q", part, source, r.restore(stripped))
			}
		}
	})
}

func TestPowerShellGetsACallOperatorBeforeAQuotedPath(t *testing.T) {
	for _, test := range [][3]string{
		{"gemini", `C:\Program Files\pith.exe`, `& 'C:/Program Files/pith.exe' hook gemini`},
		{"gemini", `C:\Users\o'hara\pith.exe`, `& 'C:/Users/o''hara/pith.exe' hook gemini`},
		{"gemini", `C:\bin\pith.exe`, `C:/bin/pith.exe hook gemini`},
		{"claude", `C:\Program Files\pith.exe`, `"C:/Program Files/pith.exe" hook claude`},
	} {
		if got := (hooksPart{client: hook.For(test[0]), program: test[1]}).commandOn("windows"); got != test[2] {
			t.Errorf("got %s, want %s", got, test[2])
		}
	}
}

func TestASkillIsReplacedOnlyWhileItIsUnchanged(t *testing.T) {
	const older = "An older skill.\n"
	current, _ := skillPart{}.add("")
	for source, want := range map[string]string{
		older + seal(older):             current,
		"Mine. " + older + seal(older):  "",
		older + seal(older) + "\nMine.": "",
		"A skill of my own.\n":          "",
	} {
		added, _ := skillPart{}.add(source)
		removed, _ := skillPart{}.remove(source)
		if want == "" && (added != source || removed != source) || want != "" && (added != want || removed != "") {
			t.Errorf("%q became %q, or on removal %q", source, added, removed)
		}
	}
}

func TestThePluginHasTheHooksThatSetupWrites(t *testing.T) {
	manifest, err := os.ReadFile("../../../plugin/.claude-plugin/plugin.json")
	if err != nil {
		t.Fatal(err)
	}
	if added, err := (hooksPart{hook.For("claude"), "pith", "", []hook.Kind{hook.Session}}).add(string(manifest)); err != nil || added != string(manifest) {
		t.Errorf("it should be %s (%v)", added, err)
	}
}
