package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/disk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/when"
)

// Planned returns when a revision is to be live: at its own dates or, unless it
// has been given one since, at the times to which its campaign has been moved.
func (pub *Publisher) Planned(tx *store.Tx, p ledger.Page, rev ledger.Revision) (t Timing, err error) {
	var publishAt, unpublishAt string
	if rev.Dated {
		parsed, err := pub.copies.Page(tx, rev)
		if err == nil {
			t.From, t.Until, err = pub.copies.Dates(p.Region, parsed)
		}
		if err != nil {
			return t, err
		}
		publishAt, unpublishAt = parsed.PublishAt(), parsed.UnpublishAt()
	}
	id := CampaignOf(tx, p)
	if id == "" {
		return t, nil
	}
	state, zone := ledger.GetCampaign(tx, id), pub.setup.Settings().Zone(p.Region)
	for _, date := range []struct {
		move    *ledger.Move
		written string
		into    *time.Time
	}{{state.GoesLive, publishAt, &t.From}, {state.ComesDown, unpublishAt, &t.Until}} {
		if m := date.move; m != nil && (date.written == "" || slices.Contains(m.Replaces, date.written)) {
			if *date.into, err = when.Relative(m.To, m.Said.In(zone)); err != nil {
				return t, err
			}
		}
	}
	if !t.Until.IsZero() && !t.Until.After(t.From) {
		return t, fmt.Errorf(`it would come down before it goes live; change its dates, or move those of %s with "signoff scheduled move --campaign"`, id)
	}
	return t, nil
}

// DatesNow stands for the dates that a page and its master have now. It is only compared with [Publisher.DatesOf].
func (pub *Publisher) DatesNow(tx *store.Tx, p ledger.Page) string {
	head := ledger.GetRevision(tx, p.Head)
	master := head.Master
	if !p.IsMaster() && master != 0 {
		master = cmp.Or(ledger.GetMaster(tx, p.Family).Head, master)
	}
	return pub.sumDates(tx, p, head, master)
}

// DatesOf stands for the dates with which a release was approved.
func (pub *Publisher) DatesOf(tx *store.Tx, p ledger.Page, r ledger.Release) string {
	if r.Dates != "" {
		return r.Dates
	}
	rev := ledger.GetRevision(tx, r.Revision)
	return pub.sumDates(tx, p, rev, rev.Master)
}

// noZone is a zone that no date names, so that naming any zone counts as a change.
var noZone = time.FixedZone("", 1)

// sumDates is equal for the same times, however they are spelled.
func (pub *Publisher) sumDates(tx *store.Tx, p ledger.Page, own ledger.Revision, master ledger.RevisionID) string {
	revisions := []ledger.Revision{own, {}}
	if !p.Detached {
		revisions[1] = ledger.GetRevision(tx, master)
	}
	var dates []string
	for _, rev := range revisions {
		written := []string{"", ""}
		if rev.Dated {
			if parsed, err := pub.copies.Page(tx, rev); err == nil {
				written = []string{parsed.PublishAt(), parsed.UnpublishAt()}
			}
		}
		for _, date := range written {
			if at, err := when.Parse(date, noZone); err == nil {
				date = at.UTC().Format(time.RFC3339)
			}
			dates = append(dates, date)
		}
	}
	return string(disk.Sum([]byte(strings.Join(dates, "\n"))))[:12]
}
