package filter

import (
	"bytes"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// rule is what is known about one tool's output: a file in the rules folder,
// with its example beside it. Several rules can apply to one text, as when make
// runs a compiler and then the tests. A line that no rule claims is treated as
// output of unknown kind, so a rule that is out of date loses no error.
type rule struct {
	// Signs are literal texts, one of which shows that the tool ran. A rule
	// without signs is tried on every line that looks like an error.
	Signs []string
	// Noise is left out.
	Noise patterns
	// Tally lines are left out and counted, under their key.
	Tally map[string]patterns
	// Totals are always shown.
	Totals patterns
	// Heading is shown above the blocks that follow it.
	Heading patterns
	// Lead is shown above a block that starts within a few lines, and holds its place.
	Lead patterns
	// Explained lines report a failure whose message may be the unclaimed lines just above.
	Explained patterns
	// Again starts a part, up to the totals, whose failures are recaps.
	Again patterns
	// Holds captures the name of a test whose output follows. That output is
	// shown if a block's start captures the same name, and dropped when Releases does.
	Holds, Releases patterns
	Blocks          []*blockRule `toml:"block"`

	// tallies is Tally in a fixed order, and quicker to walk than a map.
	tallies   []tallyRule
	hasRecaps bool
}

type tallyRule struct {
	label string
	patterns
}

// blockRule describes lines that belong together, such as one failure.
type blockRule struct {
	Kind  kind
	Start patterns
	// Name captures the test's name from any line, where Start does not.
	Name patterns
	// List makes a block of each line after the first, which is their heading.
	List bool
	// A block ends before Until or with Last. Without either, it takes the blank
	// and indented lines that follow. Either way, it takes those that match Also.
	// With both Last and Also, it takes the blank and indented lines after Last too.
	Until, Last, Also patterns
	// Drop is left out.
	Drop patterns
	// Quote is source code, left out where its run of lines has a Pointer to the
	// place. A blank line ends the run, unless Quote matches it.
	Quote, Pointer patterns
	// Detail is shown if there is room. With Keep, so is all that does not match
	// Keep, and with Appendix, all from the first line that matches it.
	Detail, Keep, Appendix patterns
	// Brief turns the block into one line, of what each pattern first captures.
	Brief patterns
	// Rerun captures the id that runs a recap's test again, which is shown even
	// where the test is described.
	Rerun patterns
	// Wrapper marks a failure that may only say that another program failed.
	Wrapper bool

	rule *rule
}

// kind is what a block or a line is.
type kind uint8

const (
	plain kind = iota
	failure
	warning
	// recap names a failure that the same tool describes elsewhere. It counts as
	// one only if the description of the test that it names is missing, or,
	// if it names none, when the tool described no failure at all.
	recap
	// entry is one of a list, such as a commit.
	entry
	// message may be trouble, though no word says so: a line that starts with
	// a place in a file, or a resource that a plan destroys.
	message
	// printed is what a test printed. It is shown only with a failure or a recap of the same name.
	printed
	noise
	kinds
)

var kindNames = [kinds]string{"line", "failure", "warning", "recap", "entry", "message", "printed", "noise"}

// UnmarshalText reads a kind from a rule's file.
func (k *kind) UnmarshalText(name []byte) error {
	index := slices.Index(kindNames[:], string(name))
	if index < 0 {
		return fmt.Errorf("no kind of block is called %q", name)
	}
	*k = kind(index)
	return nil
}

//go:embed rules/*.toml
var ruleFiles embed.FS

var allRules = sync.OnceValue(func() []*rule {
	entries, _ := ruleFiles.ReadDir("rules") // embedded, so it is there
	var rules []*rule
	for _, entry := range entries {
		source, _ := ruleFiles.ReadFile("rules/" + entry.Name())
		loaded := &rule{}
		if err := toml.NewDecoder(bytes.NewReader(source)).DisallowUnknownFields().Decode(loaded); err != nil {
			panic(fmt.Sprintf("filter rule %s: %v", entry.Name(), err))
		}
		for _, block := range loaded.Blocks {
			block.rule = loaded
			loaded.hasRecaps = loaded.hasRecaps || block.Kind == recap || len(loaded.Again) > 0
		}
		for _, label := range slices.Sorted(maps.Keys(loaded.Tally)) {
			loaded.tallies = append(loaded.tallies, tallyRule{label, loaded.Tally[label]})
		}
		rules = append(rules, loaded)
	}
	return rules
})

// rulesFor returns the rules whose signs are in sample, and those without signs.
func rulesFor(sample []byte) (recognised, general []*rule) {
	cleaned := "\n" + string(cleanAll(sample))
	for _, rule := range allRules() {
		if len(rule.Signs) == 0 {
			general = append(general, rule)
		} else if slices.ContainsFunc(rule.Signs, func(sign string) bool { return strings.Contains(cleaned, sign) }) {
			recognised = append(recognised, rule)
		}
	}
	return recognised, general
}
