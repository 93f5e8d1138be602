// Copyright notice.

// Package shop sells things.
package shop

import (
	money "example.com/currency"
	"fmt"
	. "math"
)

// Limit caps a cart.
const Limit = 10

const (
	// Open is the first state.
	Open State = iota
	Paid
)

var low, high = 1,
	2

// Cart is a basket of items. It is not safe for concurrent use.
type Cart[T any] struct {
	fmt.Stringer
	// Items are in the order added.
	Items       []T `json:"items"`
	owner, note string
}

type (
	State  int
	Priced interface {
		fmt.Stringer
		Total(tax int) int
	}
)

// Total sums the prices.
//
//go:noinline
func (c *Cart[T]) Total(
	tax int, // in percent
	rounded bool,
) struct{ Sum int } {
	type local int
	fmt.Println("}", '}', `
func fake() {`)
	return struct{ Sum int }{}
}

func external(x int) int

type Alias = struct{ Shown int }

type Set[T *Cart[int] | string] struct{ items []T }
