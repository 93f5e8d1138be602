package e2e

import (
	"slices"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// Each line of "queries" is a query, a bar, and the PATH:NAME of each symbol that
// answers it. The score is the mean reciprocal rank of the first answer in the top ten.
func TestGoldenRanking(t *testing.T) {
	eachRelease(t, "queries", func(t *testing.T, r release, user *sandbox, lines []string) {
		var sum float64
		for _, line := range lines {
			query, answers, _ := strings.Cut(line, " | ")
			var found searchResults
			user.json(&found, "search", query, "--top-k=10")
			rank := rankOfFirstAnswer(found, strings.Fields(answers))
			if rank != 1 {
				t.Logf("rank %d: %s", rank, line)
			}
			if rank > 0 {
				sum += 1 / float64(rank)
			}
		}
		wantAtLeast(t, "mean reciprocal rank", sum/float64(len(lines)), r.ranking)
	})
}

// rankOfFirstAnswer counts from 1, and is 0 if there is none. A hit on a member
// of a type counts for the type too.
func rankOfFirstAnswer(found searchResults, answers []string) int {
	for i, hit := range found.Results {
		for name := range strings.SplitSeq(hit.Symbol, ".") {
			if slices.Contains(answers, hit.Path+":"+name) {
				return i + 1
			}
		}
	}
	return 0
}

func TestSemanticSearchFindsOtherWordsForTheSameThing(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Tree(t, map[string]string{
		"a.py": "def purchase_automobile(vehicle):\n    return vehicle.engine\n",
		"b.py": "def bake_bread(flour):\n    return oven.heat(flour)\n",
		"c.py": "def tune_guitar(melody):\n    return melody.chord\n",
	}))
	if got := user.ok("search", "bread", "--action=semantic"); !strings.Contains(got, "pith model pull") || !strings.Contains(got, "b.py:1-2") {
		t.Errorf("with no model: %s", got)
	}
	user.ok("model", "pull", testkit.Model(t, testkit.StaticModel))
	agent := user.serve()
	ask := func(query, want string) {
		t.Helper()
		reply := "% complete"
		for strings.Contains(reply, "% complete") {
			reply = agent.ok("search", map[string]any{"query": query, "action": "semantic"})
		}
		if !strings.HasPrefix(reply, want) {
			t.Errorf("%q: got %q, want %s first", query, reply, want)
		}
	}
	ask("buy a car", "a.py:1-2 purchase_automobile")
	testkit.Write(t, user.Dir, "a.py", "def feed_puppy(kennel):\n    return kennel.bark\n")
	ask("dog", "a.py:1-2 feed_puppy")
	agent.ok("control", map[string]any{"action": "exclude", "target": "a.py"})
	if reply := agent.ok("search", map[string]any{"query": "dog", "action": "semantic"}); strings.Contains(reply, "puppy") {
		t.Errorf("an excluded file was shown: %s", reply)
	}
}
