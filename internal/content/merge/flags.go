package merge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// The checks that follow from a copy's lineage.
const (
	CheckUntranslated = "untranslated"
	CheckMarkup       = "markup"
	CheckConflict     = "conflict"
	CheckOutdated     = "outdated"
	CheckReplaced     = "replaced"
)

// A Flag is something that a reviewer must look at.
type Flag struct {
	Check   string
	Segment int // or WholePage
	Message string
}

// Flags returns the copy's flags: the page's own, then each segment's.
func Flags(c Copy) []Flag {
	c = Restore(c.Master, c.Page, c.Lineage)
	var flags []Flag
	if c.Lineage.Outdated {
		flags = append(flags, Flag{CheckOutdated, WholePage, outdatedPage(c)})
	}
	for _, n := range c.Lineage.Notes {
		flags = append(flags, n.flag())
	}
	for i, o := range c.Lineage.Segments {
		add := func(check, message string) { flags = append(flags, Flag{check, i, message}) }
		switch {
		case o.Conflict != nil && o.Conflict.Crossed:
			add(CheckConflict, describeCrossed(o))
		case o.Conflict != nil:
			add(CheckConflict, fmt.Sprintf("%s edited this text, and the master has since %s", cmp.Or(o.By, "somebody"), c.sourceChange(o)))
		case o.Outdated != nil:
			add(CheckOutdated, "this text was written for an older master, which has since "+c.sourceChange(o))
		case o.OtherForm != nil:
			add(CheckOutdated, fmt.Sprintf("the master has %s in this message; check that this form still fits", o.OtherForm))
		case o.Claimed:
			add(CheckOutdated, fmt.Sprintf("the master has added %s, which this text seems to say already; check that it does", words(c.Master, o.From)))
		}
		switch {
		case o.Damage != "" && o.Conflict == nil:
			add(CheckMarkup, "the translation came back damaged and was not used: "+o.Damage)
		case o.Damage != "":
			add(CheckMarkup, "the proposal came back damaged and cannot be used: "+o.Damage)
		case c.isFuzzy(i):
			add(CheckUntranslated, "this translation is marked fuzzy, so the site shows the master's words; keep it or edit it to clear the mark")
		case o.Wording == Pending:
			add(CheckUntranslated, "this text has not been translated: "+words(c.Page, i))
		case o.has(Pending):
			add(CheckUntranslated, "a part of this text has not been translated: "+c.pendingWords(i))
		}
	}
	return flags
}

// words quotes a segment without its markup, unless that is all it has.
func words(p *page.Page, segment int) string {
	return quoted(cmp.Or(oneLine(p.Segments[segment].Text.Plain()), p.Raw(segment)))
}

func (c Copy) sourceChange(o Origin) string {
	change := Change{Was: o.olderSource().text(c.Master).Plain()}
	if o.From != Local {
		change.Now = c.Master.Segments[o.From].Text.Plain()
	}
	needsMarkup := o.From != Local && (change.Now == "" || c.Master.HasChoice(o.From))
	if oneLine(change.Was) == oneLine(change.Now) || change.Was == "" || needsMarkup { // the words alone do not show it
		change.Was = o.olderSource().Raw
		if o.From != Local {
			change.Now = c.Master.Raw(o.From)
		}
	}
	return change.String()
}

// Behind returns a stale copy beside a newer master, with what has changed since as flags. It is for display only.
func Behind(c Copy, master *page.Page) Copy {
	c = switchMaster(c.editable(), master)
	c.Lineage.Stale = true
	return c
}

func outdatedPage(c Copy) string {
	if c.Lineage.Since == "" {
		return "this page may be behind its master, and cannot be updated automatically; compare the two"
	}
	const most = 3
	changes := masterChanges(c)
	described := lists.Map(changes[:min(most, len(changes))], Change.String)
	if len(changes) > most {
		described = append(described, fmt.Sprintf("and %d more", len(changes)-most))
	}
	if c.Lineage.Stale {
		return "since this page was translated, the master has " + strings.Join(described, "; ") + `; "signoff rollout --stale" brings it up to date`
	}
	return "this page could not be updated automatically; the master has " + strings.Join(described, "; ")
}

func (n Note) flag() Flag {
	change := "the master has " + Change{n.Was, n.Now}.String()
	switch {
	case n.Cause == Crossed:
		return Flag{CheckConflict, WholePage, describeCrossedNote(n)}
	case n.Cause == Undone:
		return Flag{CheckOutdated, WholePage, change + ", but an older version of this page was saved over that"}
	case n.Cause == BothMoved:
		return Flag{CheckConflict, WholePage, fmt.Sprintf("the master has moved %s, and this page has it somewhere else", quoted(n.Now))}
	case n.Own == "":
		return Flag{CheckConflict, WholePage, change + ", which this page leaves out or says elsewhere"}
	}
	return Flag{CheckConflict, WholePage, change + ", and this page keeps its own " + quoted(n.Own)}
}

// A Change is a line, paragraph or block of the master, as it was and is. Was is
// empty for an addition and Now for a removal. They are equal for a move.
type Change struct{ Was, Now string }

// String describes the change, to follow "the master has". Of long texts it quotes
// the part that differs.
func (c Change) String() string {
	switch {
	case c.Was == "":
		return "added " + quoted(c.Now)
	case c.Now == "":
		return "removed " + quoted(c.Was)
	case c.Was == c.Now:
		return "moved " + quoted(c.Now)
	}
	was, now := []rune(oneLine(c.Was)), []rune(oneLine(c.Now))
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	if from := same - quoteLength/4; from > 0 && max(len(was), len(now)) > quoteLength {
		was, now = append([]rune("…"), was[from:]...), append([]rune("…"), now[from:]...)
	}
	return fmt.Sprintf("changed %s to %s", quoted(string(was)), quoted(string(now)))
}

const quoteLength = 100

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func quoted(s string) string {
	if short := []rune(oneLine(s)); len(short) > quoteLength {
		return `"` + string(short[:quoteLength]) + `…"`
	}
	return `"` + oneLine(s) + `"`
}

// masterChanges returns what an outdated page has missed, in the master's order.
// Rewrapping and line ends are no change.
func masterChanges(c Copy) []Change {
	if !c.Lineage.Outdated || c.Master == nil {
		return nil
	}
	since, err := reparse(c.Master.Name, []byte(c.Lineage.Since), c.Master)
	if err != nil {
		return []Change{{c.Lineage.Since, string(c.Master.Source)}}
	}
	return changes(since, c.Master)
}

func changes(old, master *page.Page) []Change {
	a, b := cutIntoPieces(old), cutIntoPieces(master)
	pieces := pairPieces(a, b, compare(a, b).to)
	unmoved := pieces.unmoved()
	var all []Change
	removedAfter := func(i int) {
		for i++; i < len(a.pieces) && pieces.to[i] == none; i++ {
			all = append(all, Change{Was: a.pieces[i].displayText()})
		}
	}
	removedAfter(none)
	for j, i := range pieces.from {
		now := b.pieces[j].displayText()
		switch {
		case i == none:
			all = append(all, Change{Now: now})
			continue
		case a.signature(i) != b.signature(j):
			all = append(all, Change{a.pieces[i].displayText(), now})
		case !unmoved[i]:
			all = append(all, Change{now, now})
		}
		removedAfter(i)
	}
	return all
}

func (l *layout) signature(piece int) string {
	signature := l.pieces[piece].shape()
	for _, s := range l.segments(piece) {
		signature += "\x01" + spelling(s.Text)
	}
	return signature
}
