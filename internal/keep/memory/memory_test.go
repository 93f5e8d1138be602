package memory

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/embed"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/store"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/testkit"
)

const cart = `package shop

type Cart struct{}

func (c Cart) total() int { return 1 }

func applyTax() int { return 2 }
`

type fixture struct {
	*Memory
	t        *testing.T
	root     string
	now      time.Time
	codebase func() *Codebase
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T, facts ...string) *fixture {
	root, state := testkit.Tree(t, map[string]string{"shop/cart.go": cart, "notes.txt": "notes\n"}), t.TempDir()
	f := &fixture{t: t, root: root, now: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}
	files := source.NewFiles(must(workspace.Open(root)), syntax.NewParser(t.TempDir()), source.Overlays{})
	db, indexed := store.New(root, state), index.Open(files.Workspace, state, false)
	t.Cleanup(func() { _, _, _ = db.Close(), indexed.Close(), files.Workspace.Close() })
	t.Cleanup(files.Parser.Close)
	f.Memory = New(db, func() time.Time { return f.now })
	f.codebase = func() *Codebase {
		view := source.NewView(files, must(indexed.Snapshot(t.Context(), nil)))
		return NewCodebase(files, func(context.Context) (*source.View, error) { return view, nil })
	}
	for _, fact := range facts {
		f.add(fact)
	}
	return f
}

func (f *fixture) add(fact string) *Saved { return must(f.Add(f.t.Context(), f.codebase(), fact, "")) }

func (f *fixture) expectRecall(question string, want ...ID) []Scored {
	f.t.Helper()
	found, _, err := f.Recall(f.t.Context(), Query{Text: question, Limit: 10})
	if !slices.EqualFunc(found, want, func(fact Scored, id ID) bool { return fact.ID == id }) {
		f.t.Errorf("recall %q: got %v, %v; want %v", question, found, err, want)
	}
	return found
}

func TestSalienceFollowsItsFormula(t *testing.T) {
	then := time.Unix(0, 0)
	for _, c := range []struct {
		uses, idleDays int
		want           float64
	}{{0, 0, 0.5}, {1, 0, 0.6}, {0, 30, 0.25}, {1, 60, 0.15}, {0, -5, 0.5}} {
		fact := Fact{Uses: c.uses, Used: then}
		if got := fact.Salience(then.Add(time.Duration(c.idleDays) * day)); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: got %v", c, got)
		}
		if got := fact.Salience(fact.FadesAt()); math.Abs(got-faded) > 1e-9 {
			t.Errorf("%+v fades at a salience of %v", c, got)
		}
	}
}

func TestUseRaisesRankAndFadingNeverDeletes(t *testing.T) {
	f := newFixture(t, "Deploys run on Monday", "Deploys need approval", "Logs rotate weekly")
	found := f.expectRecall("how do we deploy?", 2, 1)
	if err := f.MarkUsed(t.Context(), found[1:]); err != nil {
		t.Fatal(err)
	}
	f.expectRecall("deploying", 1, 2)
	f.now = f.now.Add(3000 * day)
	f.add("Deploys are automatic now")
	if found = f.expectRecall("deploy approval", 2, 4, 1); found[0].Salience > faded {
		t.Errorf("salience after years: %v", found[0].Salience)
	}
	if review := must(f.Review(t.Context(), f.codebase(), "")); len(review.Faded) != 3 {
		t.Errorf("faded: %v", review.Faded)
	}
	if trends := must(f.Trends(t.Context(), "")); trends.Weeks[0].Added != 1 || len(trends.Fading) != 3 {
		t.Errorf("trends: %+v", trends)
	}
}

func TestQueryTakesWholeWords(t *testing.T) {
	f := newFixture(t, "The cache holds 100 items", "Caches hold 1000 items", "缓存保存一百个条目")
	for question, want := range map[string]int{"CACHE 100": 1, "items": 2, "item": 0, "cache 1000": 0, "保存": 1} {
		if _, total, err := f.Query(t.Context(), Query{Text: question, Limit: 3}); total != want {
			t.Errorf("%q: %d, %v; want %d", question, total, err, want)
		}
	}
}

func TestRecallFindsByMeaningWithAModel(t *testing.T) {
	model := must(embed.OpenStatic("test", testkit.Model(t, testkit.StaticModel)))
	f := newFixture(t, "Users sign in with a password", "Invoices are printed monthly", "Images are resized on upload")
	f.expectRecall("login authentication")
	found, _, err := f.Recall(t.Context(), Query{Text: "login authentication", Limit: 3, Model: model})
	if len(found) != 1 || found[0].ID != 1 {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestAnotherProcessesChangesAreSeen(t *testing.T) {
	f := newFixture(t, "first fact", "second fact")
	f.expectRecall("fact", 2, 1)
	other := New(f.db, time.Now)
	must(other.Delete(t.Context(), []ID{2}))
	must(other.Update(t.Context(), f.codebase(), 1, "first thing", ""))
	must(other.Add(t.Context(), f.codebase(), "third fact", ""))
	f.expectRecall("fact", 3)
}

func TestConsolidateMergesOnlyTheSameStatement(t *testing.T) {
	for _, c := range []struct {
		a, b    string
		merged  bool
		differs string
	}{
		{"The API uses JWT tokens", "the api uses  jwt tokens.", true, ""},
		{"We use tabs in the Makefile", "Use tabs in Makefile", true, ""},
		{"Requests time out after 30 seconds", "Requests time out after 60 seconds", false, "a number"},
		{"The retry delay factor is 1.5", "The retry delay factor is 15", false, "a number"},
		{"The lowest retry offset is -1", "The lowest retry offset is 1", false, "a number"},
		{"The cache is thread safe", "The cache is not thread safe", false, "a negation"},
		{"Workers do retry failed jobs", "Workers don't retry failed jobs", false, "a negation"},
		{"User sessions are stored in Redis", "User sessions are stored in Postgres", false, "a name"},
		{"Rows go in the user table", "Rows go in the users table", false, ""},
		{"Always call parseURL first", "Always call ParseURL first", false, "a name"},
		{"use flag -v for output", "Use flag -V for output", false, "a name"},
		{"Export Foo from the module", "Export foo from the module", false, "a name"},
		{"The timeout must be > 30", "The timeout must be < 30", false, "an operator"},
		{"Check !ready before sending", "Check ready before sending", false, "an operator"},
		{"billing calls shipping", "shipping calls billing", false, ""},
		{"Run the linter before the tests", "Run the tests before the linter", false, ""},
		{"Indent shell scripts with tabs", "Indent shell scripts with spaces", false, ""},
		{"Turn request logging on", "Turn request logging off", false, ""},
		{"Copy rows from staging to production", "Copy rows to staging from production", false, ""},
		{"Prices are stored in cents", "We store prices in whole cents", true, ""},
		{"In tests, freeze the clock", "Freeze the clock in tests", true, ""},
		{"Follow plan A here", "Follow plan here", true, ""},
	} {
		f := newFixture(t, c.a)
		if near := f.add(c.b).Near; near == nil || near.Differs != c.differs {
			t.Errorf("%q, %q: near duplicate %+v, want one that differs in %q", c.a, c.b, near, c.differs)
		}
		if review := must(f.Review(t.Context(), f.codebase(), "")); len(review.Conflicts)+len(review.Duplicates)+len(review.Similar) != 1 ||
			(len(review.Duplicates) == 1) != c.merged || (len(review.Conflicts) == 1) != (c.differs != "") {
			t.Errorf("%q, %q: review %+v", c.a, c.b, review)
		}
		if merged := must(f.Consolidate(t.Context(), "")).Merged; (len(merged) == 1) != c.merged {
			t.Errorf("%q, %q: merged %v", c.a, c.b, merged)
		}
	}
}

func TestConsolidateKeepsTheFullestAndLeavesNoDuplicate(t *testing.T) {
	f := newFixture(t, "Store prices in cents", "store prices in cents.", "Store prices in whole cents", "Always store prices in whole cents")
	must(f.Consolidate(t.Context(), ""))
	f.expectRecall("cents", 4)
}

func TestACategoryInTheTextIsPrintedOnce(t *testing.T) {
	f := newFixture(t, "[Convention] Use tabs", "[draft] Use rebase")
	facts := must(f.Fetch(t.Context(), []ID{1, 2}))
	if got := Full(facts[0]) + "; " + Full(facts[1]); got != "f1 [convention] Use tabs; f2 [general] [draft] Use rebase" {
		t.Error(got)
	}
}

func TestAMergedFactCanBeBroughtBack(t *testing.T) {
	f := newFixture(t, "Use tabs", "use tabs.")
	must(f.Consolidate(t.Context(), ""))
	f.expectRecall("tabs", 1)
	if got := Full(must(f.Fetch(t.Context(), []ID{2}))[0]); got != "f2 [general] use tabs. (merged into f1)" {
		t.Error(got)
	}
	must(f.Update(t.Context(), f.codebase(), 2, "", ""))
	f.expectRecall("tabs", 2, 1)
}

func TestAFactIsTiedToWhatItNames(t *testing.T) {
	f := newFixture(t)
	testkit.Write(t, f.root, "rates.py", "def lookup(): pass\n")
	testkit.Write(t, f.root, "other.py", "import rates\n\ndef lookup(): pass\n")
	for fact, want := range map[string]string{
		"rates.lookup is slow":               "lookup in rates.py",
		"Cart.total rounds once.":            "Cart.total in shop/cart.go",
		"Never call applyTax() twice":        "applyTax in shop/cart.go",
		"See shop.applyTax, and `total`":     "applyTax in shop/cart.go, Cart.total in shop/cart.go",
		"The total in cart.go:12 is rounded": "Cart.total in shop/cart.go, shop/cart.go",
		"A Cart is cheap (see ./notes.txt)":  "Cart in shop/cart.go, notes.txt",
		"The total of a cart is rounded":     "",
		"missing.go has no_such_thing":       "",
	} {
		if got := join(f.add(fact).Anchors, ", "); got != want {
			t.Errorf("%s: tied to %q, want %q", fact, got, want)
		}
	}
}

func TestACommonMethodIsFoundByItsType(t *testing.T) {
	f := newFixture(t)
	for i := range maxHolders {
		testkit.Write(t, f.root, fmt.Sprintf("users/%d.go", i), "package users\n\nvar _ = shop.Open().total()\n")
	}
	if got, want := join(f.add("shop.Cart.total rounds once").Anchors, ", "), "Cart.total in shop/cart.go"; got != want {
		t.Errorf("tied to %q, want %q", got, want)
	}
}

func TestGrounding(t *testing.T) {
	const tax = "func applyTax() int { return 2 }\n"
	without := strings.Replace(cart, tax, "", 1)
	for want, files := range map[string]map[string]string{
		"applyTax in shop/cart.go holding; notes.txt holding":                    {"shop/cart.go": strings.Replace(cart, "return 1", "\n\nreturn 9", 1)},
		"applyTax in shop/cart.go changed; notes.txt changed":                    {"shop/cart.go": strings.Replace(cart, "2", "3", 1), "notes.txt": "more"},
		"applyTax in shop/cart.go moved to tax.go; notes.txt moved to docs/n.md": {"shop/cart.go": without, "tax.go": "package x\n" + tax, "notes.txt": "", "docs/n.md": "notes\n"},
		"applyTax in shop/cart.go gone; notes.txt gone":                          {"shop/cart.go": without, "notes.txt": ""},
	} {
		f := newFixture(t, "applyTax is described in notes.txt")
		for name, content := range files {
			if testkit.Write(t, f.root, name, content); content == "" {
				_ = os.Remove(filepath.Join(f.root, name))
			}
		}
		facts := must(f.List(t.Context(), ""))
		if err := f.codebase().Check(t.Context(), facts); err != nil || join(facts[0].Findings, "; ") != want {
			t.Errorf("got %v, %v; want %s", facts[0].Findings, err, want)
		}
	}
}

func TestTheSavedExportOpensOnce(t *testing.T) {
	f := newFixture(t, "already here")
	facts, skipped, err := ParseExport(must(os.ReadFile("testdata/export-v1.json")))
	if err != nil || skipped != nil {
		t.Fatal(err, skipped)
	}
	for _, want := range []int{3, 0} {
		if added := must(f.Import(t.Context(), f.codebase(), facts)); added != want {
			t.Errorf("added %d, want %d", added, want)
		}
	}
	got := must(f.Fetch(t.Context(), []ID{2, 3, 4}))
	if got[0].Uses != 3 || got[0].Anchors[0].Hash != "1f2e3d4c5b6a7988" || got[1].MergedInto != 2 || got[2].State != Archived {
		t.Errorf("imported as %+v", got)
	}
}

func TestAnExportThatIsCutIsStillJSONAndSaysSo(t *testing.T) {
	f := newFixture(t)
	for i := range 10 {
		f.add(fmt.Sprint("fact ", i))
	}
	export := must(f.Export(t.Context(), "", 0))
	for limit, wantCut := range map[int]bool{200: true, 2000: false} {
		facts, skipped, err := ParseExport([]byte(budget.Fit(limit, export.Render)))
		if err != nil || len(facts) == 0 || (len(facts) < 10) != wantCut || (skipped != nil) != wantCut {
			t.Errorf("in %d tokens: %d facts, %v, %v", limit, len(facts), skipped, err)
		}
	}
}

func FuzzParseExport(f *testing.F) {
	f.Add([]byte(`["a", {"fact": "b c.d()", "id": 7, "merged_into": "f1"}, null]`))
	f.Add([]byte(`{"version": 1, "facts": [{"fact": " ", "created": "soon"}]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		facts, _, _ := ParseExport(content)
		for _, fact := range facts {
			if err := fact.Check(); err != nil {
				t.Fatal(err)
			}
			if mentions(fact.Text); difference(fact.Text, fact.Text) != "" {
				t.Fatalf("%q differs from itself", fact.Text)
			}
		}
	})
}

func TestAnExportWithANoticeBeforeItIsRead(t *testing.T) {
	saved := "stale overlay: pin a.py (project)\n" + budget.Fit(1000, must(newFixture(t, "Use tabs").Export(t.Context(), "", 0)).Render)
	if facts, _, err := ParseExport([]byte(saved)); err != nil || len(facts) != 1 {
		t.Errorf("got %v, %v", facts, err)
	}
}
