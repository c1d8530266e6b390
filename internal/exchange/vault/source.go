package vault

import (
	"errors"

	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/docview"
)

// A Source is a file of any size, which is read only when its content is asked for.
type Source struct {
	Size       int64
	Executable bool
	Content    disk.Content
}

// A Finder returns a site's file, or an error that matches fs.ErrNotExist.
type Finder func(path string) (Source, error)

// SourceOf returns bytes as a Source.
func SourceOf(data []byte) Source { return Source{Size: int64(len(data)), Content: disk.Bytes(data)} }

// nodeBytes is enough of a file for the parser to refuse one that is too large.
const nodeBytes = docview.MaxSize + 1

func (find Finder) readNode(name string) ([]byte, error) {
	src, err := find(name)
	if err != nil {
		return nil, err
	}
	return src.head(nodeBytes)
}

// head returns the file's first bytes.
func (s Source) head(most int) ([]byte, error) {
	w := &headWriter{most: most}
	if err := s.Content(w); err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return w.data, nil
}

var errEnough = errors.New("no more is needed")

type headWriter struct {
	data []byte
	most int
}

func (w *headWriter) Write(p []byte) (int, error) {
	n := min(len(p), w.most-len(w.data))
	w.data = append(w.data, p[:n]...)
	if n < len(p) {
		return n, errEnough
	}
	return n, nil
}
