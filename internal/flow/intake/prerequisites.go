package intake

import (
	"maps"
	"path"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// An AEM page is reached through the pages above it, and shows fragments. A language that was
// adopted with few pages may lack those, so each is made with the first page that needs it.

// touchPrerequisites finds the copies that must be made for those that the pass will change.
func (ps *pass) touchPrerequisites() error {
	if !ps.settings.HasNodes() || ps.adopt != nil {
		return nil
	}
	ps.prerequisites = map[string]bool{}
	families, err := ps.listFamilies(nil)
	for err == nil && len(families) > 0 {
		families, err = ps.addPrerequisites(families)
	}
	return err
}

// addPrerequisites marks what the families' pages need and lack, and returns the families of that.
func (ps *pass) addPrerequisites(families []string) ([]string, error) {
	lacking := map[string]bool{}
	for some := range slices.Chunk(families, familiesAtOnce) {
		plans, err := ps.planFamilies(some)
		if err != nil {
			return nil, err
		}
		err = ps.in.DB.View(func(tx *store.Tx) error {
			for _, name := range prerequisitesOf(ps.settings, plans) {
				if p, _ := ledger.PageAt(tx, name); p.Awaited && p.Gone && !ps.prerequisites[name] {
					ps.prerequisites[name], lacking[p.Family] = true, true
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var unread []string
	for family := range lacking {
		if ps.touched[family] == nil {
			ps.touch(family)
			unread = append(unread, family)
		}
	}
	return slices.Sorted(maps.Keys(lacking)), ps.readFamilies(unread)
}

// prerequisitesOf returns the pages above each copy that has a new revision, and the fragments that it shows.
func prerequisitesOf(s *site.Settings, plans []familyPlan) (names []string) {
	for _, planned := range plans {
		for _, p := range planned.pages {
			if p.Page.IsMaster() || p.Page.Retired != "" || !isNews(p) {
				continue
			}
			for above := s.ParentPage(p.Page.Path); above != ""; above = s.ParentPage(above) {
				names = append(names, above)
			}
			names = append(names, fragmentsOf(s, p)...)
		}
	}
	return names
}

// fragmentsOf returns the fragments that a planned copy shows, and their translations for its region.
func fragmentsOf(s *site.Settings, p plan.Page) (files []string) {
	c := p.Drafts[len(p.Drafts)-1].Copy
	for _, ref := range c.Page.References() {
		if ref.Kind != page.Fragment {
			continue
		}
		files = append(files, s.NodeFile(ref.URL))
		if c.Master != nil {
			files = append(files, s.NodeFile(s.Relocate(path.Join("/", c.Master.Name), p.Page.Region, page.Pointer{Path: ref.URL}).Path))
		}
	}
	return files
}

func isNews(p plan.Page) bool { return len(p.Drafts) > 0 && p.Launch.Events != 0 }

// isWanted reports whether a missing copy is to be made in this pass.
func (ps *pass) isWanted(copyPath, masterPath, region string) bool {
	return ps.prerequisites[copyPath] || ps.fill != nil && ps.fill(copyPath, masterPath, region)
}
