package record

import (
	"bytes"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/signoff/signoff/internal/sys/disk"
)

// lfsPointer fits what Git LFS keeps in a file's place. It names the file's SHA-256.
var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize \d+\r?\n\z`)

// HashesOf returns the hashes that a file from git may have been approved under.
func HashesOf(data []byte) []disk.Hash {
	if pointer := lfsPointer.FindSubmatch(data); pointer != nil {
		return []disk.Hash{disk.Sum(data), disk.Hash(pointer[1])}
	}
	if bytes.IndexByte(data, 0) >= 0 { // git changes no line ending in such a file
		return []disk.Hash{disk.Sum(data)}
	}
	return Spellings(data)
}

// IsOneOf reports whether there is a release, and its page has one of the hashes.
func (r *Release) IsOneOf(hashes []disk.Hash) bool {
	return r != nil && slices.Contains(hashes, r.Revision)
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
