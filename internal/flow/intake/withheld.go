package intake

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// withheld says, for each file that a page names and that exists, why it does not go live with the page.
func (t *turn) withheld(p *page.Page) (causes []string) {
	exists := func(at assetPlace) bool {
		_, err := t.folder.Stat(at.from)
		return err == nil
	}
	for _, ref := range p.References() {
		if ref.Kind != page.Asset {
			continue
		}
		places := t.resolveAddress(ref.URL)
		refused := slices.IndexFunc(places, func(at assetPlace) bool {
			_, family := ledger.Locate(t.settings, at.from)
			return t.settings.AssetRefusal(at.from) != "" && family == "" && exists(at)
		})
		if refused < 0 || slices.ContainsFunc(t.assetPlaces(ref.URL), exists) {
			continue
		}
		name := places[refused].from
		cause := fmt.Sprintf("%s will not go live with the page: %s", name[1:], t.settings.AssetRefusal(name))
		if !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return causes
}

// mayTake reports whether the page may take the file at a place live. A picture
// that it or its master shows already stays, wherever it lies.
func (t *turn) mayTake(at assetPlace) bool {
	if !t.mayBeAsset(at.from) || !t.mayBeAsset(at.to) {
		return false
	}
	if t.settings.AssetRefusal(at.from) == "" {
		return true
	}
	return site.IsDisplayed(at.from) && (pinnedAt(t.head(), at.to) != "" || pinnedAt(t.masterHead, at.from) != "")
}
