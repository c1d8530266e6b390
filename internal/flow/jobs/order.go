package jobs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// work is a job under one version of the settings: in a turn, or being checked.
type work struct {
	*Runner
	job
	settings *site.Settings
	folder   *disk.Folder
	pub      *publish.Publisher
	families map[string]string // by path, as far as asked
	dates    map[ledger.RevisionID]dates
}

// begin returns work whose folder the caller must close.
func (r *Runner) begin(j job) (*work, error) {
	folder, err := disk.Open(r.Root)
	return &work{r, j, r.Setup.Settings(), folder, r.Publisher.WithTopic(j.deliveries()[0]), map[string]string{}, map[ledger.RevisionID]dates{}}, err
}

func (w *work) caller() desk.Caller { return desk.Caller{Person: w.By, Account: w.Account} }

// family returns the name of a page's family, or "" for any other path.
func (w *work) family(path string) string {
	family, known := w.families[path]
	if !known {
		_, family = ledger.Locate(w.settings, path)
		w.families[path] = family
	}
	return family
}

func (w *work) isPage(path string) bool { return w.family(path) != "" }

// pageAt returns the page that has a path now, in the layout or not, and whether the ledger has one.
func (w *work) pageAt(tx *store.Tx, path string) (ledger.Page, bool) {
	if p, ok := ledger.PageAt(tx, path); ok && p.Path == path {
		return p, true
	}
	return ledger.Page{}, false
}

// agents returns those of a region's agents that the job is for.
func (w *work) agents(region string) ([]site.Agent, error) {
	agents := slices.DeleteFunc(w.settings.AgentsFor(region), func(a site.Agent) bool { return w.Agent != "" && a.Name != w.Agent })
	switch {
	case len(agents) > 0:
		return agents, nil
	case region != "":
		return nil, fmt.Errorf("the agent %s does not take the region %s", w.Agent, region)
	case w.Agent != "":
		return nil, fmt.Errorf("the agent %s takes only regional pages; give it master: true in %s", w.Agent, site.File)
	}
	return nil, fmt.Errorf("every agent takes only regional pages; give one master: true in %s", site.File)
}

// An order is what a row comes to, as the ledger stands.
type order struct {
	detail string
	// carryOut writes to the transaction that the order was made in. It is nil if there is nothing to do.
	carryOut func() error
}

// decide gives a row its detail, and its result if it cannot or need not be carried out.
func (w *work) decide(tx *store.Tx, it *item) order {
	o, err := w.order(tx, it)
	it.Detail = o.detail
	switch {
	case err != nil:
		it.Result, it.Detail = desk.RowFailed, err.Error()
		return order{}
	case o.carryOut == nil:
		it.Result = desk.RowSkipped
	}
	return o
}

var errNoFile = errors.New("there is no such file")

// order only reads, so the check and the job itself both ask it.
func (w *work) order(tx *store.Tx, it *item) (order, error) {
	p, known := w.pageAt(tx, it.Page)
	switch {
	case it.file.fault != nil:
		return order{}, it.file.fault
	case w.Kind == desk.PublishJob && known && p.Family == "" && !p.IsMaster():
		return order{}, fmt.Errorf("it was a copy for the region %s, and is no longer in the layout; a regional page goes live only through review", p.Region)
	case w.Kind == desk.PublishJob && w.isPage(it.Page):
		return w.publishPage(tx, it)
	case w.Kind == desk.PublishJob:
		return w.publishFile(tx, it)
	case w.Kind == desk.UnpublishJob:
		return w.takeDown(tx, it.Page)
	case w.Kind == desk.DeleteJob:
		return w.delete(tx, it)
	case it.Adds && it.file.there:
		return order{detail: "kept: a file has appeared there meanwhile"}, nil
	}
	return order{it.Detail, func() error { w.displace(tx, it); return nil }}, nil
}

func (w *work) takeDown(tx *store.Tx, path string) (order, error) {
	if p, ok := ledger.GetPage(tx, ledger.LiveAt(tx, path)); ok { // it may have moved, and still be live here
		return w.takeDownPage(tx, p)
	}
	if p, ok := w.pageAt(tx, path); ok && (p.Family != "" || ledger.GetLive(tx, p.ID).IsUp()) {
		return w.takeDownPage(tx, p)
	}
	return w.takeDownFile(tx, path), nil
}

func (w *work) delete(tx *store.Tx, it *item) (order, error) {
	down, err := w.takeDown(tx, it.Page)
	if err != nil || !it.file.there {
		down.detail = "its file is gone already; " + down.detail
		return down, err
	}
	detail := "deleted; " + down.detail
	if p, ok := w.pageAt(tx, it.Page); ok && p.IsMaster() {
		detail += "; its live copies stay until their regions agree"
	}
	return order{detail, func() error {
		w.displace(tx, it)
		if down.carryOut == nil {
			return nil
		}
		return down.carryOut()
	}}, nil
}

// displace keeps what a row's path holds, before anything is written there.
func (w *work) displace(tx *store.Tx, it *item) {
	it.Before = keep(tx, it)
	if it.Before != "" && it.Before != it.Hash {
		displaced.Put(tx, store.Name(it.Page), []byte(it.Before))
		displacedModes.Put(tx, modeKey(it.Page, it.Before), it.mode)
	}
}

// The jobs' words in the history.
const (
	listed    ledger.Event = "listed"
	deleted   ledger.Event = "deleted"
	replaced  ledger.Event = "replaced"
	restored  ledger.Event = "restored"
	installed ledger.Event = "installed"
)

func (w *work) log(tx *store.Tx, entry ledger.Entry) {
	entry.Actor, entry.Account, entry.Comment = w.By, w.Account, fmt.Sprintf("job %d, %s", w.ID, w.Kind)
	if w.Source != "" {
		entry.Comment += " " + w.Source
	}
	ledger.Log(tx, entry)
}
