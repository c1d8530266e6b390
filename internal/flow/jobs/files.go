package jobs

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

func (w *activeJob) publishFile(tx *store.Tx, it *activeRow) (action, error) {
	region := w.settings.Classify(it.Page).Region
	agents, err := w.agents(region)
	if err != nil {
		return action{}, err
	}
	o, detail := publish.FileOrder{By: w.By, Account: w.Account}, unreviewed(false)
	o.Hash, o.Approved, err = w.approvedVersion(tx, it.Page)
	switch {
	case err != nil:
		return action{}, err
	case o.Hash != "":
		detail = "as approved with " + o.Approved
	case region != "":
		return action{}, fmt.Errorf("it belongs to the region %s, and no review has seen it; \"signoff sync\" sends it to review", region)
	case !it.file.there:
		return action{}, errNoFile
	}
	return action{detail, func() error {
		if o.Hash == "" {
			o.Hash = it.file.Put(tx)
		}
		for _, agent := range agents {
			w.pub.OrderFile(tx, agent.Name, it.Page, o)
		}
		return nil
	}}, nil
}

// approvedVersion returns the last approved bytes of an asset, and the page that they
// were approved with. Both are empty if no regional page shows it.
func (w *activeJob) approvedVersion(tx *store.Tx, path string) (hash disk.Hash, page string, err error) {
	for _, agent := range w.settings.Agents {
		if f := publish.FileAt(tx, agent.Name, path); f.Reviewed && f.ShownBy != 0 {
			p, _ := ledger.GetPage(tx, f.ShownBy)
			return f.Hash, p.Path, nil
		}
	}
	pin := func(rev ledger.Revision) disk.Hash {
		if i := slices.IndexFunc(rev.Assets, func(a ledger.Asset) bool { return a.Path == path }); i >= 0 {
			return rev.Assets[i].Hash
		}
		return ""
	}
	var newest ledger.RevisionID
	for p := range ledger.Wanting(tx, path) {
		if p.IsMaster() {
			continue
		}
		live := ledger.GetLive(tx, p.ID)
		approved := ledger.GetRevision(tx, live.Approved)
		_, rejected := approved.Rejection()
		switch h := pin(approved); {
		case h != "" && (live.Next != nil || live.Due != nil):
			err = fmt.Errorf("it goes live with %s, which waits for its time, its campaign or other regions", p.Path)
		case h != "" && !rejected:
			if approved.ID > newest {
				newest, hash, page = approved.ID, h, p.Path
			}
		case err == nil && pin(ledger.GetRevision(tx, p.Head)) != "":
			err = fmt.Errorf("it is reviewed with %s, and nobody has approved it", p.Path)
		}
	}
	if hash != "" {
		return hash, page, nil
	}
	return "", "", err
}

func (w *activeJob) takeDownFile(tx *store.Tx, path string) action {
	var agents []string
	detail := takenDown
	for _, agent := range w.settings.Agents {
		f := publish.FileAt(tx, agent.Name, path)
		if f.Hash == "" && !f.Ordered || w.Agent != "" && w.Agent != agent.Name {
			continue
		}
		agents = append(agents, agent.Name)
		if f.ShownBy != 0 {
			p, _ := ledger.GetPage(tx, f.ShownBy)
			detail = "it comes down with the last page that shows it, such as " + p.Path
		}
	}
	if agents == nil {
		return action{detail: notLive}
	}
	return action{detail, func() error {
		for _, agent := range agents {
			w.pub.OrderFile(tx, agent, path, publish.FileOrder{By: w.By, Account: w.Account})
		}
		return nil
	}}
}
