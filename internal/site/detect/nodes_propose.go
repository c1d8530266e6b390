package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

const anyNode = "/{page}/" + docview.FileName

// A nodeSite is the AEM site that a tree is taken for.
type nodeSite struct {
	*repository
	master  string
	top     string   // the folder that the regions are named from
	regions []string // their roots
	others  []string // the roots of other sites, and those that no region can be named after
}

// findNodeSite returns the tree's largest AEM site, or nil.
func (v *survey) findNodeSite() (best *nodeSite) {
	var others []string
	for _, r := range v.repositories() {
		roots := r.siteRoots()
		if roots == nil {
			continue
		}
		n := &nodeSite{repository: r, master: slices.MaxFunc(roots, func(a, b string) int { return r.weighAsMaster(a) - r.weighAsMaster(b) })}
		n.chooseRegions(roots)
		if best == nil || len(r.below(n.master)) > len(best.below(best.master)) {
			best, n = n, best
		}
		if n != nil {
			others = append(others, path.Join(n.root, n.master))
		}
	}
	if best != nil {
		best.others = append(best.others, others...)
	}
	return best
}

// chooseRegions takes the other roots of the master's site, and the live copies of any of those.
func (n *nodeSite) chooseRegions(roots []string) {
	taken := lists.Filter(roots, func(root string) bool { return siteOf(root) == siteOf(n.master) })
	for range roots {
		for _, root := range roots {
			if !slices.Contains(taken, root) && slices.Contains(taken, n.source(root)) {
				taken = append(taken, root)
			}
		}
	}
	n.top = "/content/" + siteOf(n.master)
	if slices.ContainsFunc(taken, func(root string) bool { return siteOf(root) != siteOf(n.master) }) {
		n.top = "/content"
	}
	for _, root := range roots {
		switch {
		case root == n.master:
		case slices.Contains(taken, root) && site.IsRegionName(n.name(root)):
			n.regions = append(n.regions, root)
		default:
			n.others = append(n.others, n.root+root)
		}
	}
}

func (n *nodeSite) name(root string) string {
	return strings.TrimPrefix(strings.TrimPrefix(root, n.top), "/")
}

// outweighs reports whether the tree is more of an AEM project than it is what another guess says.
func (n *nodeSite) outweighs(v *survey, g *guess) bool {
	other := g.score
	if v.projectOf(g.dir).File != "" {
		other = max(other, v.weigh(g.dir))
	}
	return proseWeight*len(n.dirs) >= other
}

// proposeNodes is [Propose] for an AEM site. No region gets a scope for having few
// pages: AEM makes a language's root first, and its pages as they are translated.
func (v *survey) proposeNodes(n *nodeSite, d draft) (Proposal, error) {
	d.guess = newGuess(liveCopies, n.root+n.master+"/", n.root+n.master+anyNode, n.root+n.top+"/{region}"+anyNode)
	d.Existing, d.Language = true, n.language(n.master)
	if d.Language == "" {
		d.Language = "en"
		d.warnings = append(d.warnings, unknownLanguage)
	}
	d.Language = strings.ReplaceAll(d.Language, "_", "-")
	d.From, d.Approvers, d.Include, d.Exclude = map[string]string{}, map[string]string{}, map[string][]string{}, map[string][]string{}
	for _, root := range n.regions {
		n.addRegion(&d, root)
	}
	for _, r := range v.repositories() {
		n.addFragments(&d, r)
	}
	_, s, err := d.render()
	if err != nil {
		return Proposal{}, err
	}
	for _, root := range n.regions {
		name := n.name(root)
		region, _ := s.Region(name)
		if group := cmp.Or(s.ApproverGroup(region.Language), s.ApproverGroup(n.language(root))); bareItem().MatchString(group) && group != site.Auditors {
			d.Approvers[name] = group
		}
	}
	src, s, err := d.render()
	if err != nil {
		return Proposal{}, err
	}
	p := Proposal{Settings: src, Found: d.describeNodes(v, s), Warnings: d.warnings}
	if n.others != nil {
		p.Warnings = append(p.Warnings, fmt.Sprintf(`there are also pages in %s, which are left alone; to take them too, add them to "layout"`,
			strings.Join(lists.Map(n.others[:min(3, len(n.others))], describeFolder), ", ")))
	}
	p.Warnings = append(p.Warnings, `once signoff runs, the working tree holds text that nobody has reviewed; give AEM what "signoff export DIR" writes, or an agent's packages`)
	return p, nil
}

func (n *nodeSite) addRegion(d *draft, root string) {
	name, source := n.name(root), n.source(root)
	implied, language := site.ImpliedLanguage(name), n.language(root)
	if language == "" || language == n.namedLanguage(root) && n.statedLanguage(root) == "" && site.RelatedLanguages(language, implied) {
		language = implied // ca/fr is fr-CA
	}
	if n.language(root) == "" && !site.NamesLanguage(implied) {
		language = cmp.Or(n.language(source), d.Language)
	}
	d.Regions[name] = language
	if strings.EqualFold(strings.ReplaceAll(language, "_", "-"), strings.ReplaceAll(implied, "_", "-")) {
		d.Regions[name] = ""
	}
	switch {
	case source == n.master:
		d.From[name] = site.FromMaster
	case slices.Contains(n.regions, source) && !n.follows(source, root):
		d.From[name] = n.name(source)
	case source != "":
		d.warnings = append(d.warnings, fmt.Sprintf(`%s is a live copy of %s, which is no region, so it follows the master; correct its "from" if it should not`, name, docview.NodePath(source)))
	}
	if src := n.read(root); src != nil && n.node(root) == nil {
		_, err := docview.Parse(src)
		d.warnings = append(d.warnings, fmt.Sprintf(`%s/%s:%v; if %s is a live copy, give it its "from"`, (n.root + root)[1:], docview.FileName, err, name))
	}
	sync := n.liveSync(root)
	if sync.Text("cq:isDeep") != "" && !sync.Flag("cq:isDeep") {
		d.Include[name] = []string{escapePattern(strings.TrimPrefix(n.root+n.master, "/")) + "/" + docview.FileName}
	}
	for _, left := range sync.Values("cq:excludedPaths") {
		if left = strings.Trim(left, "/"); left != "" && !strings.Contains(left, ":") { // else it is a part of a page
			d.Exclude[name] = append(d.Exclude[name], escapePattern(docview.NodePath(n.master)+"/"+left))
		}
	}
}

// follows reports whether a root is a live copy of another, directly or not.
func (n *nodeSite) follows(root, other string) bool {
	for range len(n.regions) + 1 {
		if root == other || root == "" {
			break
		}
		root = n.source(root)
	}
	return root == other
}

// addFragments adds a section for each folder of the site's fragments that is named after the master's language.
func (n *nodeSite) addFragments(d *draft, r *repository) {
	for _, top := range []string{"/content/experience-fragments", "/content/dam"} {
		for _, dir := range n.fragmentFolders(r, top) {
			isTaken := func(sec section) bool { return strings.HasSuffix("/"+sec.Master, dir+anyNode) }
			if slices.ContainsFunc(d.Layout, isTaken) || !n.usesFragments(r, dir) {
				continue
			}
			byLanguage := path.Dir(dir) + "/{language}"
			above, mirrorsSite := strings.CutSuffix(dir, "/"+n.name(n.master))
			if !mirrorsSite {
				above = path.Dir(dir)
			}
			patterns := []string{byLanguage, above + "/{region}"}
			hasOwn := func(root string) bool { return d.From[n.name(root)] != "" && r.has(above+"/"+n.name(root)) }
			if mirrorsSite && (top != "/content/dam" || len(d.From) == 0 || slices.ContainsFunc(n.regions, hasOwn)) {
				slices.Reverse(patterns)
			}
			for _, pattern := range patterns { // the first fails where two regions would have one folder
				d.Layout = append(d.Layout, section{Master: (r.root + dir + anyNode)[1:], Region: (r.root + pattern + anyNode)[1:]})
				if _, _, err := d.render(); err == nil {
					break
				}
				d.Layout = d.Layout[:len(d.Layout)-1]
			}
		}
	}
}

// fragmentFolders returns the folders below dir that are in the master's language. Where some
// have the master's whole name, such as language-masters/en, the others are the regions'.
func (n *nodeSite) fragmentFolders(r *repository, top string) (folders []string) {
	var visit func(dir string) []string
	visit = func(dir string) (found []string) {
		if path.Base(dir) == path.Base(n.master) || site.NamesLanguage(path.Base(dir)) && site.SameLanguage(path.Base(dir), n.language(n.master)) {
			return []string{dir}
		}
		if strings.Count(dir, "/") <= deepestRoot {
			for _, child := range r.children(dir) {
				found = append(found, visit(child)...)
			}
		}
		return found
	}
	for _, dir := range r.children(top) {
		found := visit(dir)
		own := lists.Filter(found, func(dir string) bool { return strings.HasSuffix(dir, "/"+n.name(n.master)) })
		if len(own) > 0 {
			found = own
		}
		isRegions := func(dir string) bool {
			return slices.ContainsFunc(n.regions, func(root string) bool { return strings.HasSuffix(dir, "/"+n.name(root)) })
		}
		folders = append(folders, slices.DeleteFunc(found, isRegions)...)
	}
	return folders
}

// usesFragments reports whether a folder has fragments, and is named after the site or named in its pages.
func (n *nodeSite) usesFragments(r *repository, dir string) bool {
	isFragment := func(dir string) bool {
		return r.node(dir).PrimaryType() == "cq:Page" || r.node(dir).Find("jcr:content").Flag("contentFragment")
	}
	candidates := lists.Filter(r.below(dir), func(dir string) bool { return !strings.Contains(dir, ".") })
	if !slices.ContainsFunc(candidates, isFragment) {
		return false
	}
	namesIt := func(page string) bool { return bytes.Contains(n.read(page), []byte(docview.NodePath(dir)+"/")) }
	return strings.Contains(dir, "/"+siteOf(n.master)) || namesIt(n.master) || slices.ContainsFunc(sample(n.below(n.master), 500), namesIt)
}

// describeNodes says what the settings make of the tree.
func (d draft) describeNodes(v *survey, s *site.Settings) []string {
	masters, copies := map[string]int{}, map[string]int{}
	for _, name := range v.nodeFiles {
		if place, ok := s.Locate(name); ok && place.Role == site.Master {
			masters[s.MastersFolder(name)]++
		} else if ok && !s.IsFragment(name) {
			copies[place.Region]++
		}
	}
	var found []string
	for i, sec := range d.Layout {
		dir := "/" + strings.TrimSuffix(sec.Master, anyNode)
		if i == 0 {
			found = append(found, fmt.Sprintf("an AEM site, with %s in %s, in %s", plural.Count(masters[dir], "master page"), d.Language, site.NodePath(dir)))
		} else {
			found = append(found, fmt.Sprintf("fragments and their folders (%d) in %s", masters[dir], site.NodePath(dir)))
		}
	}
	describe := func(what, from string) {
		var names []string
		for _, r := range s.Regions {
			if d.From[r.Name] == from {
				names = append(names, fmt.Sprintf("%s (%d)", r.Name, copies[r.Name]))
			}
		}
		if names != nil {
			found = append(found, what+", with their pages: "+strings.Join(names, ", "))
		}
	}
	describe("translations", "")
	describe("live copies of the master", site.FromMaster)
	for _, name := range s.RegionNames() {
		describe("live copies of "+name, name)
	}
	if len(s.Regions) == 0 {
		found = append(found, "no translations; they will go in "+d.Layout[0].Region)
	}
	if len(d.Approvers) > 0 {
		found = append(found, "approver groups for "+strings.Join(sortedKeys(d.Approvers), ", "))
	}
	return found
}
