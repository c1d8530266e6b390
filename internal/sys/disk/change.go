package disk

import (
	"io"
	"io/fs"
	"slices"
)

// A Change gives a file new bytes, or removes it.
type Change struct {
	Path string
	Data []byte
	// Stream stands in for Data, for bytes that are not in memory.
	Stream Stream
	Remove bool
	// Mode is the permissions that new bytes get. If it is zero, a file keeps
	// those that it has, and a new one gets the usual ones.
	Mode       fs.FileMode
	Executable bool   // the usual permissions are those of a program
	Guard      *Guard // nil to replace whatever is there
}

// A Stream is bytes whose hash is known. Its content may be asked for more than once or never, and at the same time as another's.
type Stream struct {
	Hash    Hash
	Content Content
}

// Hash returns the hash of the change's bytes.
func (c Change) Hash() Hash {
	if c.Stream.Content != nil {
		return c.Stream.Hash
	}
	return Sum(c.Data)
}

// Content returns the change's bytes.
func (c Change) Content() Content {
	if c.Stream.Content != nil {
		return c.Stream.Content
	}
	return Bytes(c.Data)
}

// startsWith reports whether the change's first size bytes have a hash.
func (c Change) startsWith(start Hash, size int64) (bool, error) {
	hash, err := SumOf(func(w io.Writer) error { return c.Content()(&headWriter{w, size}) })
	return hash == start, err
}

// A headWriter passes on only the first bytes.
type headWriter struct {
	w    io.Writer
	left int64
}

func (h *headWriter) Write(data []byte) (int, error) {
	n, err := h.w.Write(data[:min(int64(len(data)), h.left)])
	h.left -= int64(n)
	return len(data), err
}

// usualMode returns the permissions of a new file, before the umask.
func (c Change) usualMode() fs.FileMode {
	if c.Executable {
		return 0o777
	}
	return 0o666
}

// A Guard says which bytes a change may displace.
type Guard struct {
	Before  Hash   // what was there when last looked at
	Written []Hash // what an interrupted Apply may have put there since
}

func (g *Guard) allows(h Hash) bool {
	return g == nil || h == g.Before || slices.Contains(g.Written, h)
}
