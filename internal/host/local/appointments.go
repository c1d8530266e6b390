package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/dates"
)

// Scheduled implements [desk.Releases].
func (d *Desk) Scheduled(context.Context) ([]desk.Appointment, error) {
	return read(d, func(tx *store.Tx) ([]desk.Appointment, error) {
		all := []desk.Appointment{}
		for p := range ledger.Appointed(tx) {
			if d.canRead(tx, p) {
				all = append(all, d.view(tx).Appointments(p)...)
			}
		}
		at := func(a desk.Appointment) time.Time {
			if a.At == nil {
				return tx.Now().AddDate(1000, 0, 0)
			}
			return *a.At
		}
		slices.SortStableFunc(all, func(a, b desk.Appointment) int { return at(a).Compare(at(b)) })
		return all, nil
	})
}

// Reschedule implements [desk.Releases].
func (d *Desk) Reschedule(ctx context.Context, r desk.Rescheduling) ([]desk.Page, error) {
	if err := d.mustBeAdmin("change an appointment"); err != nil {
		return nil, err
	}
	if r.Campaign == "" {
		return d.changePages(ctx, r.Pages, func() ([]ledger.PageID, error) {
			return d.changeAllOrNone(ctx, r.Pages, func(tx *store.Tx, p ledger.Page) error { return d.reschedulePage(tx, p, r) })
		})
	}
	paths, err := read(d, func(tx *store.Tx) (paths []string, _ error) {
		for _, p := range campaignPages(tx, r.Campaign) {
			paths = append(paths, p.Path)
		}
		if paths == nil {
			return nil, unknownCampaign(tx, r.Campaign)
		}
		return paths, nil
	})
	if err != nil {
		return nil, err
	}
	return d.changePages(ctx, paths, func() ([]ledger.PageID, error) {
		return writeOnce(ctx, d, func(tx *store.Tx) ([]ledger.PageID, error) { return d.rescheduleCampaign(tx, r) })
	})
}

// campaignPages returns a campaign's masters and copies, by path.
func campaignPages(tx *store.Tx, id string) []ledger.Page {
	pages, families := map[ledger.PageID]ledger.Page{}, map[string]bool{"": true}
	for named := range ledger.InCampaign(tx, id) {
		if !families[named.Family] {
			families[named.Family] = true
			for _, p := range ledger.GetFamily(tx, named.Family) {
				if p.Head != 0 && publish.CampaignOf(tx, p) == id {
					pages[p.ID] = p
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(pages), func(a, b ledger.Page) int { return strings.Compare(a.Path, b.Path) })
}

// rescheduleCampaign changes the appointments that a campaign's pages have, which
// it returns, and those that they will get as they are approved.
func (d *Desk) rescheduleCampaign(tx *store.Tx, r desk.Rescheduling) (changed []ledger.PageID, err error) {
	pages, state := campaignPages(tx, r.Campaign), ledger.GetCampaign(tx, r.Campaign)
	move := &state.GoesLive
	if r.Action == desk.Unpublish {
		move = &state.ComesDown
	}
	for _, p := range pages {
		if err := d.reschedulePage(tx, p, r); err == nil {
			changed = append(changed, p.ID)
		} else if !errors.Is(err, publish.ErrNoAppointment) {
			return nil, err
		}
	}
	switch {
	case r.To == "" && *move == nil && changed == nil:
		return nil, fmt.Errorf(`no page of %s is scheduled to %s; "signoff scheduled" lists what is`, r.Campaign, r.Action)
	case r.To == "":
		*move = nil
		ledger.PutCampaign(tx, r.Campaign, state)
		ledger.Log(tx, ledger.Entry{Event: ledger.Cancelled, Actor: d.Person, Account: d.Account, Comment: r.Campaign + ": " + string(r.Action)})
		return changed, nil
	}
	to, err := dates.Relative(r.To, tx.Now().In(d.settings().Zone("")))
	if err != nil {
		return nil, err
	}
	*move, err = d.newMove(tx, pages, r)
	if err != nil {
		return nil, err
	}
	ledger.PutCampaign(tx, r.Campaign, state)
	ledger.Log(tx, ledger.Entry{Event: ledger.Scheduled, Actor: d.Person, Account: d.Account, Comment: fmt.Sprintf("%s: to %s at %s", r.Campaign, r.Action, to.Format(time.RFC3339))})
	return changed, d.checkDates(tx, pages)
}

func (d *Desk) newMove(tx *store.Tx, pages []ledger.Page, r desk.Rescheduling) (*ledger.Move, error) {
	move := &ledger.Move{To: r.To, Said: tx.Now()}
	for _, p := range pages {
		parsed, err := d.Copies.Page(tx, ledger.GetRevision(tx, p.Head))
		if err != nil {
			return nil, err
		}
		written := parsed.PublishAt()
		if r.Action == desk.Unpublish {
			written = parsed.UnpublishAt()
		}
		if written != "" && !slices.Contains(move.Replaces, written) {
			move.Replaces = append(move.Replaces, written)
		}
	}
	return move, nil
}

// checkDates refuses campaign times with which a page that is yet to be approved could not go live.
func (d *Desk) checkDates(tx *store.Tx, pages []ledger.Page) error {
	for _, p := range pages {
		head := ledger.GetRevision(tx, p.Head)
		if p.Gone || p.Retired != "" || head.Draft || ledger.GetLive(tx, p.ID).Released(head.CountsAs()) {
			continue
		}
		if _, err := d.Publisher.Planned(tx, p, head); err != nil {
			return fmt.Errorf("%s: %w", p.Path, err)
		}
	}
	return nil
}

func (d *Desk) reschedulePage(tx *store.Tx, p ledger.Page, r desk.Rescheduling) (err error) {
	move := publish.Move{Action: r.Action, By: d.Caller}
	if r.To != "" {
		zone := d.settings().Zone(p.Region)
		now := tx.Now().In(zone)
		if r.Campaign != "" { // its regions must agree on the day
			now = now.In(d.settings().Zone(""))
		}
		move.To, err = dates.RelativeIn(r.To, now, zone)
	}
	if err == nil {
		err = d.Publisher.Reschedule(tx, p, move)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.Path, err)
	}
	return nil
}
