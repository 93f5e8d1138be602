package decl

import (
	"bytes"
	"slices"
	"strings"

	"pith/internal/base/text"
)

const (
	maxDocBytes      = 600
	maxSentenceBytes = 200
)

// Comments is how a language writes comments.
type Comments struct {
	Line        []string
	Open, Close string
}

// above finds where the comments that lie directly over an offset start,
// looking no further back than floor. Without any, that is the offset itself.
func (c Comments) above(source []byte, offset, floor int) int {
	for {
		before := bytes.TrimRight(source[floor:offset], " \t")
		before, onNextLine := bytes.CutSuffix(before, []byte("\n"))
		before = bytes.TrimRight(before, " \t\r")
		start := -1
		if c.Close != "" && bytes.HasSuffix(before, []byte(c.Close)) {
			start = c.blockStart(before)
		}
		if onNextLine {
			line := bytes.TrimLeft(before[bytes.LastIndexByte(before, '\n')+1:], " \t")
			if c.lineMark(line) != "" && (start < 0 || start >= len(before)-len(line) || !bytes.HasPrefix(line, []byte(c.Close))) {
				start = len(before) - len(line)
			}
		}
		if start < 0 || !StartsLine(source, floor+start) || isAboutFile(before[start:]) {
			return offset
		}
		offset = floor + start
	}
}

// blockStart is where the block comment that a text ends with opens, or -1. It may hold another opener, as in text/*.
func (c Comments) blockStart(source []byte) int {
	start := bytes.LastIndex(source, []byte(c.Open))
	for start > 0 && !StartsLine(source, start) {
		earlier := bytes.LastIndex(source[:start], []byte(c.Open))
		if earlier < 0 || bytes.Contains(source[earlier:start], []byte(c.Close)) {
			break
		}
		start = earlier
	}
	return start
}

// acrossBlankLine is above for a /** block that stands one blank line over an offset.
// Some styles write every doc so; a licence or a file's header is left alone.
func (c Comments) acrossBlankLine(source []byte, offset, floor int) int {
	before := bytes.TrimRight(source[floor:offset], " \t\r\n")
	if c.Open != "/*" || !bytes.HasSuffix(before, []byte(c.Close)) || bytes.Count(source[floor+len(before):offset], []byte("\n")) != 2 {
		return offset
	}
	start := c.blockStart(before)
	if start < 0 || !StartsLine(source, floor+start) {
		return offset
	}
	block := strings.ToLower(string(before[start:]))
	switch {
	case !strings.HasPrefix(block, "/**"), strings.HasPrefix(block, "/***"), holdsAny(block, standAloneMarks),
		!strings.Contains(block, "\n"), // on one line, it is as often a section's heading
		c.isPreamble(source[:floor+start]) && !holdsAny(block, "@param @return"):
		return offset
	}
	return floor + start
}

// A block with one of these documents something other than the next declaration.
const standAloneMarks = `copyright @license spdx- @file \file @module @overview @packagedoc @typedef @callback @defgroup @addtogroup @{ @}`

func holdsAny(block, marks string) bool {
	return slices.ContainsFunc(strings.Fields(marks), func(mark string) bool { return strings.Contains(block, mark) })
}

// isPreamble says whether the start of a file holds no code yet.
func (c Comments) isPreamble(source []byte) bool {
	for source = bytes.TrimSpace(source); len(source) > 0; source = bytes.TrimSpace(source) {
		line, rest, _ := bytes.Cut(source, []byte("\n"))
		switch {
		case bytes.HasPrefix(line, []byte(c.Open)):
			_, source, _ = bytes.Cut(source, []byte(c.Close))
		case c.lineMark(line) != "", isAboutFile(line), holdsAny(string(line), `<?php 'use "use`):
			source = rest
		default:
			return false
		}
	}
	return true
}

func isAboutFile(comment []byte) bool {
	return bytes.HasPrefix(comment, []byte("#!")) || bytes.HasPrefix(comment, []byte("//!")) || bytes.HasPrefix(comment, []byte("# syntax=")) || bytes.HasPrefix(comment, []byte("# escape="))
}

func (c Comments) lineMark(line []byte) string {
	for _, mark := range c.Line {
		if len(line) >= len(mark) && string(line[:len(mark)]) == mark {
			return mark
		}
	}
	return ""
}

// StartsLine says whether only blanks come before an offset on its line.
func StartsLine(source []byte, offset int) bool {
	for offset > 0 && (source[offset-1] == ' ' || source[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || source[offset-1] == '\n'
}

// Prose is the text of a run of comments, without their marks.
func (c Comments) Prose(comments []byte) string {
	var prose strings.Builder
	prose.Grow(min(len(comments), maxDocBytes))
	for line := range bytes.Lines(comments) {
		if line = bytes.TrimSpace(line); isDirective(line) || isBanner(line) {
			continue
		}
		if c.Open != "" {
			line = bytes.TrimSuffix(line, []byte(c.Close))
			if inner, opened := bytes.CutPrefix(line, []byte(c.Open)); opened {
				line = bytes.TrimLeft(inner, "!")
			}
		}
		if mark := c.lineMark(line); mark != "" {
			line = bytes.TrimPrefix(bytes.TrimLeft(line, mark), []byte("!"))
		} else if strings.HasSuffix(c.Open, "*") {
			line = bytes.Trim(line, "*")
		}
		for _, tag := range [...]string{"<summary>", "</summary>", "@brief "} {
			line = bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(line), []byte(tag)), []byte(tag))
		}
		if len(line) > 3 && len(bytes.Trim(line, "-=*/#~")) == 0 {
			line = nil
		}
		prose.Write(bytes.TrimSpace(line))
		prose.WriteByte('\n')
		if prose.Len() > maxDocBytes {
			break
		}
	}
	return text.Shorten(strings.TrimSpace(prose.String()), maxDocBytes)
}

func isDirective(line []byte) bool {
	for _, prefix := range [...]string{"//go:", "//nolint", "// +build", "// eslint-", "/* eslint", "// @ts-", "// biome-ignore", "// prettier-ignore", "// @__", "/* @__", "/*@__", "/*#__", "#!", "# -*-", "# syntax=", "# escape=", "# shellcheck ", "# frozen_string_literal"} {
		if len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

// isBanner recognises a section's title between two rules, as in "//// Checks ////" and "# ---- Checks ----".
func isBanner(line []byte) bool {
	const rules, shortest = "/-=*#~", 3
	if len(line) == 0 || strings.IndexByte(rules, line[len(line)-1]) < 0 {
		return false
	}
	title := bytes.TrimLeft(line, rules+" ")
	before := line[:len(line)-len(title)]
	after := bytes.TrimSuffix(title[len(bytes.TrimRight(title, rules+" ")):], []byte("*/"))
	return len(bytes.TrimSpace(before)) > shortest && len(bytes.TrimSpace(after)) >= shortest
}

// FirstSentence is the start of a doc, on one line.
func FirstSentence(doc string) string {
	paragraph, _, _ := strings.Cut(doc, "\n\n")
	paragraph, _, _ = strings.Cut(paragraph, "\n@")
	words := strings.Fields(paragraph)
	for i, word := range words {
		abbreviated := word == "e.g." || word == "i.e." || word == "vs." || word == "(e.g." || word == "(i.e."
		if strings.HasSuffix(word, ".") && !abbreviated {
			words = words[:i+1]
			break
		}
	}
	sentence := strings.Join(words, " ")
	if end := strings.Index(sentence, "。"); end >= 0 {
		sentence = sentence[:end+len("。")]
	}
	return text.Shorten(sentence, maxSentenceBytes)
}
