package notify

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/content/sidebyside"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/courier"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// The bounds of one mail, which servers would otherwise refuse.
const (
	maxListed      = 100
	maxAttachments = 40
	maxAttached    = 5 << 20
)

// compose writes one mail of all the lines. It has no text if they are all out of date.
func (n mailer) compose(tx *store.Tx, person string, gathered []line) (courier.Mail, error) {
	settings := n.setup.Settings()
	m := courier.Mail{To: settings.People[person].Email, ToName: settings.People[person].Name}
	var cards []ledger.Card
	var notices []line
	listed := map[engine.ItemID]bool{}
	for _, l := range gathered {
		if shared, found := ledger.GetNotice(tx, person, l.Shared); found {
			l.Page, l.Text = shared.Page, shared.Text
		}
		if l.Item == 0 {
			notices = append(notices, l)
		} else if c, _ := ledger.GetCard(tx, l.Item); c.Listed() && !listed[c.ID] && slices.Contains(n.people(tx, c.Assignees), person) {
			cards, listed[c.ID] = append(cards, c), true
		}
	}
	if len(cards)+len(notices) == 0 {
		return m, nil
	}
	var text strings.Builder
	subject := n.listItems(&text, cards)
	subject = append(subject, listNotices(&text, notices)...)
	command := settings.SSH.Served(n.setup.Root()).Command()
	if command == "" {
		command = fmt.Sprintf("signoff -C %s --as %s", shellWord(n.setup.Root()), shellWord(person))
	}
	fmt.Fprintf(&text, "To open your inbox, run this in a terminal:\n\n    %s\n", command)

	size, attachedSets := 0, 0
	cards, _ = foldCards(cards)
	for _, c := range cards[:min(len(cards), maxAttachments)] {
		review, err := n.reviews.LayOut(tx, c)
		if err != nil || c.Page == 0 { // the inbox will say what is wrong
			continue
		}
		var html bytes.Buffer
		if err := sidebyside.HTML(&html, review, readable.Options{}, noPictures); err != nil {
			return m, err
		}
		size += html.Len()
		if size > maxAttached {
			break
		}
		name := strings.TrimSuffix(docview.BaseName(c.Item.Page), path.Ext(c.Item.Page))
		m.Attachments = append(m.Attachments, courier.Attachment{Name: fmt.Sprintf("%s-%s-%d.html", name, c.Item.Region, c.ID), HTML: html.Bytes()})
		if isSet(c) {
			attachedSets++
		}
	}
	if len(m.Attachments) > 0 {
		fmt.Fprintf(&text, "\nAttached: %s, each beside its source.\n", countPages(len(m.Attachments), attachedSets))
	}
	m.Subject, m.Text = "signoff: "+strings.Join(subject, "; "), text.String()
	return m, nil
}

func isSet(c ledger.Card) bool { return len(c.Item.Members) > 0 }

// countPages counts things of which some are sets, and the rest single pages.
func countPages(all, sets int) string {
	pages, ofSets := plural.Count(all-sets, "page"), plural.Count(sets, "set")+" of pages"
	switch sets {
	case 0:
		return pages
	case all:
		return ofSets
	}
	return pages + " and " + ofSets
}

// noPictures keeps the attachments small, so that one picture does not crowd out the other pages.
func noPictures(string) ([]byte, error) {
	return nil, errors.New(`a mail leaves pictures out, and "signoff show --html" has them`)
}

// shellWord quotes what a shell would not take as it is.
func shellWord(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-@", r)
	}) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// foldCards returns the first card of each change, and how many have each.
func foldCards(cards []ledger.Card) (first []ledger.Card, pages map[string]int) {
	pages = map[string]int{}
	for _, c := range cards {
		pages[c.Item.Change]++
		if pages[c.Item.Change] == 1 {
			first = append(first, c)
		}
	}
	return first, pages
}

// listItems writes the items, and returns their part of the subject.
func (n *Notifier) listItems(text *strings.Builder, cards []ledger.Card) []string {
	if len(cards) == 0 {
		return nil
	}
	headline := countPages(len(cards), lists.Count(cards, isSet)) + plural.Word(len(cards), " waits", " wait") + " for you"
	overdue := slices.DeleteFunc(slices.Clone(cards), func(c ledger.Card) bool { return !c.Item.Escalated })
	if len(overdue) > 0 {
		headline += fmt.Sprintf(" (%d overdue)", len(overdue))
	}
	fmt.Fprintf(text, "%s:\n\n", headline)
	cards, pages := foldCards(cards)
	for _, c := range cards[:min(len(cards), maxListed)] {
		it := c.Item
		facts := []string{it.Step}
		if others := pages[it.Change] - 1; others > 0 {
			facts = append(facts, "the same change is on "+plural.Count(others, "other page"))
		}
		if it.Escalated {
			facts = append(facts, "overdue, and escalated")
		} else if it.Due != nil {
			facts = append(facts, "due "+it.Due.In(n.setup.Settings().Zone(it.Region)).Format("Mon 2 Jan 15:04 MST"))
		}
		if len(it.Checks) > 0 {
			facts = append(facts, plural.Count(len(it.Checks), "check")+" to look at")
		}
		if it.Note != "" {
			facts = append(facts, it.Note)
		}
		fmt.Fprintf(text, "- %s\n  %s\n  %s\n", termsafe.Line(it.Title), termsafe.Line(it.Page), termsafe.Line(strings.Join(facts, "; ")))
	}
	endList(text, len(cards))
	return []string{headline}
}

func listNotices(text *strings.Builder, notices []line) (subject []string) {
	for len(notices) > 0 {
		kind := notices[0].Kind
		these := slices.DeleteFunc(slices.Clone(notices), func(l line) bool { return l.Kind != kind })
		notices = slices.DeleteFunc(notices, func(l line) bool { return l.Kind == kind })
		headline := noticeHeadline(kind, these)
		subject = append(subject, headline)
		listed := map[uint64]bool{}
		these = slices.DeleteFunc(these, func(l line) bool {
			again := listed[l.Shared]
			listed[l.Shared] = l.Shared != 0
			return again
		})
		fmt.Fprintf(text, "%s:\n\n", headline)
		for _, l := range these[:min(len(these), maxListed)] {
			fmt.Fprintf(text, "- %s\n", strings.ReplaceAll(termsafe.Text(l.Text), "\n", "\n    ")) // no further line can pass for one of ours
			if l.Page != "" && !strings.Contains(l.Text, l.Page[1:]) {
				fmt.Fprintf(text, "  %s\n", termsafe.Line(l.Page))
			}
		}
		endList(text, len(these))
	}
	return subject
}

func endList(text *strings.Builder, listed int) {
	if listed > maxListed {
		fmt.Fprintf(text, "- and %d more\n", listed-maxListed)
	}
	text.WriteString("\n")
}

func noticeHeadline(kind desk.NoticeKind, notices []line) string {
	n := len(notices)
	switch kind {
	case desk.NoticeRejected:
		sets := lists.Count(notices, func(l line) bool { return ledger.IsSetPath(l.Page) })
		return countPages(n, sets) + plural.Word(n, " was", " were") + " rejected"
	case desk.NoticeConflict:
		return plural.Count(n, "conflict") + " with your wording"
	case desk.NoticeComment:
		return plural.Count(n, "comment")
	case desk.NoticeFailed:
		return plural.Count(n, "failure")
	case desk.NoticeLive:
		return plural.Phrase(n, "campaign is", "campaigns are") + " live everywhere"
	case desk.NoticeReminder:
		return plural.Count(n, "reminder")
	case desk.NoticeHeld:
		return "changes wait for an admin"
	}
	return plural.Count(n, "message")
}
