package record

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lazy"
)

// lfsPointer fits what Git LFS keeps in a file's place. It names the file's SHA-256.
var lfsPointer = lazy.Regexp(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize \d+\r?\n\z`)

// HashesOf returns the hashes that a file from git may have been approved under. The first is its own.
func HashesOf(file io.Reader) ([]disk.Hash, error) {
	const longestPointer = 256
	text := bufio.NewReader(file)
	start, _ := text.Peek(longestPointer) // an error comes again
	if pointer := lfsPointer().FindSubmatch(start); pointer != nil {
		return []disk.Hash{disk.Sum(start), disk.Hash(pointer[1])}, nil
	}
	own, unix, dos := sha256.New(), sha256.New(), sha256.New()
	for {
		piece, err := text.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) && piece[len(piece)-1] == '\r' { // it may be half of a line's end
			piece, err = piece[:len(piece)-1], text.UnreadByte()
		}
		own.Write(piece)
		if bytes.IndexByte(piece, 0) >= 0 { // git changes no line ending in such a file
			_, err := io.Copy(own, text)
			return hashesOf(own), err
		}
		line, ended := bytes.CutSuffix(piece, lineEnd[1:])
		if ended {
			line = bytes.TrimSuffix(line, lineEnd[:1])
		}
		unix.Write(line)
		dos.Write(line)
		if ended {
			unix.Write(lineEnd[1:])
			dos.Write(lineEnd)
		}
		if errors.Is(err, io.EOF) {
			return hashesOf(own, unix, dos), nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
}

var lineEnd = []byte("\r\n")

func hashesOf(sums ...hash.Hash) (all []disk.Hash) {
	for _, sum := range sums {
		all = append(all, disk.Hash(hex.EncodeToString(sum.Sum(nil))))
	}
	return all
}

// IsOneOf reports whether there is a release, and its page has one of the hashes.
func (r *Release) IsOneOf(hashes []disk.Hash) bool {
	return r != nil && (slices.Contains(hashes, r.Revision) || r.State != "" && slices.Contains(hashes, r.State))
}

// BesideMaster returns the file that a copy shows if it has none of its own at a path:
// the one that lies to its master as that path lies to the copy.
func BesideMaster(file, copyPath, masterPath string) string {
	rel, err := filepath.Rel(path.Dir(copyPath), file)
	if err != nil {
		return file
	}
	return path.Join(path.Dir(masterPath), filepath.ToSlash(rel))
}

// Parse reads the bytes of a region's file.
func Parse(region string, data []byte) (Entries, error) {
	all := Entries{}
	return all, all.parse(region, data)
}

// AttributesText returns the bytes of [Attributes].
func AttributesText() []byte { return []byte(attributes) }
