//go:build linux || darwin

package disk

import "golang.org/x/sys/unix"

const labelAttribute = "user.signoff"

// SetLabel notes a label in an extended attribute of a directory. The error
// matches errors.ErrUnsupported if its file system has none.
func SetLabel(dir string, label []byte) error { return unix.Setxattr(dir, labelAttribute, label, 0) }

func readAttribute(dir string) []byte {
	label := make([]byte, maxLabel)
	n, err := unix.Getxattr(dir, labelAttribute, label)
	if err != nil {
		return nil
	}
	return label[:n]
}
