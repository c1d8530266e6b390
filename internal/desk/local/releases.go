package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/publish"
	"github.com/signoff/signoff/internal/when"
)

// Scheduled implements [desk.Releases].
func (d *Desk) Scheduled(context.Context) ([]desk.Appointment, error) {
	return read(d, func(tx *store.Tx) ([]desk.Appointment, error) {
		all := []desk.Appointment{}
		for p := range ledger.Appointed(tx) {
			if d.sees(tx, p) {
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
	if r.Campaign != "" {
		all, err := d.Scheduled(ctx)
		if err != nil {
			return nil, err
		}
		for _, a := range all {
			if a.Campaign == r.Campaign && a.Action == r.Action && !slices.Contains(r.Pages, a.Page) {
				r.Pages = append(r.Pages, a.Page)
			}
		}
		if len(r.Pages) == 0 {
			return nil, fmt.Errorf(`no page of %s is scheduled to %s; "signoff scheduled" lists what is`, r.Campaign, r.Action)
		}
	}
	return d.changePages(ctx, r.Pages, func() ([]ledger.PageID, error) {
		return d.eachPage(ctx, r.Pages, func(tx *store.Tx, p ledger.Page) error {
			if err := d.reschedule(tx, &p, r); err != nil {
				return fmt.Errorf("%s: %w", p.Path, err)
			}
			d.Publisher.Keep(tx, &p)
			d.Publisher.Appoint(tx, &p)
			ledger.PutPage(tx, &p)
			return nil
		})
	})
}

// appointed returns the releases of a page whose time for an action can be changed.
// A page that is up can be given a time to come down, though it has none.
func appointed(p *ledger.Page, r desk.Rescheduling) []*ledger.Release {
	releases := []*ledger.Release{p.Next}
	if r.Action == desk.Unpublish {
		releases = append(releases, p.Current)
	}
	releases = slices.DeleteFunc(releases, func(r *ledger.Release) bool { return r == nil || r.Revision == 0 })
	ending := slices.DeleteFunc(slices.Clone(releases), func(r *ledger.Release) bool { return r.Until.IsZero() })
	if r.Action == desk.Unpublish && (r.To == "" || len(ending) > 0) {
		return ending
	}
	return releases
}

func (d *Desk) reschedule(tx *store.Tx, p *ledger.Page, r desk.Rescheduling) (err error) {
	releases := appointed(p, r)
	if len(releases) == 0 {
		return errors.New(`it has no such appointment; "signoff scheduled" lists them`)
	}
	var to time.Time
	entry := ledger.GetRevision(tx, releases[0].Revision).About(ledger.Cancelled)
	entry.Actor, entry.Account, entry.Comment = d.Person, d.Account, string(r.Action)
	if r.To != "" {
		if to, err = when.Relative(r.To, tx.Now().In(d.settings().Zone(p.Region))); err != nil {
			return err
		}
		entry.Event, entry.Comment = ledger.Scheduled, fmt.Sprintf("to %s at %s", r.Action, to.Format(time.RFC3339))
	}
	for _, release := range releases {
		switch {
		case r.Action == desk.Unpublish:
			release.Until = to
		case r.To == "":
			p.Next = nil
		default:
			release.NotBefore = to
		}
	}
	if next := p.Next; next != nil && !next.Until.IsZero() && !next.Until.After(next.NotBefore) {
		return errors.New("it would come down before it goes live; move the other appointment first")
	}
	ledger.Log(tx, entry)
	return nil
}

// Launch implements [desk.Releases].
func (d *Desk) Launch(ctx context.Context, id string) (desk.Campaign, error) {
	if err := d.mustBeAdmin("release a campaign"); err != nil {
		return desk.Campaign{}, err
	}
	held, err := read(d, func(tx *store.Tx) (paths []string, _ error) {
		for p := range ledger.Held(tx, id) {
			paths = append(paths, p.Path)
		}
		return paths, nil
	})
	if err != nil {
		return desk.Campaign{}, err
	}
	topics, err := d.Intake.Look(ctx, held...)
	if err != nil {
		return desk.Campaign{}, err
	}
	_, err = once(ctx, d, func(tx *store.Tx) (bool, error) {
		switch c := d.view(tx).Campaign(id, false); {
		case c.Pages == 0:
			return false, unknownCampaign(tx, id)
		case !c.Held:
			return false, fmt.Errorf("%s is not held: each page goes live as it is approved", id)
		}
		d.Campaigner.Launch(tx, id, ledger.Entry{Actor: d.Person, Account: d.Account, Comment: "before every region had approved"})
		return true, nil
	})
	if err == nil {
		err = d.follow(ctx, append(topics, publish.CampaignTopic))
	}
	if err != nil {
		return desk.Campaign{}, err
	}
	return read(d, func(tx *store.Tx) (desk.Campaign, error) { return d.view(tx).Campaign(id, false), nil })
}

// Rollback implements [desk.Releases].
func (d *Desk) Rollback(ctx context.Context, name string) (desk.Page, error) {
	if err := d.mustBeAdmin("roll a page back"); err != nil {
		return desk.Page{}, err
	}
	pages, err := d.changePages(ctx, []string{name}, func() ([]ledger.PageID, error) {
		return d.eachPage(ctx, []string{name}, func(tx *store.Tx, p ledger.Page) error {
			release, err := d.Publisher.Rollback(tx, &p)
			if err != nil {
				return fmt.Errorf("roll back %s: %w", p.Path, err)
			}
			entry := ledger.GetRevision(tx, release.Revision).About(ledger.RolledBack)
			entry.Actor, entry.Account = d.Person, d.Account
			ledger.Log(tx, entry)
			ledger.PutPage(tx, &p)
			return nil
		})
	})
	if err != nil {
		return desk.Page{}, err
	}
	return read(d, func(tx *store.Tx) (desk.Page, error) {
		if p, _ := ledger.PageAt(tx, pages[0].Page); !publish.Delivered(d.settings(), p) {
			return pages[0], fmt.Errorf("the rollback of %s is recorded, but not live yet: %s", p.Path, cmp.Or(p.Fault().Cause, `"signoff status" says what stops its agents`))
		}
		return pages[0], nil
	})
}

// Verify implements [desk.Releases].
func (d *Desk) Verify(ctx context.Context, r desk.VerifyRequest) (desk.Verification, error) {
	if !d.seesAll() {
		return desk.Verification{}, d.mustBeAdmin("verify the live site")
	}
	if err := d.mayOperate("repair the live site"); err != nil && r.Repair {
		return desk.Verification{}, err
	}
	found, err := d.Publisher.Verify()
	if err != nil || !r.Repair || len(found.Findings) == 0 {
		return found, err
	}
	const topic = "repair"
	if err := d.Publisher.On(topic).Repair(found.Findings, d.Caller); err != nil {
		return found, err
	}
	if err := d.follow(ctx, []string{topic}); err != nil {
		return found, err
	}
	left, err := d.Publisher.Verify()
	for i, f := range found.Findings {
		found.Findings[i].Repaired = err == nil && !slices.Contains(left.Findings, f)
	}
	return found, err
}
