package tui

import (
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

var noon = time.Date(2026, 8, 19, 12, 0, 0, 0, time.UTC)

func in(d time.Duration) *time.Time { return new(noon.Add(d)) }

func words(s string) desk.Text { return desk.Text{{Text: s}} }

func row(kind desk.RowKind, source, target string) desk.Row {
	return desk.Row{Kind: kind, Depth: 1, Source: words(source), Target: words(target), Editable: target, Origin: desk.FromMemory, By: "model-written"}
}

func checked(r desk.Row, name string, level desk.Level, message string) desk.Row {
	r.Checks = append(r.Checks, desk.Check{Check: name, Level: level, Message: message})
	return r
}

// page makes a French page of a title, a property and the given rows.
func page(name, title string, rows ...desk.Row) desk.Review {
	head := row(desk.Field, strings.ToUpper(name[:1])+name[1:], title)
	head.Label = "title"
	rows = append([]desk.Row{head, {Kind: desk.Property, Label: "campaignId", Source: words("2026-w34"), Target: words("2026-w34")}}, rows...)
	r := desk.Review{
		Item: desk.Item{
			Page: "/content/fr/" + name + ".md", Title: title, Region: "fr", Language: "fr", Campaign: "2026-w34", Step: "Regional Review",
			Assignee: "approvers-fr", Due: in(21*time.Hour + time.Minute), Routes: []string{desk.RouteApprove, desk.RouteReject},
			Instance: "12", Kind: desk.ReviewItem, Accepts: desk.RouteApprove, Rejects: []string{desk.RouteReject},
		},
		Master: "/content/en/" + name + ".md", SourceLanguage: "en", Round: 1, Rows: rows,
	}
	for i := range rows {
		segment := i
		if rows[i].Origin == "" {
			segment = desk.NoSegment
		}
		rows[i].Line, rows[i].Segment = 2*i+1, segment
		for j := range rows[i].Checks {
			rows[i].Checks[j].Line = rows[i].Line
		}
		r.Item.Checks = append(r.Item.Checks, rows[i].Checks...)
		r.Raw += rows[i].Target.String() + "\n\n"
		r.RawMaster += rows[i].Source.String() + "\n\n"
	}
	return r
}

func clean(n int) []desk.Review {
	pages := make([]desk.Review, n)
	for i := range pages {
		pages[i] = page("page"+itoa(i+1), "Page "+itoa(i+1), row(desk.Paragraph, "Text.", "Texte "+itoa(i+1)+"."))
	}
	return pages
}

func wrongPrice() desk.Review {
	link := row(desk.Paragraph, "", "Voir les [chaussures](/fr/boots).")
	link.Source = desk.Text{{Text: "See the "}, {Text: "boots", Link: true}, {Text: "/en/boots", URL: true}, {Text: "."}}
	link.Target = desk.Text{{Text: "Voir les "}, {Text: "chaussures", Link: true}, {Text: "/fr/boots", URL: true}, {Text: "."}}
	link.Origin, link.By = desk.FromPerson, "fr2"
	r := page("sale", "Soldes d'été",
		row(desk.Heading, "The last days of summer", "Les derniers jours de l'été"),
		checked(row(desk.Paragraph, "Save 30% on every tent and sleeping bag until Sunday.", "Économisez 20 % sur toutes les tentes et tous les sacs de couchage jusqu'à dimanche."),
			"number", desk.Block, "30% is missing, 20% is new"),
		row(desk.ListItem, "Free delivery", "Livraison offerte"), row(desk.ListItem, "Returns for 60 days", "Retours sous 60 jours"), link)
	r.Item.Due = in(3*time.Hour + time.Minute)
	return r
}

func warned() desk.Review {
	return page("returns", "Retours faciles", checked(row(desk.Paragraph, "Send it back. We pay the postage.", "Renvoyez-le."), "length", desk.Warn, "much shorter than its source"))
}

func secondReview() desk.Review {
	price := row(desk.Paragraph, "Boots from €59.", "Chaussures dès 59 €.")
	price.Changed, price.Origin, price.By, price.Previous = true, desk.FromMachine, "deepl", words("Chaussures dès 69 €.")
	price.SourceDiff = desk.Text{{Text: "Boots from "}, {Text: "€69", Change: desk.Removed}, {Text: "€59", Change: desk.Added}, {Text: "."}}
	price.TargetDiff = desk.Text{{Text: "Chaussures dès "}, {Text: "69", Change: desk.Removed}, {Text: "59", Change: desk.Added}, {Text: " €."}}
	conflict := checked(row(desk.Paragraph, "Open until nine.", "Ouvert jusqu'à 20 h, sauf en Corse."), "conflict", desk.Block, "the master changed after this was edited")
	conflict.Origin, conflict.By, conflict.CanKeep, conflict.Proposal = desk.FromPerson, "fr2", true, words("Ouvert jusqu'à 21 h.")
	conflict.SourceDiff = desk.Text{{Text: "Open until "}, {Text: "eight", Change: desk.Removed}, {Text: "nine", Change: desk.Added}, {Text: "."}}
	r := page("boots", "Chaussures de marche", price, row(desk.Paragraph, "Made to last.", "Faites pour durer."), conflict)
	r.Round, r.Compared = 3, true
	r.Rejection = &desk.Rejection{By: "fr2", Time: noon.Add(-2 * time.Hour), Reason: "The price is last year's", Quote: "Chaussures dès 79 €."}
	return r
}

func takeDown() desk.Review {
	r := page("spring", "Printemps")
	r.Item.TakeDown, r.Item.Campaign = true, ""
	return r
}

func inLanguage(tag, title, text string) desk.Review {
	r := page("sale-"+tag, title, row(desk.Paragraph, "Save 30% on every tent and sleeping bag until Sunday.", text))
	r.Item.Region, r.Item.Language, r.RightToLeft = tag, tag, tag == "ar"
	return r
}

func manyScripts() []desk.Review {
	return []desk.Review{
		inLanguage("ja", "夏のセール", "日曜日まで、すべてのテントと寝袋が30%オフになります。この機会をお見逃しなく。"),
		inLanguage("ko", "여름 세일", "일요일까지 모든 텐트와 침낭을 30% 할인된 가격에 만나 보세요."),
		inLanguage("hi", "गर्मियों की सेल", "रविवार तक सभी टेंट और स्लीपिंग बैग पर 30% की छूट पाएँ। यह मौक़ा हाथ से न जाने दें।"),
		inLanguage("bn", "গ্রীষ্মকালীন ছাড়", "রবিবার পর্যন্ত সব তাঁবু ও স্লিপিং ব্যাগে ৩০% ছাড় পান। এই সুযোগ হাতছাড়া করবেন না।"),
	}
}

func arabic() desk.Review {
	return inLanguage("ar", "تخفيضات الصيف", "وفّر 30% على جميع الخيام وأكياس النوم حتى يوم الأحد.")
}

// busyDesk has something on every screen.
func busyDesk() *memoryDesk {
	late := page("school", "Rentrée des classes", row(desk.Paragraph, "Bags for every age.", "Des sacs pour tous les âges."))
	late.Item.Due, late.Item.Escalated, late.Item.Campaign = in(-2*time.Hour), true, "2026-w35"
	d := newDesk(wrongPrice(), warned(), secondReview(), late, takeDown())
	d.reasons = []string{"The tone is too formal"}

	grid := &desk.Grid{Regions: strings.Fields("fr de es it nl pl pt-br sv ja ko hi ar")}
	campaign := desk.Campaign{ID: "2026-w34", Regions: map[string]desk.Progress{}, Grid: grid}
	for y, name := range []string{"sale", "returns", "boots"} {
		line := desk.GridRow{Master: "/content/en/" + name + ".md", Title: []string{"Summer sale", "Easy returns", "Walking boots"}[y], Cells: map[string]desk.Page{}}
		for x, region := range grid.Regions[:12-y/2] {
			cell := desk.Page{Page: "/content/" + region + "/" + name + ".md", Status: desk.Live, Since: in(-5 * time.Hour)}
			switch {
			case x == 0:
				cell.Status, cell.Item, cell.Holder = desk.InReview, desk.ItemID(itoa(y+1)), "approvers-fr"
			case x == 1 && y == 0:
				cell.Status, cell.Holder, cell.Detail, cell.Since = desk.Rejected, "maya", "Wrong date", in(-time.Hour)
			case x == 8:
				cell.Status = desk.Translating
			}
			live := 0
			if cell.Status == desk.Live {
				live = 1
			}
			campaign.Pages, campaign.Live = campaign.Pages+1, campaign.Live+live
			campaign.Regions[region] = desk.Progress{Pages: campaign.Regions[region].Pages + 1, Live: campaign.Regions[region].Live + live}
			line.Cells[region] = cell
		}
		grid.Rows = append(grid.Rows, line)
	}
	d.campaigns = []desk.Campaign{{ID: "2026-w33", Complete: true, Progress: desk.Progress{Pages: 12, Live: 12}}, campaign}
	d.notices = []desk.Notice{
		{ID: "2", Time: *in(-time.Hour), Kind: desk.NoticeRejected, Page: "/content/fr/sale.md", Text: "fr2 rejected “Soldes d'été”: the discount should be 30%, as in the master, and the sale ends on Sunday"},
		{ID: "1", Time: *in(-50 * time.Hour), Kind: desk.NoticeEscalated, Page: "/content/fr/school.md", Text: "Nobody has reviewed this in 24 hours", Read: true},
	}
	d.instances = []desk.Instance{
		{ID: "12", Model: "regional-campaign-approval", Page: "/content/fr/sale.md", State: "SUSPENDED", Step: "Regional Review", Started: *in(-5 * time.Hour), Metadata: map[string]string{"translationStatus": "completed", "translationJobId": "7"}},
		{ID: "11", Model: "regional-campaign-approval", Page: "/content/ja/sale.md", State: "FAILED", Step: "Translate", Started: *in(-6 * time.Hour), Cause: "translate: the quota is used up"},
		{ID: "10", Model: "regional-campaign-approval", Page: "/content/es/sale.md", State: "COMPLETED", Started: *in(-72 * time.Hour)},
	}
	d.models = []desk.Model{regionalModel(), {Name: "parallel-approval", Title: "Parallel Approval", Inputs: []desk.FormField{reviewers}},
		{Name: "push", Title: "Push to CDN", Unbound: []string{"com.example.Push"}}}
	d.history = []desk.Entry{
		{Time: *in(-5 * time.Hour), Event: "rolled-out", Actor: "signoff", Revision: "9f2c41d07be3"},
		{Time: *in(-4 * time.Hour), Event: "approved", Actor: "fr2", Revision: "9f2c41d07be3", Overridden: []string{"number"}},
		{Time: *in(-time.Hour), Event: "rejected", Actor: "fr2", Revision: "41aa90c3d511", Comment: "The discount should be 30%"},
	}
	return d
}
