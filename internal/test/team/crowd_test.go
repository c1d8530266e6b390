package team

import (
	"flag"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

var crowdFor = flag.Duration("crowd", 0, "how long the fifty inboxes go on deciding, if not just for a few pages")

const crowdSize = 50

// crowd serves fifty people, shared among regions that each have so many pages, and opens their inboxes.
func crowd(t testing.TB, regions, pages int) (*office, []*terminal) {
	people, approvers := make([]string, crowdSize), make([][]string, regions)
	for i := range people {
		people[i] = fmt.Sprint("p", i)
		approvers[i%regions] = append(approvers[i%regions], people[i])
	}
	settings := basics + "regions:\n"
	for i, names := range approvers {
		settings += fmt.Sprintf("  r%d: {language: fr, approvers: [%s]}\n", i, strings.Join(names, ", "))
	}
	o := newOffice(t, settings+"people:\n", people...)
	for i := range pages {
		master(o.Site, strconv.Itoa(1000+i), strconv.Itoa(1000+i))
	}
	o.Must("sync")
	o.serve()
	terms := make([]*terminal, crowdSize)
	for i, person := range people {
		terms[i] = o.connect(person)
	}
	for _, term := range terms {
		term.shows(t, "a approve")
	}
	return o, terms
}

func TestFiftyInboxesLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	const regions, pace = crowdSize / 2, 250 * time.Millisecond // two people race for each page
	pages := 3 + int(*crowdFor/pace)
	o, terms := crowd(t, regions, pages)
	began := time.Now()
	for typing := time.Tick(pace); ; <-typing {
		live := ""
		if *crowdFor == 0 {
			live = o.Must("pages", "--status", "live")
		}
		if *crowdFor > 0 && time.Since(began) > *crowdFor || strings.Count(live, "\n") == regions*pages {
			break
		}
		for i, term := range terms {
			if strings.Count(live, fmt.Sprintf("/r%d/", i%regions)) == pages { // on a slow machine, their keys would starve the others
				continue
			}
			term.press("\x1b[Aa") // after an "a" that came too late, letters are text until an arrow or a pause
		}
	}
	o.stop()

	approvedBy, published := map[string]string{}, map[string]int{}
	for _, e := range sitetest.JSON[[]desk.Entry](o.Site, "history") {
		switch e.Event {
		case "approved":
			if other, twice := approvedBy[e.Page]; twice {
				t.Errorf("%s was approved by %s and by %s", e.Page, other, e.Actor)
			}
			approvedBy[e.Page] = e.Actor
		case "published":
			published[e.Page]++
		}
	}
	acknowledged, told := regexp.MustCompile(`✓ Approved \D*(\d{4})`), map[string]bool{}
	for i, term := range terms {
		for _, match := range acknowledged.FindAllStringSubmatch(term.shows(t, "the server is stopping"), -1) {
			page := path.Join("/content", fmt.Sprint("r", i%regions), match[1]+".md")
			told[page] = true
			if approvedBy[page] != fmt.Sprint("p", i) {
				t.Errorf("p%d was told that they approved %s, and the history says %q", i, page, approvedBy[page])
			}
		}
	}
	for page := range approvedBy {
		if published[page] != 1 || o.Read("published"+page) != o.Read(page) {
			t.Errorf("%s was approved, and published %d times", page, published[page])
		}
	}
	open := len(sitetest.JSON[[]desk.Item](o.Site, "inbox", "--all"))
	if len(told) == 0 || len(published) != len(approvedBy) || open+len(approvedBy) != regions*pages {
		t.Errorf("of %d pages, %d are approved, %d live and %d open", regions*pages, len(approvedBy), len(published), open)
	}
	o.Must("verify")
	t.Logf("%d decisions, %d of them seen acknowledged; %d items left", len(approvedBy), len(told), open)
}

// BenchmarkDecisionToOtherScreens times a key in one OpenSSH client until each
// of 49 others, which have the same page on screen, shows one item fewer.
func BenchmarkDecisionToOtherScreens(b *testing.B) {
	pages := b.N + 1
	o, terms := crowd(b, 1, pages)
	var waits []time.Duration
	b.ResetTimer()
	for i := range b.N {
		for _, term := range terms {
			term.forget()
		}
		round, began := make([]time.Duration, len(terms)), time.Now()
		var screens sync.WaitGroup
		for j, term := range terms {
			screens.Go(func() {
				if _, err := term.await(fmt.Sprintf("Inbox %d ", pages-i-1)); err != nil {
					b.Error(err)
				}
				round[j] = time.Since(began)
			})
		}
		terms[0].press("a")
		screens.Wait()
		waits = append(waits, round[1:]...)
		time.Sleep(200 * time.Millisecond) // a quick reader's pace
	}
	b.StopTimer()
	o.stop()
	slices.Sort(waits)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(waits[len(waits)*95/100].Seconds()*1000, "p95-ms")
}
