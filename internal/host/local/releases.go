package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

// ReleaseCampaign implements [desk.Releases].
func (d *Desk) ReleaseCampaign(ctx context.Context, id string) (desk.Campaign, error) {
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
	_, err = writeOnce(ctx, d, func(tx *store.Tx) (bool, error) {
		c := d.view(tx).Campaign(id, false)
		switch {
		case c.Pages == 0:
			return false, unknownCampaign(tx, id)
		case !c.Held:
			return false, fmt.Errorf("%s is not held: each page goes live as it is approved", id)
		}
		d.Campaigner.EndHold(tx, id, ledger.Entry{Actor: d.Person, Account: d.Account, Comment: "before every region had approved"})
		return true, nil
	})
	if err == nil {
		err = d.runFollowUps(ctx, append(topics, publish.CampaignTopic))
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
		return d.changeAllOrNone(ctx, []string{name}, func(tx *store.Tx, p ledger.Page) error {
			rev, err := d.Publisher.Rollback(tx, p)
			if err != nil {
				return fmt.Errorf("roll back %s: %w", p.Path, err)
			}
			entry := rev.About(ledger.RolledBack)
			entry.Actor, entry.Account = d.Person, d.Account
			ledger.Log(tx, entry)
			return nil
		})
	})
	if err != nil {
		return desk.Page{}, err
	}
	return read(d, func(tx *store.Tx) (desk.Page, error) {
		p, _ := ledger.PageAt(tx, pages[0].Page)
		live := ledger.GetLive(tx, p.ID)
		if wait := publish.WaitsFor(tx, d.settings(), p, live); wait != nil {
			return pages[0], fmt.Errorf("the rollback of %s is recorded, but not live yet: %s; roll that page back too, or unpublish it", p.Path, wait)
		}
		if !publish.Delivered(d.settings(), p, live) {
			return pages[0], fmt.Errorf("the rollback of %s is recorded, but not live yet: %s", p.Path, cmp.Or(ledger.GetFaults(tx, p.ID).Gravest().Cause, `"signoff status" says what stops its agents`))
		}
		return pages[0], nil
	})
}

// Verify implements [desk.Releases].
func (d *Desk) Verify(ctx context.Context, r desk.VerifyRequest) (desk.Verification, error) {
	if !d.canReadAll() {
		return desk.Verification{}, d.mustBeAdmin("verify the live site")
	}
	err := d.mayOperate("repair the live site")
	if r.Repair && err != nil {
		return desk.Verification{}, err
	}
	found, err := d.verifyAgents(ctx)
	if err == nil {
		found.Omissions, err = d.Intake.Omissions(ctx)
	}
	if err == nil {
		found.DeadLinks, err = links.Dead(d.DB, d.Setup, d.Copies)
	}
	if err != nil || !r.Repair {
		return found, err
	}
	const topic = "repair"
	repairer := d.Publisher.WithTopic(topic)
	refused := cmp.Or(repairer.Repair(found.Findings, d.Caller), d.Branches.Repair(found.Findings, repairer))
	err = cmp.Or(d.runFollowUps(ctx, []string{topic}), refused)
	if err != nil || len(found.Findings) == 0 {
		return found, err
	}
	left, err := d.verifyAgents(ctx)
	for i, f := range found.Findings {
		found.Findings[i].Repaired = err == nil && !slices.Contains(left.Findings, f)
	}
	return found, err
}

func (d *Desk) verifyAgents(ctx context.Context) (desk.Verification, error) {
	found, err := d.Publisher.Verify()
	if err == nil {
		err = d.Branches.Verify(ctx, &found)
	}
	return found, err
}
