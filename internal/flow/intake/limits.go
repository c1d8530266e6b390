package intake

import (
	"fmt"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// excess says how a burst is past the limits, or is "".
func (ps *pass) excess() string {
	limits, r := ps.settings.Limits, ps.report
	var past []string
	if limits.Reviews > 0 && r.Reviews > limits.Reviews {
		past = append(past, fmt.Sprintf("%d reviews", limits.Reviews))
	}
	if limits.Characters > 0 && r.Characters > limits.Characters {
		past = append(past, fmt.Sprintf("%d characters", limits.Characters))
	}
	if !ps.Limited || past == nil {
		return ""
	}
	what, command := fmt.Sprintf("%d changed pages", len(r.Changed)), "sync"
	if ps.fill != nil {
		what, command = fmt.Sprintf("%d copies", r.Pages), "rollout"
	}
	return fmt.Sprintf(`held: %s would start %d reviews and send %d characters to translators, past the limit of %s; an admin lets them in with "signoff %s --force"`,
		what, r.Reviews, r.Characters, strings.Join(past, " and "), command)
}

// hold says why nothing is taken in, and tells the admins once of a burst that waits for them.
func (ps *pass) hold(why string, burst bool) error {
	ps.report.Held = why
	if ps.DryRun || ps.site.Hold == why || burst && ps.fill != nil {
		return nil
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		if burst && !ps.site.Burst {
			ps.in.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeHeld, Text: why})
		}
		ledger.EditSite(tx, func(s *ledger.Site) { s.Hold, s.Burst = why, burst })
		return nil
	})
}
