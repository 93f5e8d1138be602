package lang

import (
	"pith/internal/base/syntax/decl"
	"pith/internal/base/words"
)

// Calls that define a method for each of their symbols, or for the first alone.
const (
	rubyAttributes = "attr attr_reader attr_writer attr_accessor"
	// Active Support's and Active Record's.
	railsAttributes = "class_attribute cattr_accessor cattr_reader cattr_writer mattr_accessor mattr_reader mattr_writer " +
		"thread_mattr_accessor thread_cattr_accessor attr_internal delegate"
	railsAssociations = "has_many has_one belongs_to has_and_belongs_to_many has_one_attached has_many_attached has_rich_text " +
		"attribute alias_attribute enum delegated_type composed_of"
)

// rubyMacro reads attr_reader :total, scope :recent, -> { … } and Struct.new(:x, :y).
func rubyMacro(n *node, f *found) bool {
	method, isFirst := n.Get("method").Text(), f.NameNode == n.Get("arguments/simple_symbol")
	f.Name = f.Name[1:]
	switch receiver := n.Get("receiver").Text(); {
	case words.Among(method, "define_method alias_method"):
		f.Kind = decl.Method
		return isFirst
	case words.Among(method, rubyAttributes):
		return true
	case receiver+"."+method == "Struct.new", receiver+"."+method == "Data.define":
		f.Start, f.Head, f.Body, f.End = f.NameNode.Start, f.NameNode.Start, f.NameNode.End, f.NameNode.End
		return n.Parent.Is("superclass") || n.Parent.Is("assignment") && n.Parent.Get("left").Is("constant")
	case receiver != "" || f.Local || !isInRubyClass(n):
		return false
	case method == "scope":
		f.Kind = decl.Method
		return isFirst && n.Get("arguments/lambda call") != nil
	case method == "store_accessor":
		return !isFirst
	}
	return words.Among(method, railsAttributes) || isFirst && words.Among(method, railsAssociations)
}

func isInRubyClass(n *node) bool {
	for n != nil && !n.Is("module class") {
		n = n.Parent
	}
	return n != nil
}

func rubyTestKind(n *node) string {
	const (
		suites = "describe context feature xdescribe xcontext fdescribe fcontext shared_examples shared_examples_for shared_context"
		tests  = "it specify example scenario xit xspecify xscenario fit test should"
	)
	if receiver := n.Get("receiver").Text(); receiver != "" && receiver != "RSpec" && receiver != "::RSpec" {
		return ""
	}
	return testKind(n.Get("method").Text(), suites, tests)
}

// rubyTitle is the first argument of a block of RSpec or Minitest.
func rubyTitle(n *node) []*node {
	if n.Get("block") == nil || rubyTestKind(n) == "" {
		return nil
	}
	for _, argument := range n.Get("arguments").Children() {
		if argument.Is("string constant scope_resolution") {
			return []*node{argument}
		} else if !argument.Is("'('") {
			break
		}
	}
	return nil
}

func rubyTest(n *node, f *found) bool { return takeTitle(f, rubyTestKind(n)) }
