package site

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// SplitNodeRoot cuts a site path where AEM's repository starts. The root is "" if it is the site's.
func SplitNodeRoot(name string) (root, below string) { return docview.SplitRoot(name) }

// NodePath returns AEM's path of a file or folder: /content/shop/en/faqs for
// /ui.content/jcr_root/content/shop/en/faqs/.content.xml.
func NodePath(name string) string {
	_, below := SplitNodeRoot(name)
	return docview.NodePath(path.Join("/", below))
}

// NodeRoots returns the site paths of the folders that stand for AEM's repository, the first section's
// first. One is "" if it is the site's root. There are none if the layout has no AEM pages.
func (s *Settings) NodeRoots() (roots []string) {
	for _, sec := range s.sections {
		if root, _ := SplitNodeRoot(sec.master.dir()); sec.master.nodes && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// NodeFolder returns the site path of a node's folder, or of its file if it is a plain one. A Maven project
// may have several roots, so it is in that of the section nearest to it. It is "" if the layout has no AEM pages.
func (s *Settings) NodeFolder(node string) (folder string) {
	below, best := "/"+docview.FilePath(path.Join("/", node)), -1
	for _, sec := range s.sections {
		root, dir := SplitNodeRoot(sec.master.dir())
		if shared := len(commonFolder(dir, below)); sec.master.nodes && shared > best {
			folder, best = path.Join("/", root, below), shared
		}
	}
	return folder
}

// NodeFile returns the site path of the .content.xml of the page that an AEM path or address names, or "" as
// [Settings.NodeFolder] does. The file need not exist. See [PageNode] for the forms.
func (s *Settings) NodeFile(address string) string {
	folder := s.NodeFolder(PageNode(address))
	if folder == "" {
		return ""
	}
	return path.Join(folder, docview.FileName)
}

// PageNode returns the path of the page that AEM means by a node's path or an address, with or without
// a server, an editor's prefix, selectors, ".html", a query or a part of the page's content.
func PageNode(address string) string {
	node, _ := splitURL(strings.TrimSpace(address))
	if u, err := url.Parse(node); err == nil && u.Host != "" {
		node = u.Path
	}
	node = path.Join("/", node)
	if tool, rest, ok := strings.Cut(node, ".html/content/"); ok && !strings.HasPrefix(tool, "/content/") { // /editor.html/content/…
		node = "/content/" + rest
	}
	for _, part := range []string{"/jcr:content/", "/" + PartsFolder + "/", nodeSuffix + "/"} {
		node, _, _ = strings.Cut(node+"/", part)
		node = path.Join("/", node)
	}
	if dir, name := path.Split(node); strings.HasSuffix(name, ".html") {
		name, _, _ = strings.Cut(name, ".")
		return dir + name
	}
	return node
}

// FileNamed returns the site path of what a person means by one of AEM's paths or addresses, or by a page's
// folder. An address may leave out the site's own node, as live sites do. It is false for any other name.
func (s *Settings) FileNamed(name string) (string, bool) {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if !s.HasNodes() || slices.Contains(strings.Split(name, "/"), "..") {
		return "", false
	}
	typed := path.Join("/", name)
	if _, sec := s.matchSection(typed); sec != nil || strings.HasSuffix(typed, nodeSuffix) && !strings.HasPrefix(typed, "/content/") {
		return "", false
	}
	root, _ := SplitNodeRoot(typed)
	isFolder := slices.Contains(s.NodeRoots(), root) && root != ""
	node := PageNode(name)
	if isFolder {
		node = PageNode(NodePath(typed))
	}
	file := s.NodeFile(node)
	isPart := strings.Contains(typed, "/"+PartsFolder+"/") && !strings.HasSuffix(typed, ".html")
	switch {
	case !isPart && (s.IsNodePage(file) || s.structureOf(file) != ""):
		return file, true
	case isFolder, s.Reserved(typed):
		return "", false
	case isPart && within(node, "/content"):
		_, part, _ := strings.Cut(typed, "/"+PartsFolder+"/")
		return path.Join(path.Dir(file), PartsFolder, part), true
	case within(node, "/content") && strings.HasSuffix(typed, nodeSuffix):
		return file, true
	case within(node, "/content") && !slices.Contains(s.NodeRoots(), ""):
		return path.Dir(file), true
	}
	for _, sec := range s.sections {
		top := NodePath(commonFolder(sec.master.dir(), sec.region.dir()))
		if file := s.NodeFile(top + node); sec.master.nodes && !sec.holdsFragments() && s.IsNodePage(file) {
			return file, true
		}
	}
	return "", false
}
