package weeks

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// A version is a page as a reader gets it at one path.
type version struct {
	file     string
	revision string // the SHA-256 of its text
	pictures string // each picture's address and bytes, which are empty if it is absent
}

var pictureAddress = regexp.MustCompile(`!\[[^\]]*\]\(([^)]+)\)`)

func revisionOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// newVersion calls read with the path, from the site's root, of each picture that the text shows.
func newVersion(file, text string, read func(picture string) string) version {
	v := version{file: file, revision: revisionOf(text)}
	for _, match := range pictureAddress.FindAllStringSubmatch(text, -1) {
		address := match[1]
		picture := path.Join(path.Dir(file), address)
		if path.IsAbs(address) {
			picture = "static" + address
		}
		v.pictures += fmt.Sprintf("%s=%q ", address, read(picture))
	}
	return v
}

func (v version) String() string { return fmt.Sprintf("%s %.8s %s", v.file, v.revision, v.pictures) }

// property returns a value of a page's front matter.
func property(text, key string) string {
	_, rest, _ := strings.Cut(text, "\n"+key+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.Trim(value, `"`)
}

// withProperty sets a value of a page's front matter. An empty value removes the key.
func withProperty(text, key, value string) string {
	text = regexp.MustCompile(`(?m)^`+key+`: .*\n`).ReplaceAllString(text, "")
	if value == "" {
		return text
	}
	return strings.Replace(text, "---\n", "---\n"+key+": "+value+"\n", 1)
}
