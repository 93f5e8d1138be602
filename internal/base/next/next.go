// Package next describes the call that a reply offers as the next move. It
// never knows what a tool is called: the front that serves the process spells
// each call for its own reader.
package next

import (
	"fmt"
	"strconv"

	"pith/internal/base/text"
)

// Op is something that pith can do. A tool declares the Op that it offers.
type Op string

// The operations that a reply can point to, or that one call can have as a step.
const (
	Search         Op = "Search"
	Read           Op = "Read"
	Outline        Op = "Outline"
	FindSymbol     Op = "FindSymbol"
	Impact         Op = "Impact"
	Depends        Op = "Depends"
	Overview       Op = "Overview"
	RecordRevision Op = "RecordRevision"
	Revisions      Op = "Revisions"
	ChangeText     Op = "ChangeText"
	Edit           Op = "Edit"
	EditLog        Op = "EditLog"
	Validate       Op = "Validate"
	Shell          Op = "Shell"
	Filter         Op = "Filter"
	Overlays       Op = "Overlays"
	SentFiles      Op = "SentFiles"
	Session        Op = "Session"
	Memory         Op = "Memory"
	Status         Op = "Status"
	Workflow       Op = "Workflow"
	Projects       Op = "Projects"
	Delegate       Op = "Delegate"
	Bitbucket      Op = "Bitbucket"
)

// ListOverlays is the move after anything that an overlay hid.
var ListOverlays = Overlays.Action("list")

// Call is an operation with its arguments. It prints as the front spells it.
type Call struct {
	Op   Op
	Args []Arg
}

// Arg is one argument. Its value is written as a reader would type it.
type Arg struct{ Name, Value string }

// Quoted is a value that is always put in quotes, and Verbatim one that never
// is, such as a placeholder. Any other string is quoted where it needs to be.
type (
	Quoted   string
	Verbatim string
)

// With makes a call from pairs of a name and a value.
func (o Op) With(pairs ...any) Call { return Call{Op: o}.With(pairs...) }

// Action is With for a call whose first argument is its action.
func (o Op) Action(name string, pairs ...any) Call { return o.With("action", name).With(pairs...) }

// With adds pairs of a name and a value.
func (c Call) With(pairs ...any) Call {
	c.Args = c.Args[:len(c.Args):len(c.Args)]
	for i := 0; i+1 < len(pairs); i += 2 {
		value := fmt.Sprint(pairs[i+1])
		switch pairs[i+1].(type) {
		case Quoted:
			value = strconv.Quote(value)
		case string:
			value = text.Word(value)
		}
		c.Args = append(c.Args, Arg{fmt.Sprint(pairs[i]), value})
	}
	return c
}

// Spell writes a call for its reader. Hints end up in errors and notes far from
// any connection, and a process has one front, so that front sets it at start.
var Spell = func(c Call) string { return c.Under(string(c.Op)) }

// Under writes the call as a name followed by name=value for each argument.
func (c Call) Under(name string) string {
	for _, arg := range c.Args {
		name += " " + arg.Name + "=" + arg.Value
	}
	return name
}

func (c Call) String() string { return Spell(c) }
func (o Op) String() string   { return Spell(Call{Op: o}) }
