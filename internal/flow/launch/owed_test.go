package launch

import (
	"fmt"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/watcher"
)

func TestWhatStartsNowAndWhatWaits(t *testing.T) {
	config := &setup.Setup{
		Models: map[string]*engine.Model{"review": {}, "legal": {}, "take-down": {}},
		Launchers: []setup.Launcher{
			{Launcher: watcher.Launcher{Workflow: "review", On: watcher.Added | watcher.Changed}},
			{Launcher: watcher.Launcher{Workflow: "take-down", On: watcher.Removed}},
		},
	}
	present, deleted, retired := ledger.Page{Region: "fr", Head: 7}, ledger.Page{Region: "fr", Gone: true}, ledger.Page{Region: "fr", Retired: "a draft"}
	owes := func(r ...ledger.Restart) ledger.Owed { return ledger.Owed{Restarts: r} }
	legal, takeDown := ledger.Restart{Model: "legal"}, ledger.Restart{Model: "take-down", TakeDown: true}
	for name, c := range map[string]struct {
		page   ledger.Page
		owed   ledger.Owed
		change Change
		want   string
	}{
		"a save":                       {present, owes(legal), Change{Events: watcher.Changed}, "[legal review], later [] on nothing"},
		"a deletion keeps the reviews": {deleted, owes(legal), Change{Events: watcher.Removed}, "[take-down], later [legal] on nothing"},
		"a return drops the take-down": {present, owes(legal, takeDown), Change{Returned: true}, "[legal], later [] on nothing"},
		"a retired copy that is saved": {retired, owes(), Change{Events: watcher.Changed, Saved: true}, "[review], later [] on nothing"},
		"unless it is being taken down": {
			retired, owes(takeDown), Change{Events: watcher.Changed, Saved: true}, "[take-down], later [] on changed",
		},
		"a stopped review":                {present, owes(ledger.Restart{Model: "legal", After: 7}), Change{}, "[], later [legal] on nothing"},
		"and its page has changed":        {present, owes(ledger.Restart{Model: "legal", After: 6}), Change{}, "[legal], later [] on nothing"},
		"a model that is gone":            {present, owes(ledger.Restart{Model: "old"}), Change{}, "[review], later [] on nothing"},
		"a copy that no launcher takes":   {present, owes(), Change{Events: watcher.Moved}, "[], later [] on moved"},
		"a master that no launcher takes": {ledger.Page{}, owes(), Change{Events: watcher.Moved}, "[], later [] on nothing"},
	} {
		d, err := splitOwed(config, c.page, c.change.addTo(c.owed), c.change.Saved, func() (map[string]string, error) { return nil, nil })
		var now, later []string
		for _, r := range d.restarts {
			now = append(now, r.Model)
		}
		for _, l := range d.launchers {
			now = append(now, l.Workflow)
		}
		for _, r := range d.later.Restarts {
			later = append(later, r.Model)
		}
		if got := fmt.Sprintf("%v, later %v on %s", now, later, d.later.Events); got != c.want || err != nil {
			t.Errorf("%s: %s (%v); want %s", name, got, err, c.want)
		}
	}
}
