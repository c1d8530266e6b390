package disk

import (
	"os"
	"syscall"
)

// OpenNamed opens a file that a person has named, wherever it is. It may be a
// pipe; one that nobody writes to is empty, where os.Open would wait forever.
func OpenNamed(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
