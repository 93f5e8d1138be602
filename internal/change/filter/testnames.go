package filter

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// maxTestNames bounds a testMatcher. Further tests are treated as if they had no name.
const maxTestNames = 50_000

// testMatcher matches the tests that recaps name with those that failures describe.
//
// A tool seldom spells a name the same way in both, so they meet by its last
// part. Where fewer tests with that part are described than named, nothing
// says which are missing, and all of them count.
type testMatcher struct {
	describedAny map[*rule]bool
	// surplus is how many more tests are named than described.
	surplus map[testKey]int
	// recaps has the fullest recap of each test, by its whole name.
	recaps map[testKey]mention
}

type testKey struct {
	rule *rule
	hash uint64
}

type mention struct {
	lastPart     testKey
	number, size int
}

func newTestMatcher() testMatcher {
	return testMatcher{describedAny: map[*rule]bool{}, surplus: map[testKey]int{}, recaps: map[testKey]mention{}}
}

// add notes a failure or a recap, and reports whether it has a name.
func (r *testMatcher) add(b *block) bool {
	rule := b.spec.rule
	if rule == nil || !rule.hasRecaps || b.kind != failure && b.kind != recap {
		return false
	}
	if b.kind == failure {
		r.describedAny[rule] = true
	}
	name := b.name()
	if len(name) == 0 || len(r.recaps)+len(r.surplus) >= 2*maxTestNames {
		return false
	}
	lastPart := testKey{rule, xxh3.Hash(name[bytes.LastIndexAny(name, ".:/>")+1:])}
	if b.kind == failure {
		r.surplus[lastPart]--
		return true
	}
	whole := testKey{rule, xxh3.Hash(name)}
	if len(b.before) > 0 && !b.spec.List { // the heading names its file
		whole.hash ^= xxh3.Hash(b.before[0].text)
	}
	earlier, known := r.recaps[whole]
	if !known {
		r.surplus[lastPart]++
	}
	if size := len(b.lines[0].text) - bytes.Count(b.lines[0].text, []byte(" ")); size > earlier.size {
		r.recaps[whole] = mention{lastPart, b.lines[0].number, size}
	}
	return true
}

// undescribed returns the line of one recap for each test that no failure describes.
func (r *testMatcher) undescribed() map[int]bool {
	numbers := map[int]bool{}
	for _, recap := range r.recaps {
		if r.surplus[recap.lastPart] > 0 {
			numbers[recap.number] = true
		}
	}
	return numbers
}
