package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// machine is a deterministic automaton whose states are made as the text
// reaches them. Go's regexp steps through every thread at every byte, and is
// tens of times slower on a pattern with no literal.
type machine struct {
	program *syntax.Prog
	// An anchored program can match only from the start of a line.
	anchored, asciiWords bool

	states []state
	known  map[string]int32
	table  []int32 // rowSize entries for each state; a state is named by its row
	wide   map[wideStep]int32

	visited []uint32
	visit   uint32
}

// state is the threads that wait for the next character, and what came before.
type state struct {
	threads []uint32
	after   context
}

type context uint8

const (
	lineStart context = iota
	wordCharacter
	otherCharacter
)

// wideStep is a step on a character from past ASCII.
type wideStep struct {
	from int32
	on   rune
}

const (
	rowSize   = 256
	unknown   = -1
	matched   = -2
	dead      = -3 // nothing in the rest of the line can match
	maxStates = 2000
	maxWide   = 50_000
)

func newMachine(program *syntax.Prog, asciiWords bool) *machine {
	m := &machine{program: program, asciiWords: asciiWords, visited: make([]uint32, len(program.Inst))}
	m.anchored = program.StartCond()&syntax.EmptyBeginText != 0
	m.reset()
	return m
}

func (m *machine) reset() {
	m.states, m.table, m.known, m.wide = m.states[:0], m.table[:0], map[string]int32{}, map[wideStep]int32{}
	m.intern(state{after: lineStart})
}

func (m *machine) intern(s state) int32 {
	key := []byte{byte(s.after)}
	for _, thread := range s.threads {
		key = binary.AppendUvarint(key, uint64(thread))
	}
	row, found := m.known[string(key)]
	if !found {
		row = int32(len(m.table))
		m.known[string(key)], m.states = row, append(m.states, s)
		m.table = append(m.table, slices.Repeat([]int32{unknown}, rowSize)...)
	}
	return row
}

// find gives the offset at which a match is first certain, or -1. The text
// starts at the start of a line.
func (m *machine) find(text []byte) int {
	row := int32(0)
	for at := 0; at < len(text); {
		for table := m.table; at < len(text); at++ {
			next := table[int(row)+int(text[at])]
			if next < 0 {
				break
			}
			row = next
		}
		if at == len(text) {
			break
		}
		on, size := utf8.DecodeRune(text[at:])
		if on == '\r' && at+1 < len(text) && text[at+1] == '\n' {
			on, size = '\n', 2
		}
		if row = m.step(row, on); row == matched {
			return at
		}
		if at += size; row == dead {
			if row, at = 0, nextLine(text, at); at == len(text) {
				return -1
			}
		}
	}
	if (len(text) == 0 || text[len(text)-1] != '\n') && m.step(row, '\n') == matched {
		return len(text)
	}
	return -1
}

// step takes and remembers one step. A carriage return stays out of the table,
// since what it means depends on the next byte.
func (m *machine) step(row int32, on rune) int32 {
	inTable := on < utf8.RuneSelf && on != '\r'
	if inTable && m.table[row+on] != unknown {
		return m.table[row+on]
	}
	if next, found := m.wide[wideStep{row, on}]; found {
		return next
	}
	from := m.states[row/rowSize]
	if len(m.states) >= maxStates || len(m.wide) >= maxWide {
		m.reset()
		row = m.intern(from)
	}
	next := int32(dead)
	if to, isMatch := m.advance(from, on); isMatch {
		next = matched
	} else if !m.anchored || len(to.threads) > 0 || on == '\n' {
		next = m.intern(to)
	}
	if inTable {
		m.table[row+on] = next
	} else {
		m.wide[wideStep{row, on}] = next
	}
	return next
}

func (m *machine) contextOf(r rune) context {
	switch {
	case r == '\n':
		return lineStart
	case (r < utf8.RuneSelf || !m.asciiWords) && unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
		return wordCharacter
	default:
		return otherCharacter
	}
}

// between is the empty-width conditions that hold between two characters.
func between(before, after context) (holds syntax.EmptyOp) {
	if before == lineStart {
		holds |= syntax.EmptyBeginLine | syntax.EmptyBeginText
	}
	if after == lineStart {
		holds |= syntax.EmptyEndLine | syntax.EmptyEndText
	}
	if (before == wordCharacter) != (after == wordCharacter) {
		return holds | syntax.EmptyWordBoundary
	}
	return holds | syntax.EmptyNoWordBoundary
}

// advance runs every thread, and a new one, over one character. It reports
// whether a match ends just before it.
func (m *machine) advance(from state, on rune) (to state, isMatch bool) {
	to.after = m.contextOf(on)
	holds := between(from.after, to.after)
	m.visit++
	for pending := append(slices.Clone(from.threads), uint32(m.program.Start)); len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; m.visited[at] == m.visit {
			continue
		}
		m.visited[at] = m.visit
		switch instruction := &m.program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return to, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^holds == 0 {
				pending = append(pending, instruction.Out)
			}
		default:
			if on != '\n' && instruction.MatchRune(on) {
				to.threads = append(to.threads, instruction.Out)
			}
		}
	}
	slices.Sort(to.threads)
	to.threads = slices.Compact(to.threads)
	return to, false
}
