package board

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// namedInNudge is how many pages a notice lists.
const namedInNudge = 5

// Nudge gives one notice to each person who holds some of the pages, and to their deputies, and records
// it in each page's history. It leaves out the sender, and what a person was nudged about lately, by anybody.
func Nudge(v status.View, by desk.Caller, pages []Member, n desk.Nudge) []desk.Nudged {
	results, held := map[string]desk.Nudged{}, map[string][]Member{}
	peopleOf := map[string][]string{} // by holder
	for _, m := range pages {
		p, _ := ledger.GetPage(v.Tx, m.ID)
		m.Page = v.Page(v.Of(p)) // it may have been decided since it was selected
		if m.Holder == "" || m.Status == desk.Translating && m.Item == "" {
			continue
		}
		if peopleOf[m.Holder] == nil {
			peopleOf[m.Holder] = ledger.WithDeputies(v.Tx, v.Settings.Members(holdersOf(m.Page)))
		}
		nudges := ledger.GetNudges(v.Tx, m.ID)
		var told []string
		for _, person := range peopleOf[m.Holder] {
			if person == by.Person || v.Settings.IsAuditor(person) && !v.Settings.IsAdmin(person) {
				continue
			}
			r, last := results[person], nudges[person]
			r.Person = person
			if v.Tx.Now().Sub(last) < desk.NudgeInterval {
				r.Spared++
				if r.Last == nil || last.After(*r.Last) {
					r.Last = &last
				}
			} else {
				r.Pages++
				nudges[person], held[person], told = v.Tx.Now(), append(held[person], m), append(told, person)
			}
			results[person] = r
		}
		if told != nil && !n.DryRun {
			ledger.PutNudges(v.Tx, m.ID, nudges)
			entry := ledger.GetRevision(v.Tx, p.Head).About(ledger.Nudged)
			entry.Page, entry.Path, entry.Actor, entry.Account = p.ID, p.Path, by.Person, by.Account
			entry.Comment = strings.TrimSuffix(strings.Join(told, ", ")+": "+n.Comment, ": ")
			ledger.Log(v.Tx, entry)
		}
	}
	out := []desk.Nudged{}
	for _, person := range slices.Sorted(maps.Keys(results)) {
		out = append(out, results[person])
		if held[person] != nil && !n.DryRun {
			v.Notifier.TellEach(v.Tx, []string{person}, notify.Topic{}, composeNudge(v, by.Person, person, held[person], n))
		}
	}
	return out
}

// composeNudge names only the pages that the person may read: one can hold up another region's page by a shared file.
func composeNudge(v status.View, sender, person string, held []Member, n desk.Nudge) desk.Notice {
	notice := desk.Notice{Kind: desk.NoticeReminder}
	var named []Member
	for _, m := range held {
		p, _ := ledger.GetPage(v.Tx, m.ID)
		if len(named) < namedInNudge && v.Notifier.MayRead(v.Tx, person, p) {
			named = append(named, m)
		}
	}
	notice.Text = fmt.Sprintf("%s reminds you that %s for you", sender, plural.Phrase(len(held), "page waits", "pages wait"))
	if named != nil {
		notice.Page = named[0].Page.Page
		titles := lists.Map(named, func(m Member) string { return fmt.Sprintf(`"%s" (%s)`, cmp.Or(m.Title, m.Page.Page), m.Region) })
		notice.Text += ": " + strings.Join(titles, ", ")
		if len(held) > len(named) {
			notice.Text += fmt.Sprintf(" and %d more", len(held)-len(named))
		}
	}
	if n.Comment != "" {
		notice.Text += "\n" + n.Comment
	}
	return notice
}
