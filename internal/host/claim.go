package host

import "os"

// A claim is an owner's lock on the site's folder. Unlike the store's own lock
// it outlasts the deletion of the store, so nobody starts an empty one meanwhile.
type claim struct{ folder *os.File }

func (c claim) isOn(root string) bool {
	held, _ := c.folder.Stat()
	named, _ := os.Stat(root)
	return os.SameFile(held, named)
}
