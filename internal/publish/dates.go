package publish

import (
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/when"
)

// Written is a page's dates as its front matter spells them.
type Written interface {
	PublishAt() string
	UnpublishAt() string
}

// FollowCampaign gives a release the times to which its page's campaign has
// been moved, unless the page has been given a date of its own since.
func (pub *Publisher) FollowCampaign(tx *store.Tx, p ledger.Page, dates Written, r *ledger.Release) (err error) {
	id := CampaignOf(tx, p)
	if id == "" {
		return nil
	}
	state, zone := ledger.GetCampaign(tx, id), pub.setup.Settings().Zone(p.Region)
	for _, date := range []struct {
		move    *ledger.Move
		written string
		into    *time.Time
	}{{state.GoesLive, dates.PublishAt(), &r.NotBefore}, {state.ComesDown, dates.UnpublishAt(), &r.Until}} {
		if m := date.move; m != nil && (date.written == "" || slices.Contains(m.Replaces, date.written)) {
			if *date.into, err = when.Relative(m.To, m.Said.In(zone)); err != nil {
				return err
			}
		}
	}
	if !r.Until.IsZero() && !r.Until.After(r.NotBefore) {
		return fmt.Errorf(`it would come down before it goes live; change its dates, or move those of %s with "signoff scheduled move --campaign"`, id)
	}
	return nil
}
