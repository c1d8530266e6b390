package publish

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/dates"
)

// A date is zero where a page has none.
type date struct {
	written string
	at      time.Time
}

// moved returns the date's time after its campaign's move, which may be nil.
func (d date) moved(m *ledger.Move, settings *site.Settings, region string) (time.Time, error) {
	if m == nil || d.written != "" && !slices.Contains(m.Replaces, d.written) {
		return d.at, nil
	}
	return dates.RelativeIn(m.To, m.Said.In(settings.Zone("")), settings.Zone(region))
}

type pageDates struct {
	from, until date
	built       generator.Timing // its From is zero if that had passed when the revision was made
	builtDated  bool             // the generator has a date for the page, passed or not
}

// withMasterDates gives a copy those of its master's dates that it lacks. One whose own dates may be stale never goes
// live before its master: no rollout changes an unaligned copy's, and an adopted or outdated copy may be of an earlier master.
func (d pageDates) withMasterDates(master pageDates, mayBeStale bool) pageDates {
	if d.from.written == "" || mayBeStale && d.from.at.Before(master.from.at) {
		d.from = master.from
	}
	if d.until.written == "" || !d.until.at.After(d.from.at) {
		d.until = master.until
	}
	if !d.builtDated || mayBeStale {
		d.built.From, _ = master.built.Narrow(d.built.From, time.Time{})
		d.built.Guessed = master.built.Guessed
	}
	if d.built.Until.IsZero() {
		d.built.Until = master.built.Until
	}
	return d
}

func (pub *Publisher) readDates(tx *store.Tx, region string, rev ledger.Revision) (d pageDates, err error) {
	if !rev.Dated {
		return d, nil
	}
	parsed, err := pub.copies.Page(tx, rev)
	if err != nil {
		return d, err
	}
	d.from.written, d.until.written = parsed.PublishAt(), parsed.UnpublishAt()
	d.from.at, d.until.at, err = pub.copies.OwnDates(region, parsed)
	timing := parsed.Timing()
	d.built, d.builtDated = timing.Since(rev.Time), !timing.From.IsZero()
	return d, err
}

// whileBuilt keeps an adopted page back while the generator would: it was on nobody's site.
func (pub *Publisher) whileBuilt(tx *store.Tx, p ledger.Page, rev ledger.Revision, when Timing) Timing {
	d, _ := pub.readDates(tx, p.Region, rev) // a revision is made only of a page whose dates can be read
	when.From, when.Until = d.built.Narrow(when.From, when.Until)
	when.Ordered = when.Ordered && !when.From.After(tx.Now())
	return when
}

// Planned returns when a revision is to be live: at its own dates, or else its
// master's. A move of its campaign replaces any date that was not written after that move.
func (pub *Publisher) Planned(tx *store.Tx, p ledger.Page, rev ledger.Revision) (t Timing, err error) {
	own, err := pub.readDates(tx, p.Region, rev)
	if err != nil {
		return t, err
	}
	if !p.Detached {
		root, unaligned := rev.Root(tx)
		master, err := pub.readDates(tx, p.Region, root)
		if err != nil {
			return t, err
		}
		isEarlier := own.from.written != "" && own.from.at.Before(master.from.at)
		own = own.withMasterDates(master, unaligned || rev.Cause == ledger.Adopted || isEarlier && pub.isOutdated(tx, rev))
	}
	state, settings := ledger.GetCampaign(tx, CampaignOf(tx, p)), pub.setup.Settings()
	if t.From, err = own.from.moved(state.GoesLive, settings, p.Region); err != nil {
		return t, err
	}
	if t.Until, err = own.until.moved(state.ComesDown, settings, p.Region); err != nil {
		return t, err
	}
	if !t.Until.IsZero() && !t.Until.After(t.From) {
		return t, errors.New(`it would come down before it goes live; change its dates, or move its campaign's with "signoff scheduled move --campaign"`)
	}
	// No move makes a generator build a page. An unknown one may not need to be made to.
	if own.built.Guessed && state.GoesLive != nil {
		own.built.From = time.Time{}
	}
	if own.built.Guessed && state.ComesDown != nil {
		own.built.Until = time.Time{}
	}
	t.From, t.Until = own.built.Narrow(t.From, t.Until)
	return t, nil
}

// isOutdated reports whether a copy, or one that it follows, has lost a change of its master's, as when an older version was saved over it.
func (pub *Publisher) isOutdated(tx *store.Tx, rev ledger.Revision) bool {
	isLoss := func(f merge.Flag) bool { return f.Check == merge.CheckOutdated && f.Segment == merge.WholePage }
	for ; rev.Master != 0; rev = ledger.GetRevision(tx, rev.Master) {
		if c, err := pub.copies.Load(tx, rev); err != nil || slices.ContainsFunc(merge.Flags(c), isLoss) {
			return true
		}
	}
	return false
}

// DatesNow returns a hash of the dates that a page and its master have now, to compare with [Publisher.DatesOf].
func (pub *Publisher) DatesNow(tx *store.Tx, p ledger.Page) string {
	head := ledger.GetRevision(tx, p.Head)
	root, _ := head.Root(tx)
	master, isTied := root.ID, root.Master == 0 // a parent that is detached has dates of its own
	if now := ledger.GetMaster(tx, p.Family); !p.IsMaster() && isTied && (master != 0 || !now.Gone) {
		master = cmp.Or(now.Head, master)
	}
	return pub.hashDates(tx, p, head, master)
}

// DatesOf returns a hash of the dates with which a release was approved.
func (pub *Publisher) DatesOf(tx *store.Tx, p ledger.Page, r ledger.Release) string {
	if r.Dates != "" {
		return r.Dates
	}
	rev := ledger.GetRevision(tx, r.Revision)
	root, _ := rev.Root(tx)
	return pub.hashDates(tx, p, rev, root.ID)
}

// noZone is a zone that no date names, so that naming any zone counts as a change.
var noZone = time.FixedZone("", 1)

// hashDates is equal for the same times, however they are spelled.
func (pub *Publisher) hashDates(tx *store.Tx, p ledger.Page, own ledger.Revision, master ledger.RevisionID) string {
	revisions := []ledger.Revision{own, {}}
	if !p.Detached {
		revisions[1] = ledger.GetRevision(tx, master)
	}
	var times []string
	for _, rev := range revisions {
		d, _ := pub.readDates(tx, p.Region, rev) // a revision is made only of a page whose dates can be read
		for _, written := range []string{d.from.written, d.until.written} {
			var at time.Time
			if written != "" {
				at, _ = dates.Parse(written, noZone)
			}
			times = append(times, at.UTC().Format(time.RFC3339))
		}
		if d.from.written == "" && !d.built.From.IsZero() {
			times = append(times, "from "+d.built.From.UTC().Format(time.RFC3339))
		}
		if d.until.written == "" && !d.built.Until.IsZero() {
			times = append(times, "until "+d.built.Until.UTC().Format(time.RFC3339))
		}
	}
	return string(disk.Sum([]byte(strings.Join(times, "\n"))))[:12]
}
