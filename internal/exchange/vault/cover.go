package vault

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// A cover is the filters and the ancestors that a package's files need.
//
// In replace mode FileVault deletes each node below a filter's root that the package
// lacks. So that mode is only for a file, and for the jcr:content of a page that is packed
// whole. All else is in update mode, which deletes nothing.
type cover struct {
	Contents
	filters   map[string]filterXML // by root
	described map[string]string    // the type of each node that a packed file has, outside jcr:content
	ancestors map[string][]byte    // bare .content.xml files, by their path in the package
}

func newCover(c Contents) (*cover, error) {
	out := &cover{c, map[string]filterXML{}, map[string]string{}, map[string][]byte{}}
	for _, name := range c.Files { // a page sorts before its parts
		if err := out.addFile(name); err != nil {
			return nil, err
		}
	}
	for _, name := range c.Files {
		if c.Mount.Holds(name) {
			out.addAncestors(name)
		}
	}
	for _, name := range c.Removed {
		out.addRemoval(name)
	}
	return out, nil
}

func (c *cover) addFile(name string) error {
	packed := c.Mount.packed(name)
	if !c.Mount.Holds(name) {
		c.addRoot(packed, ReplaceMode)
		return nil
	}
	node := nodeOf(packed)
	if owner, _, isPart := strings.Cut(node, "/"+contentNode+"/"); isPart && c.filters[path.Join(owner, contentNode)].Root != "" {
		return nil
	}
	var src []byte
	var err error
	if path.Ext(name) == ".xml" {
		src, err = c.Find.readNode(name)
	}
	switch {
	case err != nil:
		return err
	case path.Ext(name) == ".binary": // a property of its folder's node
		c.addRoot(path.Dir(node), updateMode)
		return nil
	case !IsNodeFile(name) && !isDocumentView(src):
		c.addRoot(node, ReplaceMode)
		return nil
	case !IsNodeFile(name):
		node = strings.TrimSuffix(node, ".xml")
	}
	doc, err := docview.Parse(src)
	if err != nil {
		return fmt.Errorf("%s:%w", name[1:], err)
	}
	c.addNode(node, doc.Root)
	c.describe(node, doc.Root)
	return nil
}

func (c *cover) addNode(node string, n *docview.Node) {
	content := n.Find(contentNode)
	switch {
	case path.Base(node) == contentNode && !isBare(n):
		c.addRoot(node, ReplaceMode)
		return
	case isBare(content), !slices.Contains([]string{pageType, assetType, "cq:Template"}, n.PrimaryType()):
		c.addRoot(node, updateMode)
		return
	case n.PrimaryType() == assetType && !isPage(n): // AEM has renditions that no checkout has
		c.addRoot(path.Join(node, contentNode), updateMode)
	}
	for _, child := range n.Children {
		if !child.IsPlaceholder() {
			c.addNode(path.Join(node, child.Name), child)
		}
	}
}

func (c *cover) describe(node string, n *docview.Node) {
	c.described[node] = n.PrimaryType()
	for _, child := range n.Children {
		if !child.IsPlaceholder() && child.Name != contentNode {
			c.describe(path.Join(node, child.Name), child)
		}
	}
}

// addRoot adds a filter, unless there is one with that root.
func (c *cover) addRoot(root string, mode Mode) {
	if c.Mode == MergeMode {
		mode = MergeMode
	}
	if c.filters[root].Root == "" {
		c.filters[root] = filterXML{Root: root, Mode: string(mode)}
	}
}

// addAncestors gives each node above a file its type and the order of its children, so that a new page takes its
// place. More would not be safe: FileVault adds a file's new components even to a page that no filter covers.
func (c *cover) addAncestors(name string) {
	root, _ := c.Mount.rootOf(name)
	packed := c.Mount.packed(name)
	top, _, isPart := strings.Cut(packed, "/"+contentNode+"/")
	if !isPart {
		top = path.Dir(packed)
	}
	abovePage := false
	for dir := range ancestors(top) {
		kind, done := c.described[nodeOf(dir+nodeFile)]
		if !done && dir != "/" && !strings.HasSuffix(dir, ".dir") {
			own := c.nodeAt(root + escapePath(dir) + nodeFile)
			kind = cmp.Or(own.PrimaryType(), guessType(dir, abovePage, isPart && dir == top))
			c.addAncestor(dir, kind, own, isPart && dir == top)
		}
		abovePage = abovePage || kind == pageType
	}
}

// guessType is for a node of which the site has no file. With "", FileVault makes a folder.
func guessType(node string, abovePage, hasParts bool) string {
	inside := func(top string) bool { return strings.HasPrefix(node+"/", top+"/") }
	switch {
	case inside("/content/dam") && hasParts:
		return assetType
	case (abovePage || hasParts) && inside("/content") && node != "/content" && !inside("/content/dam") && !inside(experienceFragments):
		return pageType
	}
	return ""
}

// addAncestor takes the order of the children from own, the site's node, which may be nil.
func (c *cover) addAncestor(node, kind string, own *docview.Node, hasParts bool) {
	if kind == "" {
		return
	}
	doc := docview.NewDocument(kind)
	if kind == assetType && hasParts {
		content := &docview.Node{Name: contentNode}
		content.Set("jcr:primaryType", docview.String("dam:AssetContent"))
		doc.Root.Children = append(doc.Root.Children, content)
	}
	if own != nil {
		for _, child := range own.Children {
			if child.IsPlaceholder() && !strings.Contains(child.Name, ":") {
				doc.Root.Children = append(doc.Root.Children, &docview.Node{Name: child.Name})
			}
		}
	}
	c.described[node], c.ancestors[node+nodeFile] = kind, doc.Bytes()
}

// nodeAt returns the node in a site's file, or nil if that cannot be read.
func (c *cover) nodeAt(name string) *docview.Node {
	src, err := c.Find.readNode(name)
	if err != nil {
		return nil
	}
	doc, err := docview.Parse(src)
	if err != nil {
		return nil
	}
	return doc.Root
}

// addRemoval adds a filter with nothing in it. Of a page or a folder that removes only the
// content: whoever builds the package cannot know which children it has in AEM.
func (c *cover) addRemoval(name string) {
	root := c.Mount.packed(name)
	if c.Mount.Holds(name) {
		root = nodeOf(root)
	}
	switch {
	case !c.Mount.Holds(name) || !IsNodeFile(name):
	case strings.HasSuffix(name, ".dir"+nodeFile): // its node is the file beside it
		return
	case Owner(name) == "" && c.nodeAt(name).PrimaryType() != assetType:
		root = path.Join(root, contentNode)
	}
	if c.filters[root].Root == "" {
		c.filters[root] = filterXML{Root: root, Mode: string(ReplaceMode), Type: cleanupType}
	}
}

// xml lists each filter before those above it, since the first that covers a node gives the mode.
func (c *cover) xml() ([]byte, error) {
	file := filtersXML{Version: "1.0", Filters: slices.SortedFunc(maps.Values(c.filters), func(a, b filterXML) int {
		const last = "/\xff"
		return strings.Compare(strings.TrimSuffix(a.Root, "/")+last, strings.TrimSuffix(b.Root, "/")+last)
	})}
	body, err := xml.MarshalIndent(file, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}
