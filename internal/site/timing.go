package site

import (
	"cmp"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/dates"
)

// Zone returns the time zone of a region, or the site's for "" and for a
// region that names none.
func (s *Settings) Zone(region string) *time.Location {
	return cmp.Or(s.zones[region], s.zones[""], time.UTC)
}

// Holds reports whether a campaign's pages wait until every region has
// approved. A page in no campaign never does.
func (s *Settings) Holds(campaign string) bool {
	if hold, ok := s.holds[strings.ToLower(campaign)]; ok {
		return hold
	}
	return s.holdAll && campaign != ""
}

func (p *parser) zones() {
	p.s.zones = map[string]*time.Location{"": p.zone(p.TimeZone, at("time_zone"))}
	for _, r := range p.s.Regions {
		p.s.zones[r.Name] = p.zone(p.Regions.details[r.Name].TimeZone, at("regions", r.Name, "time_zone"))
	}
}

// zone returns the named zone, or the site's for "" and for a name that it refuses.
func (p *parser) zone(name string, where []string) *time.Location {
	if name != "" {
		zone, err := dates.Zone(name)
		if err == nil {
			return zone
		}
		p.refuse(where, "%w", err)
	}
	return p.s.Zone("")
}

type campaignFile struct{ Hold *bool }

func (p *parser) campaigns() {
	p.s.holdAll, p.s.holds = p.HoldCampaigns, map[string]bool{}
	for _, id := range p.doc.Keys("campaigns") {
		hold := p.Campaigns[id].Hold
		_, twice := p.s.holds[strings.ToLower(id)]
		switch {
		case strings.TrimSpace(id) == "":
			p.refuse(at("campaigns", id), `a campaign has no id; to hold every campaign, write "hold_campaigns: true"`)
		case hold == nil:
			p.refuse(at("campaigns", id), `campaign %q sets nothing; add "hold: true" or "hold: false"`, id)
		case twice:
			p.refuse(at("campaigns", id), "campaign %q is listed twice; keep one of them", id)
		default:
			p.s.holds[strings.ToLower(id)] = *hold
		}
	}
}
