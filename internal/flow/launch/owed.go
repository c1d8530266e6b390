package launch

import (
	"slices"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/watcher"
)

// A Change is what has happened to a page, as far as its workflows are concerned.
type Change struct {
	// Interrupt, if set, is why the page's instances end. Each is owed a successor.
	Interrupt string
	Events    watcher.EventMask // for the launchers
	Returned  bool              // the page was on its way out, and no longer is
	Saved     bool              // a person saved it
}

// addTo returns what a page is owed after the change.
func (c Change) addTo(owed ledger.Owed) ledger.Owed {
	if c.Returned {
		owed.Restarts = slices.DeleteFunc(slices.Clone(owed.Restarts), isTakeDown)
		owed.Events &^= watcher.Removed
	}
	owed.Events |= c.Events
	return owed
}

func isTakeDown(r ledger.Restart) bool { return r.TakeDown }

// due is the part of what a page is owed that can start now.
type due struct {
	restarts  []ledger.Restart
	launchers []setup.Launcher
	events    watcher.EventMask // that the launchers answer
	later     ledger.Owed
}

// splitOwed says what of a page's workflows starts now. It calls properties only if a launcher must be asked.
func splitOwed(config *setup.Setup, p ledger.Page, owed ledger.Owed, saved bool, properties func() (map[string]string, error)) (due, error) {
	// A page on its way out keeps its reviews for when it comes back, unless somebody saves it.
	leaving := p.Gone || p.Retired != "" && (!saved || slices.ContainsFunc(owed.Restarts, isTakeDown))
	d := due{later: ledger.Owed{Events: owed.Events}}
	for _, r := range owed.Restarts {
		switch {
		case leaving && !r.TakeDown, r.After != 0 && r.After == p.Head:
			d.later.Restarts = append(d.later.Restarts, r)
		case config.Models[r.Model] == nil: // whatever has taken its place is launched instead
			d.later.Events |= watcher.Changed
		default:
			d.restarts = append(d.restarts, r)
		}
	}
	d.events = d.later.Events &^ watcher.Removed
	if leaving {
		d.events = d.later.Events & watcher.Removed
	}
	if d.events == 0 {
		return d, nil
	}
	values, err := properties()
	for _, l := range config.Launchers {
		if ok, _ := config.Match(l, p, watcher.Event{Mask: d.events, Path: p.Path, Properties: values}); ok {
			d.launchers = append(d.launchers, l)
		}
	}
	// A copy that no launcher takes would never be reviewed, so it waits for one that does.
	if len(d.launchers) > 0 || leaving || p.IsMaster() || p.Tracking != "" {
		d.later.Events &^= d.events
	}
	return d, err
}
