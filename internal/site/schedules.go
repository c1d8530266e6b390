package site

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/lists"
)

// Schedule starts a model by the clock: on a Cron line, or once, At a time.
type Schedule struct {
	Name  string
	Model string
	Page  string            // a site path, or ""
	Set   map[string]string // the instance's first metadata
	Cron  string
	At    time.Time
	Zone  *time.Location
	Line  int // of its model, in the settings

	spec *cron.SpecSchedule // Cron, read in UTC
}

type scheduleFile struct {
	Model    string
	Page     string
	Set      map[string]string
	Cron     string
	At       string
	TimeZone string `yaml:"time_zone"`
}

// Next returns the first start that is later than after, or the zero time. A
// start at a set hour happens once even if daylight saving skips or repeats
// that hour; a line for every hour follows the time that really passes.
func (s Schedule) Next(after time.Time) time.Time {
	const everyHour = 1<<24 - 1
	switch {
	case s.spec == nil && s.At.After(after):
		return s.At
	case s.spec == nil:
		return time.Time{}
	case s.spec.Hour&everyHour == everyHour:
		local := *s.spec
		local.Location = s.Zone
		return local.Next(after.In(s.Zone))
	}
	// From a day earlier, as daylight saving can move a start to a later time.
	for reading := s.spec.Next(after.UTC().AddDate(0, 0, -1)); !reading.IsZero(); reading = s.spec.Next(reading) {
		if t := dates.Wall(reading, s.Zone); t.After(after) {
			return t
		}
	}
	return time.Time{}
}

func (p *parser) schedules() { p.s.Schedules = lists.Map(p.doc.Keys("schedules"), p.schedule) }

func (p *parser) schedule(name string) Schedule {
	written := p.Schedules[name]
	key := func(key string) []string { return at("schedules", name, key) }
	s := Schedule{Name: name, Model: written.Model, Set: written.Set, Cron: strings.TrimSpace(written.Cron), Line: p.doc.Line(key("model")...)}
	if s.Model == "" {
		p.refuse(key("model"), `schedule %q has no model; name one, as in "model: sitemap"`, name)
	}
	if written.Page != "" {
		page := cleanFolder(strings.TrimLeft(written.Page, `/\`))
		if !inSite(page) {
			p.refuse(key("page"), "%q is outside the site; give a path from its root", written.Page)
		}
		s.Page = path.Join("/", page)
	}
	s.Zone = p.zone(written.TimeZone, key("time_zone"))
	var err error
	switch {
	case (s.Cron == "") == (written.At == ""):
		p.refuse(key("at"), `schedule %q needs exactly one of "cron" and "at", as in "cron: '0 9 * * mon'" or "at: 2026-08-28 09:00"`, name)
	case s.Cron == "":
		if s.At, err = dates.Parse(written.At, s.Zone); err != nil {
			p.refuse(key("at"), "%w", err)
		}
	default:
		if s.spec, err = parseCron(s.Cron); err != nil {
			p.refuse(key("cron"), "cannot use the cron line %q: %w", s.Cron, err)
		}
	}
	return s
}

func parseCron(line string) (*cron.SpecSchedule, error) {
	if strings.Contains(line, "TZ=") {
		return nil, errors.New(`it names a time zone; put that in "time_zone"`)
	}
	fields := strings.Fields(strings.ToLower(line))
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return nil, fmt.Errorf(`%w; write minute, hour, day, month and weekday, as in "0 9 * * mon-fri", or "@daily"`, err)
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil, errors.New(`it has no fixed times; write it as in "*/15 * * * *" or "@hourly"`)
	}
	spec.Location = time.UTC
	if spec.Next(time.Unix(0, 0)).IsZero() {
		return nil, errors.New("that day never comes; correct the day or the month")
	}
	return spec, nil
}

// sundayAsZero rewrites crontab's weekday 7, which the library does not take.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		if part == "7" {
			parts[i] = "0"
		} else if from, ok := strings.CutSuffix(part, "-7"); ok {
			parts[i] = from + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}
