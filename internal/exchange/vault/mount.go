package vault

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
)

const (
	// workflows is at the site's root, wherever jcr_root is.
	workflows = "/" + site.WorkflowsDir + "/"
	// nodeFile ends the path of the file that describes its folder's node.
	nodeFile = "/" + docview.FileName
	// contentNode is the child that holds all of a page but its child pages, and contentFolder has its files.
	contentNode   = "jcr:content"
	contentFolder = "/_jcr_content/"

	pageType  = "cq:Page"
	assetType = "dam:Asset"
)

// A Mount says where a package's jcr_root lies in a site. The zero Mount is a site of
// plain files: its root is jcr_root, and its files are named as their nodes are.
type Mount struct {
	// roots are the site's own trees, whose files are named as in a package. One may be "".
	roots    []string
	settings *site.Settings
}

// MountOf returns the mount of a site.
func MountOf(s *site.Settings) Mount { return Mount{s.NodeRoots(), s} }

// Holds reports whether a site path is a file of a FileVault tree.
func (m Mount) Holds(name string) bool {
	_, ok := m.rootOf(name)
	return ok
}

func (m Mount) rootOf(name string) (string, bool) {
	if strings.HasPrefix(name, workflows) {
		return "", false
	}
	if root, _ := site.SplitNodeRoot(name); path.Base(root) == contentRoot || slices.Contains(m.roots, root) {
		return root, true
	}
	return "", slices.Contains(m.roots, "") || strings.HasSuffix(name, nodeFile) || strings.Contains(name, contentFolder)
}

// packed returns the [File.Path] that a site path has in a package.
func (m Mount) packed(name string) string {
	root, ok := m.rootOf(name)
	if !ok {
		return name
	}
	return mapNames(name[len(root):], docview.UnescapeFileName)
}

// treePath undoes packed, for a file that belongs in a tree.
func (m Mount) treePath(packed string) string {
	if m.roots == nil {
		return escapePath(packed)
	}
	return keepDots(m.settings.NodeFolder(packed))
}

// plainPath is treePath for a file that need not belong in one: a workflow, or other content of the site's.
func (m Mount) plainPath(packed string) string {
	if strings.HasPrefix(packed, workflows) || m.roots != nil && !m.Holds(packed) && m.settings.Classify(packed).Content {
		return packed
	}
	return m.treePath(packed)
}

// escapePath spells a [File.Path] as it is in a package.
func escapePath(packed string) string { return keepDots(mapNames(packed, docview.EscapeFileName)) }

// keepDots undoes the escape of .content.xml and NAME.dir, which in the path of a file have FileVault's meaning.
func keepDots(escaped string) string { return strings.ReplaceAll(escaped, "%2e", ".") }

func mapNames(p string, spell func(string) string) string {
	names := strings.Split(p, "/")
	for i, name := range names {
		names[i] = spell(name)
	}
	return strings.Join(names, "/")
}

// nodeOf returns the node that a package's file describes or holds. NAME.dir has the other nodes of the file NAME.
func nodeOf(packed string) string {
	dir, name := path.Split(packed)
	if name == docview.FileName {
		name = ""
	}
	return path.Join(strings.ReplaceAll(dir, ".dir/", "/"), name)
}

// IsNodeFile reports whether a path is that of a .content.xml.
func IsNodeFile(name string) bool { return strings.HasSuffix(name, nodeFile) }

// Owner returns the .content.xml of the page or asset that a site path is a part of, or "".
func Owner(name string) string {
	if dir, _, ok := strings.Cut(name, contentFolder); ok {
		return dir + nodeFile
	}
	return ""
}

// PartsFolder returns the folder whose files belong with a file of a tree.
func PartsFolder(name string) string {
	if IsNodeFile(name) {
		return path.Join(path.Dir(name), contentFolder)
	}
	return name + ".dir"
}

// isBare reports whether a node says no more than which nodes there are, as those do
// that FileVault writes above a filter's root. A page that has its content is never bare.
func isBare(n *docview.Node) bool {
	for _, below := range n.All() {
		for _, p := range below.Properties {
			if below.PrimaryType() != pageType && !slices.Contains([]string{"jcr:primaryType", "jcr:mixinTypes", "jcr:uuid"}, p.Name) {
				return false
			}
		}
	}
	return true
}

// isPage reports whether a node is a page, an experience fragment or a content fragment.
func isPage(n *docview.Node) bool {
	return n.PrimaryType() == pageType || n.Find(contentNode).Flag("contentFragment")
}
