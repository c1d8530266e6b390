package intake

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
)

// checkRights refuses the edit of a row by which its editor would do what only an admin may:
// reschedule a page, release it from its campaign, take another address, or choose its review.
func (e Editor) checkRights(tx *store.Tx, p ledger.Page, plans []plan.Page) error {
	i := slices.IndexFunc(plans, func(planned plan.Page) bool { return planned.Page.ID == p.ID && len(planned.Drafts) > 0 })
	if i < 0 || e.ps.settings.IsAdmin(e.ps.By.Person) {
		return nil
	}
	before, err := e.ps.in.Copies.Page(tx, ledger.GetRevision(tx, p.Head))
	if err != nil {
		return err
	}
	if what := e.findReservedChange(p, before, plans[i].Drafts[0].Copy.Page, tx.Now()); what != "" {
		return fmt.Errorf("only an admin may change %s; reject the page to ask its author, or ask an admin", what)
	}
	return nil
}

// findReservedChange names a change that is not a reviewer's to make, or returns "".
func (e Editor) findReservedChange(p ledger.Page, before, after *page.Page, now time.Time) string {
	switch {
	case before.PublishAt() != after.PublishAt(), before.UnpublishAt() != after.UnpublishAt(), before.Draft() != after.Draft(),
		!before.Timing().Since(now).SamePeriod(after.Timing().Since(now)):
		return "whether and when a page is live"
	case before.Campaign() != after.Campaign():
		return "a page's campaign"
	case before.Author() != after.Author():
		return "a page's author, who may read it and hears of its rejections"
	case !slices.Equal(before.Regions(), after.Regions()), !slices.Equal(before.ExceptRegions(), after.ExceptRegions()):
		return "which regions get a page"
	case e.takesOtherPlace(p, before, after):
		return "a page's address beyond its last part"
	}
	was, is := rollout.Properties(e.ps.settings, p, false, before), rollout.Properties(e.ps.settings, p, false, after)
	keys := slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is)))
	for _, key := range slices.Sorted(slices.Values(keys)) {
		if was[key] != is[key] && e.ps.config.Steers(p.Path, was, key, is[key]) {
			return key + ", which decides how the page is reviewed"
		}
	}
	return ""
}

// takesOtherPlace reports whether a page would be served from a folder that it was not, which may be another region's.
func (e Editor) takesOtherPlace(p ledger.Page, before, after *page.Page) bool {
	addresses := func(of *page.Page) []string {
		served := e.ps.settings.Serving(p.Path, of)
		return append(served.Redirects, served.Address)
	}
	folder := func(address string) string { return path.Dir(strings.TrimSuffix(address, "/")) }
	was := addresses(before)
	own := folder(was[len(was)-1])
	return slices.ContainsFunc(addresses(after), func(address string) bool {
		isShared := own == "/" && !p.IsMaster() // the top of a site is the master's
		return !slices.Contains(was, address) && (folder(address) != own || isShared)
	})
}
