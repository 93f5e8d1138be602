package overlay

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/base/source"
	"pith/internal/base/text"
)

var me = Caller{Agent: "me", Session: "mine"}

// overlaysOf reads lines of "operation target [scope [value]]", oldest first.
func overlaysOf(t *testing.T, lines string) (overlays []Overlay) {
	t.Helper()
	for line := range strings.SplitSeq(lines, ";") {
		fields := append(strings.Fields(line), "", "")
		o, err := Overlay{Operation: Operation(fields[0]), Target: fields[1], Scope: Layer(fields[2]), Value: fields[3]}.Normalized()
		if err != nil {
			t.Fatal(err)
		}
		overlays = append(overlays, o)
	}
	return overlays
}

func TestWhichOverlayWins(t *testing.T) {
	const path = "src/gen/api.pb.go"
	hidden := source.Mark{HiddenBy: "any"}
	for lines, want := range map[string]source.Mark{
		"exclude src/":    hidden,
		"exclude *.pb.go": hidden,
		"exclude .":       hidden,
		"exclude src/ge":  {},
		"include " + path + "; exclude src/ call":               {Included: true},
		"exclude src/gen global; include src call":              hidden,
		"exclude src/**/*.pb.go; include src/":                  hidden,
		"include src/; exclude *.go":                            {Included: true},
		"include *.pb.go; exclude *.go":                         {Included: true},
		"include src session; exclude src project":              {Included: true},
		"exclude src agent; include src project":                hidden,
		"exclude src global; include src global":                {Included: true},
		"pin " + path + "; exclude src/":                        {Pinned: true},
		"pin src/; exclude " + path:                             hidden,
		"pin src/; unpin src/gen":                               {},
		"set_priority src project 3; pin src":                   {Pinned: true, Boost: 3},
		"set_priority . call high; set_priority src global LOW": {Boost: lowPriority},
		"set_view *.go project map; mark_outdated src":          {View: "map", Outdated: true},
	} {
		got := Resolve(overlaysOf(t, lines), me).Of(path)
		if got.HiddenBy != "" {
			got.HiddenBy = "any"
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", lines, got, want)
		}
	}
}

func TestAnEvictionGivesWayToAnyPin(t *testing.T) {
	overlays := overlaysOf(t, "pin *.md; exclude docs session")
	overlays[1].Reason = Evicted
	if resolved := Resolve(overlays, me); resolved.Hidden("docs/a.md") || !resolved.Hidden("docs/a.txt") {
		t.Error("the eviction should hide all but the pinned file")
	}
}

func TestOverlaysKeepToTheirOwners(t *testing.T) {
	overlays := []Overlay{
		{Target: "a", Operation: Exclude, Scope: Agent, Agent: "other"},
		{Target: "b", Operation: Exclude, Scope: Session, Agent: "me", Session: "earlier"},
		{Target: "c", Operation: Exclude, Scope: Call, Session: "mine"},
		{Target: "d", Operation: Exclude, Scope: Agent, Agent: "me"},
	}
	if got := slices.DeleteFunc([]string{"a", "b", "c", "d"}, Resolve(overlays, me).Hidden); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("visible: %v", got)
	}
}

func TestPinsAreThoseStillShown(t *testing.T) {
	got := Pins(overlaysOf(t, "pin b.go; pin docs/; pin src/*.go; pin app/[id]; pin c.go; exclude c.go session; pin b.go global"), me)
	if want := []string{"app/[id]", "b.go", "docs/", "src/*.go"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadOverlaysAreRefused(t *testing.T) {
	for _, o := range []Overlay{
		{Operation: Exclude},
		{Operation: Exclude, Target: "../other"},
		{Operation: Exclude, Target: "/etc"},
		{Operation: Exclude, Target: "a["},
		{Operation: Exclude, Target: "a", Scope: Team},
		{Operation: SetView, Target: "a", Value: "lines:9-2"},
		{Operation: SetView, Target: "a"},
		{Operation: SetPriority, Target: "a", Value: "NaN"},
		{Operation: SetPriority, Target: "a", Value: "-1"},
	} {
		if _, err := o.Normalized(); err == nil {
			t.Errorf("%v was accepted", o)
		}
	}
}

type fixture struct {
	*Store
	t   *testing.T
	now time.Time
}

func newFixture(t *testing.T, content string) *fixture {
	f, dir := &fixture{t: t, now: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}, t.TempDir()
	f.Store = NewStore(dir, filepath.Join(dir, "cache"), func() time.Time { return f.now })
	f.write(content)
	return f
}

func (f *fixture) write(content string) {
	if err := os.WriteFile(f.path, []byte(content), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) content() string {
	content, _ := os.ReadFile(f.path)
	return string(content)
}

func (f *fixture) set(lines string) {
	for _, o := range overlaysOf(f.t, lines) {
		if _, err := f.Set(f.t.Context(), o); err != nil {
			f.t.Fatal(err)
		}
	}
}

func (f *fixture) expect(want ...string) {
	f.t.Helper()
	active, _ := f.Active()
	if got := (&Change{Set: active}).Lines(); !slices.Equal(got, want) {
		f.t.Errorf("got %q, want %q", got, want)
	}
}

func TestCallAndSessionOverlaysArePrunedAfterADay(t *testing.T) {
	f := newFixture(t, "")
	f.set("exclude a call; exclude b session; exclude c agent")
	f.now = f.now.Add(24*time.Hour - time.Second)
	f.expect("exclude a (call)", "exclude b (session)", "exclude c (agent)")
	f.now = f.now.Add(time.Second)
	f.expect("exclude c (agent)")
	if err := f.Prune(t.Context()); err != nil || strings.Count(f.content(), "target") != 1 {
		t.Errorf("after pruning: %v\n%s", err, f.content())
	}
}

func TestAnOverlayReplacesItsOppositeUnlessGlobal(t *testing.T) {
	f := newFixture(t, "[]")
	f.set("exclude a/; include a; set_view a project map; set_view a project full; exclude b global; include b global")
	f.expect("include a (project)", "set_view a full (project)", "exclude b (global)", "include b (global)")
}

func TestABrokenFileIsReportedAndKept(t *testing.T) {
	for content, want := range map[string]string{
		"[\n{\"target\": \"a\", \"operation\": \"pin\"},\n]":                   "line 3:",
		"[\n{\"target\": \"a\",\n \"operation\": \"hide\"}]":                   `line 3: operation "hide"`,
		"[\n\n{\"target\": 7, \"operation\": \"pin\"}]":                        "line 3: target cannot be 7",
		"[{\"target\": \"a\", \"operation\": \"pin\",\n\"version\": 2}]":       "line 2: version 2 was written by a newer pith",
		"[{\"target\": \"a\", \"operation\": \"pin\",\n\"timestamp\": \"x\"}]": "line 2: timestamp",
		`{"overlays": []}`: "line 1: expected a JSON array",
		"[\n{\"target\"":   "line 2:",
	} {
		f := newFixture(t, "")
		f.set("exclude vendor")
		f.write(content)
		if _, err := f.Active(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
		if _, err := f.Set(t.Context(), overlaysOf(t, "pin b")[0]); err == nil || f.content() != content {
			t.Errorf("%s was overwritten", content)
		}
		f.expect("exclude vendor (project)")
	}
}

func TestAFileEditedByHandIsTakenAsMeant(t *testing.T) {
	const typed = "[\r\n {\"Target\": \".\\\\src\\\\a.go \", \"operation\": \"Set_Priority\", \"value\": 1.5, \"timestamp\": 1772355600, \"note\": \"mine\"} \r\n]"
	for _, encoding := range []text.Encoding{text.UTF8, text.UTF8BOM, text.UTF16LE, text.UTF16BE} {
		raw, _ := encoding.Encode([]byte(typed))
		f := newFixture(t, string(raw))
		f.set("pin b")
		f.expect("set_priority src/a.go 1.5 (project)", "pin b (project)")
		if !strings.Contains(f.content(), `"note": "mine"`) {
			t.Errorf("%s: the note was lost:\n%s", encoding, f.content())
		}
	}
}

func TestOnlyOneCallerLearnsOfAStaleOverlay(t *testing.T) {
	f := newFixture(t, "")
	f.set("pin a")
	changed, _ := f.Active()
	for _, want := range []int{1, 0} {
		if flagged, err := f.FlagStale(t.Context(), changed); err != nil || len(flagged) != want {
			t.Errorf("flagged %v, %v; want %d", flagged, err, want)
		}
	}
}

func TestReadingEndsTheOutdatedMarkForThatFile(t *testing.T) {
	f := newFixture(t, "")
	f.set("mark_outdated docs/; mark_outdated docs/a.md")
	if err := f.MarkRead(t.Context(), me, "docs/a.md"); err != nil {
		t.Fatal(err)
	}
	f.expect("mark_outdated docs/ (project)")
	active, _ := f.Active()
	if resolved := Resolve(active, me); resolved.Of("docs/a.md").Outdated || !resolved.Of("docs/b.md").Outdated {
		t.Error("only the file that was read should lose its mark")
	}
}

func TestTheSavedSampleOpensAndIsWrittenTheSame(t *testing.T) {
	sample, err := os.ReadFile("testdata/overlays-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	f := newFixture(t, string(sample))
	f.expect("exclude vendor/ (project)", "set_view shop/cart.py lines:10-20 (session)", "mark_outdated docs/ (global)")
	if _, err := f.Remove(t.Context(), func(Overlay) bool { return false }); err != nil || f.content() != string(sample) {
		t.Errorf("rewritten as %s, %v", f.content(), err)
	}
}

func FuzzWhatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add([]byte(`[{"target":"a/*.go","operation":"set_view","value":"map","timestamp":"2026-01-02","x":[1]}]`))
	f.Add([]byte("[null, 1]"))
	f.Fuzz(func(t *testing.T, content []byte) {
		overlays, err := parse(content)
		var written bytes.Buffer
		if err != nil || format(&written, overlays) != nil {
			return
		}
		again, err := parse(written.Bytes())
		if err != nil || len(again) != len(overlays) {
			t.Fatalf("%s: %v", written.Bytes(), err)
		}
		Resolve(again, me).Of("a/b.go")
	})
}
