package docview

import (
	"path"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// SplitRoot cuts a path with a leading slash where the repository starts: after jcr_root or, if no
// folder has that name, before the first /content. The root is "" if the path starts there.
func SplitRoot(name string) (root, below string) {
	if i := strings.Index(name+"/", "/jcr_root/"); i >= 0 {
		return name[:i+len("/jcr_root")], name[i+len("/jcr_root"):]
	}
	i := max(0, strings.Index(name+"/", "/content/"))
	return name[:i], name[i:]
}

// PageName returns the path by which people know a file: its node's for a .content.xml, and else its own.
func PageName(file string) string {
	if !strings.HasSuffix(file, "/"+FileName) {
		return file
	}
	_, below := SplitRoot(path.Join("/", file))
	return NodePath(below)
}

// BaseName returns the last name of [PageName].
func BaseName(file string) string { return path.Base(PageName(file)) }

var fileInText = lazy.Regexp(`[^\s"'(“]*content/[^\s"'{}]*/\.content\.xml(:\d)?`)

// NamePages applies [PageName] to each file that a message names. A file
// with a line stays, since it is to be opened, and so does one in a command of git's.
func NamePages(message string) string {
	if !strings.Contains(message, FileName) || strings.Contains(message, `"git `) {
		return message
	}
	return fileInText().ReplaceAllStringFunc(message, PageName)
}
