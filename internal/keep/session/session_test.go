package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/store"
)

type fixture struct {
	*Store
	t *testing.T
}

// newFixture has a clock that gains a minute each time it is read.
func newFixture(t *testing.T) fixture {
	dir, now := t.TempDir(), time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	db := store.New(dir, dir)
	t.Cleanup(func() { _ = db.Close() })
	return fixture{NewStore(db, func() time.Time { now = now.Add(time.Minute); return now }), t}
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) log(ref Ref, kind Kind, text string) {
	f.check(f.Log(f.t.Context(), ref, Event{Kind: kind, Text: text}))
}

func (f fixture) read(ref Ref, path string, symbols ...string) {
	_, err := f.Account(f.t.Context(), ref, Reply{"read", 10, []File{{Path: path, Symbols: symbols, InHand: true, Tokens: 10}}}, 1000)
	f.check(err)
}

func (f fixture) restore(ref Ref, named string) *Resumption {
	f.check(f.PickUp(f.t.Context(), ref, named))
	resumption, err := f.Resumption(f.t.Context(), ref)
	f.check(err)
	return resumption
}

func expectReply(t *testing.T, render func(*budget.Page), wanted []string, unwanted ...string) {
	t.Helper()
	reply := budget.Fit(800, render)
	for _, part := range slices.Concat(wanted, unwanted) {
		if strings.Contains(reply, part) != slices.Contains(wanted, part) {
			t.Errorf("wrong about %q:\n%s", part, reply)
		}
	}
}

func TestWorkSurvivesOneCrashAfterAnother(t *testing.T) {
	f := newFixture(t)
	first, idle, second, third := NewRef("a"), NewRef("a"), NewRef("a"), NewRef("a")
	f.log(first, Plan, "old plan")
	f.log(first, Plan, "round once")
	f.log(first, Decision, "keep cents")
	f.read(first, "cart.py", "Cart.total")
	f.log(idle, Overlay, "pin a")
	f.read(second, "cart.py", "Cart.add")
	f.restore(second, "")
	f.log(second, Decision, "test first")
	expectReply(t, f.restore(third, "").Render,
		[]string{"picking up " + second.ID, "plan: round once", "- test first\n- keep cents", "cart.py: Cart.total, Cart.add"}, "old plan")
}

func TestAgentsDoNotMix(t *testing.T) {
	f := newFixture(t)
	alice, bob := NewRef("alice"), NewRef("bob")
	f.log(alice, Plan, "plan of alice")
	f.log(bob, Plan, "plan of bob")
	expectReply(t, f.restore(NewRef("alice"), "").Render, []string{"plan of alice"}, "plan of bob")
	carol := NewRef("carol")
	expectReply(t, f.restore(carol, "").Render, []string{"nothing to restore", bob.ID}, "plan of")
	expectReply(t, f.restore(carol, bob.ID).Render, []string{"plan of bob"}, "plan of alice")
}

func TestASessionWithItsOwnNotesIsNotMixedWithTheLast(t *testing.T) {
	f := newFixture(t)
	old, fresh := NewRef("a"), NewRef("a")
	f.log(old, Plan, "finished work")
	f.log(fresh, Decision, "new work")
	expectReply(t, f.restore(fresh, "").Render, []string{"new work", "data=" + old.ID}, "finished work")
}

func TestSessionsThatContinueEachOtherEnd(t *testing.T) {
	f := newFixture(t)
	a, b := NewRef("a"), NewRef("a")
	f.log(a, Decision, "once")
	f.restore(b, a.ID)
	if got := f.restore(a, b.ID).Decisions; len(got) != 1 {
		t.Errorf("decisions: %v", got)
	}
}

func TestCommandsShareASessionUntilTheNextStart(t *testing.T) {
	f := newFixture(t)
	join := func(agent string) Ref {
		ref, err := f.Join(t.Context(), agent)
		f.check(err)
		return ref
	}
	first := join("a")
	if join("b") == first || join("a") != first {
		t.Error("each agent should keep its own session")
	}
	started, err := f.Start(t.Context(), "a", "")
	if f.check(err); started == first || join("a") != started {
		t.Error("start should begin the session that later commands join")
	}
}

func TestAFailureIsForgottenOnceTheCommandPasses(t *testing.T) {
	f, ref := newFixture(t), NewRef("a")
	f.check(f.Log(t.Context(), ref,
		Event{Kind: Command, Text: "make lint", Detail: "exit 2", Failed: true},
		Event{Kind: Command, Text: "make test", Failed: true},
		Event{Kind: Command, Text: "make test"}))
	expectReply(t, f.restore(ref, "").Render, []string{"last failing command: make lint — exit 2"}, "make test")
}

func TestEveryPartOfALargeSessionFitsTheReply(t *testing.T) {
	f, ref := newFixture(t), NewRef("a")
	f.log(ref, Plan, strings.Repeat("a very long plan ", 1000))
	for i := range 150 {
		f.log(ref, Decision, fmt.Sprint("decision ", i))
		f.read(ref, fmt.Sprint("file", i))
	}
	f.check(f.Log(t.Context(), ref, Event{Kind: Command, Text: "make test", Failed: true}))
	expectReply(t, f.restore(ref, "").Render, []string{"plan: a very", "decision 149", "more: Session action=convo_log", "file149", "more: SentFiles", "make test"})
}

func TestTheBudgetWarnsOnceForEachContext(t *testing.T) {
	f, ref := newFixture(t), NewRef("a")
	expect := func(tokens, want int) {
		t.Helper()
		if got, err := f.Account(t.Context(), ref, Reply{Tool: "read", Tokens: tokens}, 1000); err != nil || got != want {
			t.Errorf("warned of %d, %v; want %d", got, err, want)
		}
	}
	expect(799, 0)
	expect(1, 800)
	expect(500, 0)
	f.check(f.Clear(t.Context(), ref))
	expect(700, 0)
	expect(200, 900)
	usage, err := f.Usage(t.Context(), ref.ID)
	if f.check(err); usage.Tokens != 2200 || usage.Held != 900 || usage.Tools[0].Calls != 5 {
		t.Errorf("usage: %+v", usage)
	}
}

func TestTheLogMasksSecrets(t *testing.T) {
	f, token := newFixture(t), "ghp_"+strings.Repeat("a1B2", 9)
	f.log(NewRef("a"), Command, "deploy --token "+token)
	events, _, err := f.Events(t.Context(), Filter{AnyOf: []string{"DEPLOY"}, Limit: 5})
	if f.check(err); len(events) != 1 || strings.Contains(events[0].Text, token) {
		t.Errorf("events: %v", events)
	}
}
