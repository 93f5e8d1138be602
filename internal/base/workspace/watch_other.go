//go:build !linux

package workspace

// watcher is absent here: no other system promises that an event is queued
// before the write that caused it returns. Every scan is a sweep.
type watcher struct{}

func newWatcher() *watcher { return nil }

func (*watcher) restart()                       {}
func (*watcher) add(string, string, openFolder) {}
func (*watcher) prune()                         {}
func (*watcher) drain(map[string][]string) bool { return false }
func (*watcher) problem() string                { return "" }
func (*watcher) close()                         {}
