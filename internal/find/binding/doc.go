// Package binding works out what each name in the code means, from the facts that
// an extractor gives for each file. It knows no language by name, stores no graph,
// and never checks types as a compiler does, so it says when it does not know.
//
// # One name, from the text to a verdict
//
// Take the question of who uses Cart.total, and this file among those that the
// index says hold the word:
//
//	from shop import Store
//
//	def bill(store: Store):
//	    return store.carts[0].total()
//
// Its facts have the use as a chain: total is a Member of an Index of the Member
// carts of the Name store. The resolver reads the chain from its root.
//
//  1. lexical (lookup.go) walks the scopes outwards from the use, and finds the
//     parameter store. Its declared type is the Name Store, which is an Import.
//  2. moduleMember (modules.go) asks package imports for the files of "shop", and
//     finds the class Store there, through any re-exports and wildcards.
//  3. member (members.go) looks for carts in Store, in what extensions add to it,
//     and then along its bases. It finds a field, declared as list[Cart].
//  4. eval (eval.go) turns that into a value: the prelude's list, with Cart for its
//     type argument. An Index takes the argument out, and member finds Cart.total.
//  5. The matcher (uses.go) compares what was found with the target. Bindings with
//     one key (identity.go) are one thing, such as overloads, so the use is Certain.
//
// Had store no type, its value would be unknown, and the use Possible wherever the
// target could stand at all. Had it been a library's, the use would be Unlikely. Had
// the chain led to a method that the target overrides or implements (family.go), the
// use would be Certain and Related.
//
// Each step is remembered for the rest of the call (memo.go), which also ends any
// circle. Only the files that hold the word, and those that their chains lead
// through, are ever parsed. Calls, overrides and functions passed as values
// (edges.go) are these same answers, asked in bulk.
package binding
