package review

import (
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// flagPseudo blocks pseudo-translated text once the region's dry run is over.
func (sh *sheet) flagPseudo(s *site.Settings, region string) {
	r, ok := s.Region(region)
	if !ok || s.Translators[r.Translator].Type == site.Pseudo {
		return
	}
	for _, p := range sh.pairs {
		if p.target.prose() && sh.origin(p).Wording == merge.Pseudo {
			p.add(merge.CheckUntranslated, desk.Block, `this is pseudo text from a dry run; edit it, or have it translated with "signoff reset"`)
		}
	}
}
