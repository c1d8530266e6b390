package wording

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/search"
)

// A Filter says whether a page is wanted. It is called for several at once.
type Filter func(*store.Tx, ledger.Page) bool

// Find lists the segments of the wanted copies in q's region, which must be named.
func (s *Service) Find(ctx context.Context, q desk.FindQuery, wanted Filter) ([]desk.Found, error) {
	query, glossary := foldSpaced(q.Text), review.GlossaryOf(s.Setup.Settings(), q.Region)
	return scanRegion(ctx, s.DB, q.Region, func(tx *store.Tx, p ledger.Page) (found []desk.Found, err error) {
		rev := ledger.GetRevision(tx, p.Head)
		if q.Glossary {
			live := ledger.GetLive(tx, p.ID)
			if !live.IsLive() {
				return nil, nil
			}
			rev = ledger.GetRevision(tx, live.Current.Revision)
		}
		if !wanted(tx, p) {
			return nil, nil
		}
		c, err := s.load(tx, rev)
		if err != nil {
			return nil, err
		}
		whole := desk.Found{Page: p.Path, Title: cmp.Or(rev.Title, p.Path), Region: p.Region}
		if q.Glossary && c.Lineage.Unaligned { // it is not known which segment says what
			whole.Terms = lists.Filter(glossary.Missing(c, merge.WholePage), func(t desk.Term) bool { return strings.Contains(foldSpaced(t.Source), query) })
			return lists.Filter([]desk.Found{whole}, func(f desk.Found) bool { return f.Terms != nil }), nil
		}
		for i, segment := range c.Page.Segments {
			f := whole
			f.Line, f.Text = segment.Line, segment.Text.Plain()
			if from := c.Lineage.Segments[i].From; from != merge.Local {
				f.Source = c.Master.Segments[from].Text.Plain()
			}
			if q.Glossary {
				f.Terms = glossary.Missing(c, i)
			}
			if (f.Terms != nil || !q.Glossary) && (strings.Contains(foldSpaced(f.Text), query) || strings.Contains(foldSpaced(f.Source), query)) {
				if q.Glossary {
					f.Terms[0].Suspects = glossary.Suspects(c, i, f.Terms[0])
				}
				found = append(found, f)
			}
		}
		return found, nil
	})
}

func foldSpaced(text string) string { return search.Fold(strings.Join(strings.Fields(text), " ")) }

// knownTerms has each region's glossary as its live pages were last measured against it.
const knownTerms store.Table[map[string]string] = "wording.knownTerms"

// followGlossary tells each region's approvers, and the admins, of the live pages that lack a term which is new or changed.
func (s *Service) followGlossary(ctx context.Context, _ []queue.Task) (queue.Record, error) {
	settings := s.Setup.Settings()
	terms, notices := map[string]map[string]string{}, map[string]string{}
	for _, region := range settings.Regions {
		now := settings.Glossary.For(region.Language)
		for _, name := range settings.Glossary.Keep {
			now[name] = name
		}
		changed := maps.Clone(now)
		err := s.DB.View(func(tx *store.Tx) error {
			known, _ := knownTerms.Get(tx, store.Name(region.Name))
			maps.DeleteFunc(changed, func(source, target string) bool { return known[source] == target })
			return nil
		})
		if err == nil && len(changed) > 0 && settings.Checks[check.Glossary] != site.Off {
			var found []desk.Found
			found, err = s.Find(ctx, desk.FindQuery{Region: region.Name, Glossary: true}, func(*store.Tx, ledger.Page) bool { return true })
			notices[region.Name] = describeBreaches(region.Name, found, changed)
		}
		if err != nil {
			return nil, err
		}
		terms[region.Name] = now
	}
	return func(tx *store.Tx) error {
		for _, region := range settings.Regions {
			knownTerms.Put(tx, store.Name(region.Name), terms[region.Name])
			if text := notices[region.Name]; text != "" {
				s.Notifier.Tell(tx, append(slices.Clip(region.Approvers), site.Admins), desk.Notice{Kind: desk.NoticeGlossary, Text: text})
			}
		}
		return nil
	}, nil
}

// describeBreaches names the pages that lack any of some terms, or is "".
func describeBreaches(region string, found []desk.Found, terms map[string]string) string {
	var pages, missing []string
	for _, f := range found {
		for _, t := range f.Terms {
			if terms[t.Source] != "" {
				pages, missing = append(pages, f.Page), append(missing, "“"+t.Target+"”")
			}
		}
	}
	if pages == nil {
		return ""
	}
	pages = lists.Distinct(pages)
	return fmt.Sprintf(`%s the glossary's %s: %s. "signoff find --glossary --region %s" lists each place`,
		plural.Phrase(len(pages), "live page lacks", "live pages lack"), firstFew(lists.Distinct(missing)), firstFew(pages), region)
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
