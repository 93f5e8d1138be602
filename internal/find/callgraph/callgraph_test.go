package callgraph

import (
	"fmt"
	"strings"
	"testing"

	"pith/internal/find/binding"
	"pith/internal/find/imports"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

var shop = map[string]string{
	"shop/store.py": `class Store:
    def save(self, order):
        raise NotImplementedError

class Disk(Store):
    def save(self, order):
        return encode(order)

def encode(order):
    return str(order)

def unused(hook):
    hook()
`,
	"shop/bus.py": `class Bus:
    def __init__(self):
        self.handler = None

    def on(self, handler):
        self.handler = handler

    def emit(self):
        self.handler()
`,
	"shop/app.py": `from shop.bus import Bus
from shop.store import Store

def checkout(store: Store):
    store.save(1)

def notify():
    pass

def wire(bus: Bus):
    bus.on(lambda: notify())
`,
	"tests/test_shop.py": `from shop.app import checkout, notify
from shop.store import encode

def buy():
    checkout(None)

def test_far():
    buy()

def test_near():
    encode(1)

def test_other():
    notify()
`,
	"lib/a.ex": "defmodule A do\n  def outer do\n    inner()\n  end\n\n  # inner\n  def inner do\n    1\n  end\nend\n",
}

func graphOf(t *testing.T, files map[string]string) (*Graph, func(string) []Node) {
	g := New(t.Context(), binding.New(t.Context(), viewkit.Of(t, testkit.Tree(t, files)), new(imports.Cache)))
	return g, func(name string) []Node {
		nodes, err := g.Locate(name, "")
		if err != nil || len(nodes) == 0 {
			t.Fatalf("%s: not found: %v", name, err)
		}
		return nodes
	}
}

func spell(edges []Edge) string {
	var hops []string
	for _, e := range edges {
		hops = append(hops, fmt.Sprintf("%s:%d>%s%s", Name(e.From), e.Line, Name(e.To), []string{"", "^", "?"}[doubt(e)]))
	}
	return strings.Join(hops, " ")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestCallersAndCallees(t *testing.T) {
	g, named := graphOf(t, shop)
	expect(t, spell(g.Callers(named("encode")[0], Glance).Calls()), "Disk.save:7>encode test_near:11>encode")
	expect(t, spell(g.Callees(named("checkout")[0], true, Glance).Calls()), "checkout:5>Store.save checkout:5>Disk.save^")
	expect(t, spell(g.Callers(named("inner")[0], Glance).Calls()), "A.outer:3>A.inner?")
	expect(t, spell(g.Callees(named("outer")[0], false, Glance).Calls()), "A.outer:3>A.inner?")
	if g.Callers(named("encode")[0], 1).Complete {
		t.Error("a search of two files fit in the work for one")
	}
}

func TestAGlanceMakesNoGuessAtACommonName(t *testing.T) {
	files := map[string]string{"use.py": "def helper(): pass\ndef use(x):\n    helper()\n    x.close()\n"}
	for i := range 160 {
		files[fmt.Sprintf("m%d.py", i)] = fmt.Sprintf("class C%d:\n    def close(self): pass\n", i)
	}
	g, named := graphOf(t, files)
	brief := g.Callees(named("use")[0], true, 10)
	if expect(t, spell(brief.Calls()), "use:3>helper"); brief.Complete {
		t.Error("the answer does not say that guesses were left out")
	}
	if whole := g.Callees(named("use")[0], true, Thorough); len(whole.Calls()) != 161 || !whole.Complete {
		t.Errorf("got %d calls, complete: %v", len(whole.Calls()), whole.Complete)
	}
}

func TestOnlyAThoroughWalkEntersALargeCProject(t *testing.T) {
	files := map[string]string{"till.c": "static int beep(void) { return 1; }\nint ring(void) { return beep(); }\n"}
	for i := range 1000 {
		files[fmt.Sprintf("include/h%d.h", i)] = "\n"
	}
	g, named := graphOf(t, files)
	if brief := g.Callees(named("ring")[0], false, Glance); len(brief.All) > 0 || brief.Complete {
		t.Errorf("a glance gave %+v", brief)
	}
	expect(t, spell(g.Callees(named("ring")[0], false, Thorough).Calls()), "ring:2>beep")
}

func TestPaths(t *testing.T) {
	g, named := graphOf(t, shop)
	for _, c := range [][3]string{
		{"test_far", "encode", "test_far:8>buy buy:5>checkout checkout:5>Disk.save^ Disk.save:7>encode"},
		{"emit", "notify", "Bus.emit:9>a function in wire^ a function in wire:11>notify"},
	} {
		route := g.Paths(named(c[0]), named(c[1]), Thorough)
		if len(route.Paths) != 1 || !route.Complete {
			t.Fatalf("%s to %s: %+v", c[0], c[1], route)
		}
		expect(t, spell(route.Paths[0]), c[2])
	}
	if route := g.Paths(named("unused"), named("encode"), Thorough); len(route.Paths) > 0 || !route.Complete || len(route.Ends) != 1 || route.Ends[0].Name != "hook" {
		t.Errorf("the trail should end at hook: %+v", route)
	}
}

func TestALongerPathBeatsOneOfGuesses(t *testing.T) {
	g, named := graphOf(t, map[string]string{"a.py": `def first(): second()
def second(): goal()
def goal(): pass
class Tags:
    def add(self, into): into.flush()
class Rows:
    def add(self, row): pass
    def flush(self): goal()
def far(seen):
    seen.add(1)
    start_again()
def start_again(): then()
def then(): first()
`})
	route := g.Paths(named("far"), named("goal"), Thorough)
	expect(t, fmt.Sprint(route.Surer, " ", spell(route.Paths[0])), "true far:11>start_again start_again:12>then then:13>first first:1>second second:2>goal")
}

func TestAPathInTheSourceAvoidsTests(t *testing.T) {
	g, named := graphOf(t, map[string]string{
		"app.py":            "class Job:\n    def run(self): pass\ndef start(job: Job): job.run()\ndef goal(): pass\n",
		"tests/test_app.py": "from app import Job, goal\nclass Fake(Job):\n    def run(self): goal()\n",
	})
	if route := g.Paths(named("start"), named("goal"), Thorough); len(route.Paths) > 0 {
		t.Errorf("found %s", spell(route.Paths[0]))
	}
}

func TestTestsComeNearestFirst(t *testing.T) {
	g, named := graphOf(t, shop)
	reach := g.Tests(named("encode"), Thorough)
	var got []string
	for _, test := range reach.Tests {
		got = append(got, fmt.Sprint(Name(test.Node), " ", test.Depth, " ", test.Certain, " ", test.Via))
	}
	expect(t, strings.Join(got, "; "), "test_near 1 true ; test_far 4 false buy")
	if !reach.Complete() || g.Tests(named("encode"), 3).Complete() {
		t.Errorf("only the thorough search is complete: %v", reach.Gaps)
	}
}
