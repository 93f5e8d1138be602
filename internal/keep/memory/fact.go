// Package memory keeps facts about a project, finds them again, and checks them
// against the code that they name. It never forgets by itself: fading lowers a
// fact's rank, and a merge keeps the originals.
package memory

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pith/internal/base/next"
)

// MaxFactBytes bounds one fact.
const MaxFactBytes = 16 << 10

// General is the category of a fact that was given none.
const General = "general"

var categories = []string{General, "architecture", "convention", "feedback"}

// ID names a fact, and prints as f12. An id is never used twice.
type ID int64

func (id ID) String() string { return "f" + strconv.FormatInt(int64(id), 10) }

// MarshalText prints the id as replies do.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// ParseID reads f12, #12 or 12.
func ParseID(s string) (ID, error) {
	number, err := strconv.ParseInt(strings.TrimLeft(strings.TrimSpace(s), "fF#"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a fact id such as f12; %s lists them", s, next.Memory.Action("index"))
	}
	return ID(number), nil
}

// State says whether a fact takes part in recall.
type State string

// Only an import makes an archived fact.
const (
	Active   State = "active"
	Merged   State = "merged"
	Archived State = "archived"
	deleted  State = "deleted"
)

// Fact is one thing worth remembering.
type Fact struct {
	ID         ID        `json:"id"`
	Text       string    `json:"fact"`
	Category   string    `json:"category"`
	State      State     `json:"state"`
	MergedInto ID        `json:"merged_into,omitempty"`
	Created    time.Time `json:"created"`
	Used       time.Time `json:"used"`
	Uses       int       `json:"uses"`
	Anchors    []Anchor  `json:"anchors,omitempty"`
	ImportKey  string    `json:"import_key,omitempty"`
}

// Anchor is a file or symbol that a fact names, as it was when they were anchored.
type Anchor struct {
	Path   string `json:"path"`
	Symbol string `json:"symbol,omitempty"`
	Hash   string `json:"hash"`
}

func (a Anchor) String() string {
	if a.Symbol == "" {
		return a.Path
	}
	return a.Symbol + " in " + a.Path
}

func checkText(fact string) error {
	switch {
	case fact == "":
		return errors.New(`the fact is empty; give one, as in fact="Prices are whole cents"`)
	case len(fact) > MaxFactBytes:
		return fmt.Errorf("a fact holds at most %d KiB; put the text in a file, and name the file in a fact", MaxFactBytes>>10)
	}
	return nil
}

// KnownCategory is the category of that name, or General.
func KnownCategory(name string) string {
	if name = strings.ToLower(strings.TrimSpace(name)); slices.Contains(categories, name) {
		return name
	}
	return General
}

// cutLabel splits "[convention] Use tabs", as C3's users write a fact.
func cutLabel(fact string) (label, rest string) {
	if label, rest, closed := strings.Cut(fact, "]"); closed && strings.HasPrefix(label, "[") {
		return strings.ToLower(label[1:]), strings.TrimSpace(rest)
	}
	return "", fact
}

// withoutCategory is the text for a line that has the category already.
func (f Fact) withoutCategory() string {
	if label, rest := cutLabel(f.Text); label == f.Category {
		return rest
	}
	return f.Text
}

const (
	day      = 24 * time.Hour
	halfLife = 30 * day
	// faded is the salience under which a fact is reported as fading.
	faded = 0.1
)

// strength is the salience of a fact just used: 0.5 when new, nearing 1.
func (f Fact) strength() float64 { return 1 - 0.5*math.Pow(0.8, float64(f.Uses)) }

// Salience grows with each use, and halves with each 30 days without one.
func (f Fact) Salience(now time.Time) float64 {
	idle := max(now.Sub(f.Used), 0)
	return f.strength() * math.Exp2(-float64(idle)/float64(halfLife))
}

// FadesAt is when the fact's salience sinks to the faded level, unless used.
func (f Fact) FadesAt() time.Time {
	return f.Used.Add(time.Duration(math.Log2(f.strength()/faded) * float64(halfLife)))
}

// IsAbout reports whether the fact names one of these symbols of a file, or the
// file and none of its symbols.
func (f Fact) IsAbout(path string, symbols []string) bool {
	namesFile, namesOther := false, false
	for _, anchor := range f.Anchors {
		switch {
		case anchor.Path != path:
		case anchor.Symbol == "":
			namesFile = true
		case slices.Contains(symbols, anchor.Symbol):
			return true
		default:
			namesOther = true
		}
	}
	return namesFile && !namesOther
}
