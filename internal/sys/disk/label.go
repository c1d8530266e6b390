package disk

import (
	"io"
	"os"
	"path/filepath"
)

// A label is a short note on a directory that is no file in it, so that what
// mirrors or serves the directory does not see it.
const maxLabel = 16 << 10

// Label returns what [SetLabel] or [SetLabelBeside] has noted on a directory, or nil.
func Label(dir string) []byte {
	if label := readAttribute(dir); label != nil {
		return label
	}
	file, err := OpenNamed(labelFile(dir))
	if err != nil {
		return nil
	}
	defer file.Close()
	label, _ := io.ReadAll(io.LimitReader(file, maxLabel)) // one that cannot be read is none
	return label
}

// SetLabelBeside is [SetLabel] for a file system with no extended attributes.
// It writes a hidden file in the directory's parent.
func SetLabelBeside(dir string, label []byte) error {
	if _, err := os.Stat(dir); err != nil {
		return err
	}
	return Write(labelFile(dir), 0o666, Bytes(label))
}

func labelFile(dir string) string {
	return filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+".signoff")
}
