package generator

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/lazy"
)

// Timing says when a generator builds a page.
type Timing struct {
	Draft       bool
	From, Until time.Time // each zero if the page does not say
	// Zone is set where the generator itself reads publishDate and expiryDate, to the zone that it reads them in.
	Zone *time.Location
	// Guessed is set where the generator is unknown, and may build the page at any time.
	Guessed bool
	// Date is the page's date where the generator is unknown: some build no page before that, and to others it is an event's.
	Date time.Time
}

// Narrow returns the part of a period in which the page is built. A zero time is no limit.
func (t Timing) Narrow(from, until time.Time) (time.Time, time.Time) {
	if t.From.After(from) {
		from = t.From
	}
	if !t.Until.IsZero() && (until.IsZero() || t.Until.Before(until)) {
		until = t.Until
	}
	return from, until
}

// Since returns the timing without a start that has passed: most pages have a date, which says only when they were written.
func (t Timing) Since(now time.Time) Timing {
	if !t.From.After(now) {
		t.From = time.Time{}
	}
	return t
}

// SamePeriod reports whether two timings start and end together.
func (t Timing) SamePeriod(other Timing) bool {
	return t.From.Equal(other.From) && t.Until.Equal(other.Until)
}

// A timer is a generator that has more ways than "draft: true" to keep a page back.
type timer interface{ timing(File) Timing }

// Timing returns when a file is built. "draft: true" makes a draft with every generator.
func (p *Project) Timing(f File) (t Timing) {
	if rules, ok := p.rules.(timer); ok {
		t = rules.timing(f)
	}
	t.Draft = t.Draft || SaysDraft(f)
	return t
}

// SaysDraft reports whether a page has "draft: true".
func SaysDraft(v Values) bool { return isTrue(File{Values: v}.value("draft", "params.draft")) }

// timeOf is zero for a text that is no date, which the generator reports or passes over.
func timeOf(written string, zone *time.Location) time.Time {
	if written == "" {
		return time.Time{}
	}
	at, err := dates.Parse(written, zone)
	if err != nil { // generators take zones such as EST, which signoff's own dates refuse
		at, _ = dates.Parse(isoDate().FindString(written), zone)
	}
	return at
}

var isoDate = lazy.Regexp(`^\d{4}-\d\d?-\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?)?`)

func isDate(text string) bool { return !timeOf(text, time.UTC).IsZero() }

func (h *hugoSite) timing(f File) Timing {
	p := h.withCascades(h.locate(f))
	t := Timing{Zone: h.zone(p), Draft: isTrue(p.value("draft")) || p.value("draft") == "" && isFalse(p.value("published"))}
	if _, written := h.date(p, "publishdate"); !h.config.isOn("buildFuture") {
		t.From = timeOf(written, t.Zone)
	}
	if _, written := h.date(p, "expirydate"); !h.config.isOn("buildExpired") {
		t.Until = timeOf(written, t.Zone)
	}
	return t
}

func (j *jekyllSite) timing(f File) (t Timing) {
	p := j.locate(f)
	t.Draft = isFalse(j.value(p, "published")) && !j.config.isOn("unpublished") || p.collection == "drafts" && !j.config.isOn("show_drafts")
	if p.collection != "" && !j.config.isOn("future") { // a plain page's date keeps nothing back
		t.From = timeOf(j.date(p), j.zone)
	}
	return t
}

func (m *mkDocsSite) timing(f File) (t Timing) {
	t.Draft = m.listed("draft_docs", f) || m.listed("draft_docs", File{Path: f.Master})
	if m.plugin("blog").isOn("draft_if_future_date") && m.postName(f, f.inContent(m.dir)) != "" {
		t.From = timeOf(f.value("date", "date.created"), time.UTC)
	}
	return t
}

// timing keeps a page back wherever it says so in the words of Hugo or Jekyll.
func (unknownSite) timing(f File) Timing {
	t := Timing{Guessed: true}
	if !f.HasFrontMatter() { // in a data file, these keys are data
		return t
	}
	t.Draft = isFalse(f.value("published")) || strings.Contains(f.Path, "/_drafts/")
	first := func(keys []string) time.Time {
		if i := slices.IndexFunc(keys, func(key string) bool { return isDate(f.value(key)) }); i >= 0 {
			return timeOf(f.value(keys[i]), time.UTC)
		}
		return time.Time{}
	}
	t.Until = first(hugoDateKeys["expirydate"])
	if f.value("publishAt", "publish_at") != "" { // the author has said when
		return t
	}
	t.From, t.Date = first([]string{"publishdate", "pubdate", "published"}), first([]string{"date"})
	if _, stem := splitName(f.Path); strings.Contains(f.Path, "/_posts/") && postName().MatchString(stem) {
		t.From = cmp.Or(t.From, t.Date, timeOf(postName().FindStringSubmatch(stem)[1], time.UTC))
	}
	return t
}
