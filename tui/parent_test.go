package tui

import "github.com/signoff/signoff/internal/desk"

// followersDesk has a Belgian page that differs from the French in one word.
func followersDesk() *memoryDesk {
	same := row(desk.Paragraph, "Nos bottes sont en solde.", "Nos bottes sont en solde.")
	own := row(desk.Paragraph, "Il en reste soixante-dix paires.", "Il en reste septante paires.")
	own.TargetDiff = desk.Text{{Text: "Il en reste "}, {Text: "soixante-dix", Change: desk.Removed}, {Text: "septante", Change: desk.Added}, {Text: " paires."}}
	r := page("boots", "Soldes", same, own)
	for i := range r.Rows {
		r.Rows[i].Origin, r.Rows[i].By = desk.FromParent, "fr"
	}
	last := &r.Rows[len(r.Rows)-1]
	last.Origin, last.By = desk.FromPerson, "luc"
	r.Item.Region, r.Item.Language, r.SourceLanguage = "be", "fr-BE", "fr"
	r.Parent = &desk.Parent{Region: "fr", Differences: []desk.ParentDifference{{Line: last.Line, Diff: last.TargetDiff}}}
	return newDesk(r)
}
