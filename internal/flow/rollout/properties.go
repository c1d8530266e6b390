package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/lists"
)

// Properties returns what launchers, rules and commands know of a page: its
// head's own properties, and role, region, language and live.
func (c *Copies) Properties(tx *store.Tx, p ledger.Page) (map[string]string, error) {
	up := ledger.GetLive(tx, p.ID).IsUp()
	if p.Head == 0 {
		return Properties(c.setup.Settings(), p, up, nil), nil
	}
	head := ledger.GetRevision(tx, p.Head)
	if p.IsSet() {
		return setProperties(c.setup.Settings(), head), nil
	}
	if head.Opaque { // it has none of its own, and may be large
		return Properties(c.setup.Settings(), p, up, nil), nil
	}
	parsed, err := c.Page(tx, head)
	return Properties(c.setup.Settings(), p, up, parsed), err
}

// setProperties has a region only if all the members do.
func setProperties(s *site.Settings, set ledger.Revision) map[string]string {
	region, _ := s.Region(set.SharedRegion())
	return map[string]string{
		"role": string(site.Set), "title": set.Title, "region": region.Name, "language": cmp.Or(region.Language, s.Language),
		"members": strings.Join(lists.Map(set.Members, func(m ledger.Member) string { return m.Path }), ","),
	}
}

// Properties is [Copies.Properties] for a page that is parsed already, or nil. up is whether it is live, or waits to be.
func Properties(s *site.Settings, p ledger.Page, up bool, parsed *page.Page) map[string]string {
	properties, language := map[string]string{}, ""
	if p.Path == "" {
		return properties
	}
	if parsed != nil {
		maps.Copy(properties, parsed.All())
		language = parsed.Language()
		addShortNames(properties, parsed)
	}
	role := site.Regional
	if p.IsMaster() && p.IsAsset() {
		role = site.Asset
	} else if p.IsMaster() {
		role = site.Master
	}
	region, _ := s.Region(p.Region)
	properties["role"], properties["region"] = string(role), p.Region
	properties["language"], properties["live"] = cmp.Or(language, region.Language, s.Language), strconv.FormatBool(up)
	return properties
}

// addShortNames gives an AEM page's properties the names by which launchers know them: jcr:title is title, and metadata/dc:title is dc:title.
func addShortNames(properties map[string]string, parsed *page.Page) {
	if parsed.Nodes() == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		short := path.Base(key)
		if short == "jcr:title" || short == "jcr:description" {
			short = strings.TrimPrefix(short, "jcr:")
		}
		properties[short] = cmp.Or(properties[short], properties[key])
	}
}

// Dates returns when a page of a region is to go live and to come down, each zero
// if it does not say: by [Copies.OwnDates], but only while the generator builds it.
func (c *Copies) Dates(region string, p *page.Page) (from, until time.Time, err error) {
	from, until, err = c.OwnDates(region, p)
	from, until = p.Timing().Narrow(from, until)
	return from, until, err
}

// OwnDates reads a page's PublishAt and UnpublishAt. One with no zone is in the
// region's, unless the generator reads that key too: then it is in the generator's.
func (c *Copies) OwnDates(region string, p *page.Page) (from, until time.Time, err error) {
	ownFrom, ownUntil := p.HasOwnDate()
	for _, date := range []struct {
		text string
		own  bool
		into *time.Time
	}{{p.PublishAt(), ownFrom, &from}, {p.UnpublishAt(), ownUntil, &until}} {
		if date.text == "" {
			continue
		}
		zone := c.setup.Settings().Zone(region)
		if !date.own {
			zone = cmp.Or(p.Timing().Zone, zone)
		}
		if *date.into, err = dates.Parse(date.text, zone); err != nil {
			return from, until, fmt.Errorf("%s: %w", LineOf(p, date.text), err)
		}
	}
	if !until.IsZero() && !until.After(from) {
		err = fmt.Errorf("%s: the page is to come down at %s, which is not after it goes live at %s; correct one of the dates", LineOf(p, p.UnpublishAt()), p.UnpublishAt(), p.PublishAt())
	}
	return from, until, err
}

// LineOf returns the file and line at which a page first has a text.
func LineOf(p *page.Page, text string) string {
	before, _, _ := strings.Cut(string(p.Source), text)
	return fmt.Sprintf("%s:%d", p.Name, 1+strings.Count(before, "\n"))
}

// DescribeSubject returns the path and properties of an instance's page, for scripts.
func (c *Copies) DescribeSubject(tx *store.Tx, in engine.Instance) (string, map[string]string, error) {
	p, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
	properties, err := c.Properties(tx, p)
	return cmp.Or(p.Folder, p.Path), properties, err
}
