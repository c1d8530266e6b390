package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// Start implements [desk.Workflows].
func (d *Desk) Start(ctx context.Context, r desk.StartRequest) (_ desk.Instance, err error) {
	defer d.withholdError(&err)
	if err := d.mayAct(); err != nil {
		return desk.Instance{}, err
	}
	config, err := d.Setup.Reload()
	if err != nil {
		return desk.Instance{}, err
	}
	paths := lists.Distinct(lists.Map(lists.Filter(append([]string{r.Page}, r.With...), func(name string) bool { return name != "" }), d.payloadPath))
	m, err := config.Model(r.Model)
	switch {
	case err != nil:
	case m.Tool:
		err = d.mustBeAdmin("run a tool")
	case len(paths) == 0:
		err = fmt.Errorf(`%s needs a page; name one, or give a model that needs none "tool: true"`, m.Name)
	}
	if err != nil {
		return desk.Instance{}, err
	}
	var payload intake.Payload
	if len(paths) > 0 {
		if payload, err = d.Intake.Gather(ctx, paths, d.canReadAll()); err != nil {
			return desk.Instance{}, err
		}
	}
	return d.changeInstance(ctx, payload.Topics, r.Detach, func(tx *store.Tx) (engine.Instance, error) {
		start := engine.Start{Model: m, Initiator: d.Person, Metadata: r.Metadata}
		if len(paths) == 0 {
			return d.Engine.Start(tx, start)
		}
		if payload.IsSet {
			return d.startOnSet(tx, paths, payload, start)
		}
		return d.startOnPage(tx, payload.Paths[0], start)
	})
}

// payloadPath is [Site.sitePath], but a name that ends in a slash means a folder even where that is also an AEM page.
func (d *Desk) payloadPath(name string) string {
	full := d.sitePath(name)
	if strings.HasSuffix(name, "/") && d.settings().IsNodePage(full) {
		return path.Dir(full)
	}
	return full
}

func (d *Desk) startOnPage(tx *store.Tx, name string, start engine.Start) (engine.Instance, error) {
	p, err := d.findPageToStartOn(tx, name, start)
	if err == nil && p.IsSet() {
		err = fmt.Errorf("%s is a set; name its pages or its folder", p.Path)
	}
	if err == nil {
		err = d.Gate.MayStart(tx, p, start)
	}
	if err != nil {
		return engine.Instance{}, err
	}
	for _, in := range d.Engine.Live(tx, p.ID.Key()) {
		if in.Model == start.Model.Name {
			return in, fmt.Errorf("%s is already live on %s, as instance %d at %s; let it end, or abort it", in.Model, p.Path, in.ID, in.Step)
		}
	}
	start.Key = p.ID.Key()
	return d.Engine.Start(tx, start)
}

func (d *Desk) startOnSet(tx *store.Tx, paths []string, payload intake.Payload, start engine.Start) (engine.Instance, error) {
	var members []ledger.Page
	takesDown := d.Setup.Current().TakesDown(start.Model)
	for _, name := range payload.Paths {
		p, known := ledger.PageAt(tx, name)
		leaving := p.Head != 0 && !takesDown && ledger.MemberOf(tx, p).Leaving
		if payload.InFolder[name] && (!known || p.Family == "" || leaving) {
			continue
		}
		p, err := d.findPageToStartOn(tx, name, start)
		switch {
		case err != nil && payload.InFolder[name] && !d.canReadAll(): // which must not learn its name
			return engine.Instance{}, errors.New("the folder has pages that are not yours, or that cannot be read; name your own")
		case err != nil:
			return engine.Instance{}, err
		case p.IsSet():
			return engine.Instance{}, fmt.Errorf("%s is a set; name its pages or its folder", p.Path)
		case leaving:
			return engine.Instance{}, fmt.Errorf("%s is not to go live: %s; leave it out", p.Path, cmp.Or(p.Retired, "it is a draft"))
		case !slices.ContainsFunc(members, func(other ledger.Page) bool { return other.ID == p.ID }):
			members = append(members, p)
		}
	}
	if len(members) == 0 {
		return engine.Instance{}, fmt.Errorf(`%s has no page or asset to start on; "signoff why" says what becomes of a file`, strings.Join(paths, ", "))
	}
	if err := d.Gate.MayStartSet(members, start.Model); err != nil {
		return engine.Instance{}, err
	}
	return d.Launcher.StartSet(tx, paths, members, start)
}

// findPageToStartOn returns a page that a model can be started on.
func (d *Desk) findPageToStartOn(tx *store.Tx, name string, start engine.Start) (ledger.Page, error) {
	p, err := d.findPage(tx, name)
	if err == nil && !d.canReadAll() && !d.isInvolvedIn(tx, p) {
		err = fmt.Errorf("%s is not one of your pages", p.Path)
	}
	if err == nil {
		err = d.mayNameSelf(tx, p, start.Metadata)
	}
	if err != nil {
		return p, err
	}
	if cause := cmp.Or(ledger.Unreadable(tx, p.ID), ledger.Unreadable(tx, ledger.GetMaster(tx, p.Family).ID)); cause != "" {
		return p, errors.New(cause)
	}
	takesDown := d.Setup.Current().TakesDown(start.Model)
	if p.Family == "" && !takesDown {
		return p, fmt.Errorf("%s is no longer in the layout; bring it back in %s", p.Path, site.File)
	}
	if p.Head == 0 || p.Gone && !takesDown {
		return p, fmt.Errorf(`%s has no file; "signoff rollout" makes a missing copy`, p.Path)
	}
	return p, nil
}

// runTool runs a tool's steps as the bulk work that they are. With detach, it returns the throttle's cause in place of waiting for it.
func (d *Desk) runTool(ctx context.Context, in engine.Instance, detach bool) (throttled string, err error) {
	if detach {
		if throttled, err = d.measureThrottle(ctx); throttled != "" || err != nil {
			return throttled, err
		}
	}
	return "", d.Queue.Drain(ctx, in.Subject)
}

// explainSet is [Desk.Why] for a set, and the zero value for any other name.
func (d *Desk) explainSet(tx *store.Tx, name string) desk.Why {
	set, err := d.findPage(tx, name)
	if err != nil || !set.IsSet() {
		return desk.Why{}
	}
	now := d.describePage(tx, set)
	return desk.Why{
		Page: set.Path, Role: string(site.Set), People: []string{}, Launchers: []desk.Launcher{}, Status: now.Status, Detail: now.Detail,
		Note: "it was started by hand, on " + now.Title,
	}
}
