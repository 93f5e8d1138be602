// Package engine is pith's features as typed methods of a Project. It never
// knows a tool's name or schema, nor how a call arrived.
//
// A front connects a Client to the Engine, which holds the open roots. Every
// call then takes the same steps, whatever its operation:
//
//  1. Connection.Open picks the root that the call's first path lies in, and
//     gives a Project: that root, under this call's guards and budget.
//  2. Project.Prepare settles any edit that a crash interrupted, and applies
//     the overlays. From here on, reads honour exclusion.
//  3. One typed method does the work, such as Search, Read or Edit. It may add
//     notices, which go at the start of the reply.
//  4. Project.Finish tells of overlays that have gone stale.
//  5. Project.Record counts the fitted reply against the session's window.
//
// One operation uses another through Step, so that the user's guards hold for
// the inner one too. The packages below this one do so: workflow joins several
// operations, remote runs them on other projects, and status reports on them.
package engine
