// Package watcher presents a directory as settled changes, and has the
// launchers that match such changes.
//
// The disk is the truth and events are hints: [Watch] says where to look, and
// [Tree.Walk] finds what no event announced. The package knows nothing of the
// engine, of pages, or of what a file holds.
package watcher
