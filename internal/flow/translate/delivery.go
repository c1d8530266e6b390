package translate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/language"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// delivered has each wording that an agency has returned, by answer key, wording and page.
// So an old file that is saved again never replaces what has corrected it.
const delivered store.Bucket = "translate.delivered"

func (p pair) deliveryKey(source, wording string, page ledger.PageID) store.Key {
	return withWording(p.answerKey(source), wording).ID(uint64(page))
}

// A delivery takes in one returned document.
type delivery struct {
	*Service
	tx     *store.Tx
	agency site.Translator
	name   string

	isMostlyDone bool
	// revised has the new wording of each source that was delivered before, by answer key. Other pages may have the old.
	revised map[string]string
	skipped map[string][]string // why, by page
}

func (d *delivery) skip(page, format string, args ...any) {
	d.skipped[page] = append(d.skipped[page], fmt.Sprintf(format, args...))
}

func (d *delivery) skipUnit(page ledger.Page, u xliff.Unit, why string) {
	d.skip(page.Path, "skipped unit %s of %s %s %q", u.ID, page.Path, why, ansi.Truncate(u.Source, 60, "…"))
}

func (d *delivery) take(files []xliff.File) error {
	d.revised, d.skipped = map[string]string{}, map[string][]string{}
	units, done := 0, 0
	for _, f := range files {
		units, done = units+len(f.Units), done+lists.Count(f.Units, func(u xliff.Unit) bool { return u.Target != "" })
	}
	d.isMostlyDone = 2*done >= units
	for _, f := range files {
		for _, part := range d.splitByPage(f) {
			if err := d.takePage(part); err != nil {
				return err
			}
		}
	}
	hasUnchanged := func(f xliff.File) bool {
		return slices.ContainsFunc(f.Units, func(u xliff.Unit) bool { return u.Unchanged })
	}
	if done == 0 && len(d.skipped) == 0 && !slices.ContainsFunc(files, hasUnchanged) {
		d.skip("", "it has no translated unit")
	}
	return d.correctOtherPages()
}

// isFitFor reports whether text in the language that a file names can serve ours. One that names no country fits any.
func isFitFor(theirs, ours string) bool {
	a, aStated := language.Make(theirs).Region()
	b, bStated := language.Make(ours).Region()
	otherCountry := aStated == language.Exact && bStated == language.Exact && !a.Contains(b) && !b.Contains(a)
	return theirs == "" || site.ReadAlike(theirs, ours) && !otherCountry
}

// splitByPage returns a file whose name is a page's as it is. A tool such as Trados puts a name of its
// own there, and a page may have moved, so the units of any other go to the pages that they were ordered for.
func (d *delivery) splitByPage(f xliff.File) (parts []xliff.File) {
	if _, found := ledger.PageAt(d.tx, "/"+strings.TrimPrefix(f.Original, "/")); found {
		return []xliff.File{f}
	}
	pairs := d.pairsFitFor(f.Target)
	for _, u := range f.Units {
		var p ledger.Page
		for _, candidate := range pairs {
			u.Match(func(source string) (string, bool) {
				o, ok := orders.Get(d.tx, candidate.orderKey(source))
				if ok && p.ID == 0 {
					p, _ = ledger.GetPage(d.tx, o.Page)
				}
				return o.Source, ok
			})
		}
		if p.ID == 0 && u.Target == "" {
			continue
		}
		original := cmp.Or(p.Path, f.Original)
		i := slices.IndexFunc(parts, func(part xliff.File) bool { return part.Original == original })
		if i < 0 {
			i, parts = len(parts), append(parts, xliff.File{Original: original, Target: f.Target, Notes: f.Notes})
		}
		parts[i].Units = append(parts[i].Units, u)
	}
	return parts
}

// pairsFitFor returns the agency's pairs that a language can only mean, which are none if that is in doubt.
func (d *delivery) pairsFitFor(theirs string) (pairs []pair) {
	best := unfit
	for _, r := range d.Setup.Settings().Regions {
		fit := fitness(theirs, r.Language)
		if r.Translator != d.agency.Name || fit < best || fit == unfit || !isFitFor(theirs, r.Language) {
			continue
		}
		if fit > best {
			best, pairs = fit, nil
		}
		pairs = append(pairs, d.pairOf(r.Name, merge.Copy{}))
	}
	if slices.ContainsFunc(pairs, func(p pair) bool { return !site.SameLanguage(p.target, pairs[0].target) }) {
		return nil
	}
	return pairs
}

// takePage stores the units that a page waits for, and corrects the page with those that have changed.
func (d *delivery) takePage(f xliff.File) error {
	p, _ := ledger.PageAt(d.tx, "/"+strings.TrimPrefix(f.Original, "/"))
	region, _ := d.Setup.Settings().Region(p.Region)
	switch {
	case p.IsMaster() || region.Translator != d.agency.Name:
		d.skip(p.Path, "skipped %q, which is not a page that %s translates", f.Original, d.agency.Name)
		return nil
	case !isFitFor(f.Target, region.Language):
		d.skip(p.Path, "skipped %s, which came back in %s and not %s", p.Path, f.Target, region.Language)
		return nil
	}
	j, err := d.loadJob(d.tx, p.ID)
	if err != nil {
		return err
	}
	j.pair = d.pairOf(p.Region, j.copy)
	units := d.matchUnits(j, f.Units)
	isNew := func(u xliff.Unit) bool { return d.isNew(j, u) }
	hasNews, notes := slices.ContainsFunc(units, isNew), j.newNotes(d.tx, "", f.Notes)
	var others, late []xliff.Unit
	isAwaited := slices.ContainsFunc(d.Engine.Live(d.tx, p.ID.Key()), Awaited)
	for _, u := range units {
		own := j.newNotes(d.tx, u.Source, u.Notes)
		notes = append(notes, own...)
		r, _ := rejections.Get(d.tx, j.rejectionKey(u.Source, u.Target))
		isMissing := slices.Contains(j.missing, u.Source)
		switch {
		case u.Target == "" && u.Unchanged && isMissing:
			d.skipUnit(p, u, "until it is translated or marked as translated, since it came back unchanged:")
		case u.Target == "":
		case isMissing && len(r.Reasons) > 0 && len(own) == 0 && (r.Pointed || !hasNews):
			d.skipUnit(p, u, "until it is reworded or has a note, since it repeats the rejected wording of")
		case isMissing && !isAwaited:
			late = append(late, u)
		case isMissing || j.answers[u.Source].Wording == merge.Agency && isNew(u):
			d.store(j, u)
		default:
			others = append(others, u)
		}
	}
	holdNotes(d.tx, p.ID, notes)
	if err := d.fillGaps(j, late); err != nil {
		return err
	}
	if err := d.takeCorrections(j, others); err != nil {
		return err
	}
	if j, err = d.loadJob(d.tx, p.ID); err != nil {
		return err
	}
	if len(j.missing) == 0 && slices.ContainsFunc(d.Engine.Live(d.tx, p.ID.Key()), Awaited) {
		return nil // the notes follow the wording that is about to be written
	}
	return d.postNotes(d.tx, p.ID)
}

// matchUnits gives units the sources that were sent, since tools renumber units and codes.
func (d *delivery) matchUnits(j job, units []xliff.Unit) []xliff.Unit {
	var places map[string]merge.Place
	if j.copy.Master != nil {
		places = merge.Places(j.copy)
	}
	byKey := map[string]string{}
	for _, source := range slices.Concat(slices.Sorted(maps.Keys(places)), j.missing) {
		byKey[xliff.Key(source)] = source
	}
	return lists.Map(units, func(u xliff.Unit) xliff.Unit {
		u, _ = u.Match(func(source string) (string, bool) {
			if _, isExact := places[source]; isExact {
				return source, true
			}
			o, _ := orders.Get(d.tx, j.orderKey(source))
			sent := cmp.Or(byKey[xliff.Key(source)], o.Source)
			return sent, sent != ""
		})
		if u.Unchanged && d.mayStay(u.Source) {
			u.Target = u.Source
		}
		return u
	})
}

// mayStay reports whether a source that comes back unchanged is meant to: it has no words but the
// glossary's names, or it is as short as a name and the rest of its document is translated.
func (d *delivery) mayStay(source string) bool {
	const longestName = 3
	words := sentence.Plain(source)
	for _, name := range d.Setup.Settings().Glossary.Keep {
		words = strings.ReplaceAll(words, name, "")
	}
	isSentence := strings.ContainsAny(words[max(len(words)-1, 0):], ".!?")
	return !strings.ContainsFunc(words, unicode.IsLetter) || d.isMostlyDone && sentence.Words(words) <= longestName && !isSentence
}

// isNew reports whether a unit has a wording that the agency has not given for the page before.
func (d *delivery) isNew(j job, u xliff.Unit) bool {
	return u.Target != "" && delivered.Get(d.tx, j.deliveryKey(u.Source, u.Target, j.page.ID)) == nil &&
		string(answers.Get(d.tx, j.answerKey(u.Source).ID(uint64(j.page.ID)))) != u.Target && !isRejected(d.tx, u.Target, j.memoryKey(u.Source))
}

// store keeps a unit as the agency's answer, for its page and for any other.
func (d *delivery) store(j job, u xliff.Unit) {
	key := j.answerKey(u.Source)
	if d.isNew(j, u) {
		for range delivered.Scan(d.tx, key) {
			d.revised[string(key)] = u.Target
			break
		}
	}
	ordered.Delete(d.tx, key)
	answers.Put(d.tx, key, []byte(u.Target))
	answers.Put(d.tx, key.ID(uint64(j.page.ID)), []byte(u.Target))
	delivered.Put(d.tx, j.deliveryKey(u.Source, u.Target, j.page.ID), nil)
}
