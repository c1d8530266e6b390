package site

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// An AEM site may keep its approvers in nodes: /conf/shop/settings/approvers/fr_CA, with an approverGroup.
// They are content, which more people can change than can change the settings. So a node counts only for
// a region to which the settings give no approvers, and only if it names one of the settings' groups.

const (
	approversFolder = "/conf/*/settings/approvers"
	// mavenRoot follows the name of a module. A project's /conf may be in another than its pages.
	mavenRoot = "/src/main/content/jcr_root"
	// maxApproverFiles is the most files that are read in the folder.
	maxApproverFiles = 1000
)

// ApproverNodes is what a site's approver nodes say.
type ApproverNodes struct {
	Dirs   []string // the site paths of their folders
	groups []approverNode
	faults []string
}

type approverNode struct{ locale, group, file string }

// Sum differs whenever the nodes do.
func (a ApproverNodes) Sum() string {
	if a.Dirs == nil {
		return ""
	}
	return fmt.Sprint(a)
}

// FindApproverNodes reads the nodes in tree, which may be nil. Where several sites have some, they are those named after the master's.
func (s *Settings) FindApproverNodes(tree fs.FS) (a ApproverNodes) {
	if tree == nil {
		return a
	}
	for _, root := range s.NodeRoots() {
		pattern := strings.NewReplacer("[", `\[`, "?", `\?`).Replace(root)
		if module, inModule := strings.CutSuffix(pattern, mavenRoot); inModule && module != "" {
			pattern = path.Join(path.Dir(module), "*") + mavenRoot
		}
		found, _ := fs.Glob(tree, inFS(pattern+approversFolder)) // the pattern is valid
		a.Dirs = append(a.Dirs, lists.Map(found, func(dir string) string { return "/" + dir })...)
	}
	a.Dirs = lists.Distinct(a.Dirs)
	if len(a.Dirs) > 1 {
		a.Dirs = lists.Filter(a.Dirs, func(dir string) bool {
			return strings.Contains(NodePath(s.sections[0].master.dir())+"/", "/"+path.Base(path.Dir(path.Dir(dir)))+"/")
		})
	}
	for _, dir := range a.Dirs {
		a.read(tree, dir+nodeSuffix, "")
		entries, _ := fs.ReadDir(tree, inFS(dir)) // with no nodes, reviews go to the fallback
		for _, e := range entries[:min(len(entries), maxApproverFiles)] {
			if locale, isFile := strings.CutSuffix(e.Name(), ".xml"); e.IsDir() {
				a.read(tree, dir+"/"+e.Name()+nodeSuffix, e.Name())
			} else if isFile && e.Name() != docview.FileName {
				a.read(tree, dir+"/"+e.Name(), locale)
			}
		}
	}
	return a
}

// read adds the node of one locale or, for "", those that the folder's own file has inside it.
func (a *ApproverNodes) read(tree fs.FS, file, locale string) {
	if info, err := fs.Lstat(tree, inFS(file)); err != nil || !info.Mode().IsRegular() {
		return
	}
	root, err := parseNodes(tree, file)
	if err != nil {
		a.faults = append(a.faults, fmt.Sprintf("%s:%v; its approvers are not used", file[1:], err))
		return
	}
	add := func(locale string, n *docview.Node) {
		if group := strings.TrimSpace(n.Text("approverGroup")); group != "" {
			a.groups = append(a.groups, approverNode{locale, group, file[1:]})
		}
	}
	if locale != "" {
		add(locale, root)
		return
	}
	for _, child := range root.Children {
		add(child.Name, child)
	}
}

func parseNodes(tree fs.FS, file string) (*docview.Node, error) {
	f, err := tree.Open(inFS(file))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	src, err := io.ReadAll(io.LimitReader(f, docview.MaxSize+1))
	if err != nil {
		return nil, err
	}
	doc, err := docview.ParseLoosely(src)
	if err != nil {
		return nil, err
	}
	return doc.Root, nil
}

// approverNode returns the node of exactly that language, as AEM's chooser would: fr is not for fr-CA.
func (s *Settings) approverNode(language string) approverNode {
	i := slices.IndexFunc(s.ApproverNodes.groups, func(n approverNode) bool { return SameLanguage(n.locale, language) })
	if i < 0 {
		return approverNode{}
	}
	return s.ApproverNodes.groups[i]
}

// ApproverGroup returns the group that the approver nodes name for a language, or "".
func (s *Settings) ApproverGroup(language string) string { return s.approverNode(language).group }

// ownApprovers returns who reviews for a region, or nil if nobody does.
func (s *Settings) ownApprovers(r Region) []string {
	if len(s.Members(r.Approvers)) > 0 {
		return r.Approvers
	}
	if group := s.ApproverGroup(r.Language); group != Auditors && s.IsGroup(group) && len(s.Members([]string{group})) > 0 {
		return []string{group}
	}
	return nil
}

// approverWarnings names the nodes that are not followed.
func (s *Settings) approverWarnings() []string {
	warnings := slices.Clone(s.ApproverNodes.faults)
	for _, r := range s.Regions {
		switch n, own := s.approverNode(r.Language), s.ownApprovers(r); {
		case n.group == "" || slices.Contains(own, n.group):
		case own != nil:
			warnings = append(warnings, fmt.Sprintf(`%s names %q for %s, but its approvers in %s come first; change or remove them to follow the node`, n.file, n.group, r.Name, File))
		case !s.IsGroup(n.group):
			warnings = append(warnings, fmt.Sprintf(`%s names %q for %s, which is no group; add it, with its people, under "groups"`, n.file, n.group, r.Name))
		}
	}
	return warnings
}
