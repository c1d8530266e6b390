//go:build !unix

package host

// take needs no lock where an open file cannot be deleted.
func (claim) take() bool { return true }

func (c claim) release() { _ = c.folder.Close() } // it was only read
