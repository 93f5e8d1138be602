package tool

import (
	"context"

	"pith/internal/keep/editlog"
)

// Ledger is the project's record of edits, which stamps new entries with this
// call's session and origin.
func (c *Call) Ledger(ctx context.Context) *editlog.Log {
	session, _ := c.Session(ctx) // if the database fails, the ledger will say so itself
	return &editlog.Log{Store: c.Project.Store, Root: c.Project.Root, Session: session.ID, Via: c.Origin}
}
