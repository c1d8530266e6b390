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

// An activeJob is a job that is being checked, or is running one batch, under one version of the settings.
type activeJob struct {
	*Runner
	job
	settings *site.Settings
	folder   *disk.Folder
	pub      *publish.Publisher // which delivers under the batch's topic
}

// activate makes a job active. The caller must close its folder.
func (r *Runner) activate(j job) (*activeJob, error) {
	folder, err := disk.Open(r.Root)
	return &activeJob{r, j, r.Setup.Settings(), folder, r.Publisher.WithTopic(j.deliveryTopics()[0]).WithRecordTopic(j.topic())}, err
}

func (w *activeJob) isPage(path string) bool {
	_, family := ledger.Locate(w.settings, path)
	return family != ""
}

// pageAt returns the page that has a path now, in the layout or not, and whether the ledger has one.
func pageAt(tx *store.Tx, path string) (ledger.Page, bool) {
	if p, ok := ledger.PageAt(tx, path); ok && p.Path == path {
		return p, true
	}
	return ledger.Page{}, false
}

// agents returns those of a region's agents that the job is for.
func (w *activeJob) agents(region string) ([]site.Agent, error) {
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

// An action is what a row would do, given the ledger as it is now.
type action struct {
	detail string
	// carryOut writes to the transaction in which the action was planned. It is nil if there is nothing to do.
	carryOut func() error
}

// decide gives a row its detail, and its result if it cannot or need not be carried out.
func (w *activeJob) decide(tx *store.Tx, it *activeRow) action {
	o, err := w.planRow(tx, it)
	it.Detail = o.detail
	switch {
	case err != nil:
		it.fail(err)
		return action{}
	case o.carryOut == nil:
		it.Result = desk.RowSkipped
	}
	return o
}

var errNoFile = errors.New("there is no such file")

// planRow only reads, so that both the check and the job itself can call it.
func (w *activeJob) planRow(tx *store.Tx, it *activeRow) (action, error) {
	p, known := pageAt(tx, it.Page)
	switch {
	case it.file.fault != nil:
		return action{}, it.file.fault
	case w.Kind == desk.PublishJob && known && p.Family == "" && !p.IsMaster():
		return action{}, fmt.Errorf("it was a copy for the region %s, and is no longer in the layout; a regional page goes live only through review", p.Region)
	case w.Kind == desk.PublishJob && (w.isPage(it.Page) || p.IsPlain() && !p.IsMaster()):
		return w.publishPage(tx, it)
	case w.Kind == desk.PublishJob:
		return w.publishFile(tx, it)
	case w.Kind == desk.UnpublishJob:
		return w.takeDown(tx, it.Page)
	case w.Kind == desk.DeleteJob:
		return w.delete(tx, it)
	case it.Adds && it.file.there:
		return action{detail: "kept: a file has appeared there meanwhile"}, nil
	}
	return action{it.Detail, func() error { w.displace(tx, it); return nil }}, nil
}

func (w *activeJob) takeDown(tx *store.Tx, path string) (action, error) {
	if p, ok := ledger.GetPage(tx, ledger.LiveAt(tx, path)); ok { // it may have moved, and still be live here
		return w.takeDownPage(tx, p)
	}
	if p, ok := pageAt(tx, path); ok && (p.Family != "" && !p.IsPlain() || ledger.GetLive(tx, p.ID).IsUp()) {
		return w.takeDownPage(tx, p)
	}
	return w.takeDownFile(tx, path), nil
}

func (w *activeJob) delete(tx *store.Tx, it *activeRow) (action, error) {
	down, err := w.takeDown(tx, it.Page)
	if err != nil || !it.file.there {
		down.detail = "its file is gone already; " + down.detail
		return down, err
	}
	detail := "deleted; " + down.detail
	if p, ok := pageAt(tx, it.Page); ok && p.IsMaster() {
		detail += "; its live copies stay until their regions agree"
	}
	return action{detail, func() error {
		w.displace(tx, it)
		if down.carryOut == nil {
			return nil
		}
		return down.carryOut()
	}}, nil
}

// displace keeps what a row's path holds, before anything is written there.
func (w *activeJob) displace(tx *store.Tx, it *activeRow) {
	it.Before = it.file.Put(tx)
	if it.Before != "" && it.Before != it.Hash {
		displaced.Put(tx, store.Name(it.Page), []byte(it.Before))
		displacedModes.Put(tx, modeKey(it.Page, it.Before), it.file.mode)
	}
}

// The events that jobs log.
const (
	listed    ledger.Event = "listed"
	deleted   ledger.Event = "deleted"
	replaced  ledger.Event = "replaced"
	restored  ledger.Event = "restored"
	installed ledger.Event = "installed"
)

func (w *activeJob) log(tx *store.Tx, entry ledger.Entry) {
	entry.Actor, entry.Account, entry.Comment = w.By, w.Account, fmt.Sprintf("job %d, %s", w.ID, w.Kind)
	if w.Source != "" {
		entry.Comment += " " + w.Source
	}
	ledger.Log(tx, entry)
}
