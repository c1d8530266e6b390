package weeks

import (
	"flag"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

var (
	weekCount = flag.Uint64("weeks", 40, "how many weeks to play")
	firstSeed = flag.Uint64("first", 0, "the seed of the first week")
)

const (
	actionsPerWeek = 22
	// closingRounds is more than the longest starter model needs.
	closingRounds = 6
)

// An action is one thing that a team does. Its weight says how often.
type action struct {
	name   string
	weight int
	do     func(*week)
}

var actions = []action{
	{"approve", 60, (*week).approve},
	{"reject", 12, (*week).reject},
	{"add a sentence everywhere", 16, (*week).addSentenceEverywhere},
	{"reword everywhere", 5, (*week).rewordEverywhere},
	{"approve a group", 6, (*week).approveGroup},
	{"withdraw", 14, (*week).withdraw},
	{"start a model", 20, (*week).startModel},
	{"start a model on a set", 22, (*week).startOnSet},
	{"toggle a launcher for assets", 8, (*week).toggleAssetLauncher},
	{"delegate", 4, (*week).delegate},
	{"change a deputy", 3, (*week).changeDeputy},
	{"save a master", 7, (*week).saveMaster},
	{"toggle a draft", 3, (*week).toggleDraft},
	{"change a date", 8, (*week).changeDate},
	{"move a master", 3, (*week).moveMaster},
	{"delete a master", 2, (*week).deleteMaster},
	{"edit a copy", 5, (*week).editCopy},
	{"correct a sentence", 8, (*week).correctSentence},
	{"replace words", 6, (*week).replaceWords},
	{"delete a copy", 1, (*week).deleteCopy},
	{"paste a copy", 6, (*week).pasteCopy},
	{"change a picture", 12, (*week).changePicture},
	{"change a region's own file", 9, (*week).changeOwnFile},
	{"abort", 2, (*week).abort},
	{"roll back", 4, (*week).rollBack},
	{"publish a list", 4, (*week).publishList},
	{"unpublish a list", 3, (*week).unpublishList},
	{"move an appointment", 5, (*week).moveAppointment},
	{"cancel an appointment", 1, (*week).cancelAppointment},
	{"release the campaign", 3, (*week).releaseCampaign},
	{"repair", 2, (*week).repair},
	{"adopt", 2, (*week).adopt},
	{"roll out", 1, (*week).rollOut},
	{"add a region", 4, (*week).addRegion},
	{"remove a region", 3, (*week).removeRegion},
	{"rename a region", 3, (*week).renameRegion},
	{"change a parent", 12, (*week).changeParent},
	{"change a scope", 5, (*week).changeScope},
	{"back up", 3, (*week).backUp},
	{"restore", 5, (*week).restore},
	{"lose the store", 3, (*week).loseStore},
}

func (w *week) someAction() action {
	var weighted []action
	for _, a := range actions {
		weighted = append(weighted, slices.Repeat([]action{a}, a.weight)...)
	}
	return pick(w.random, weighted)
}

// perform does one action, and then asks the oracle.
func (w *week) perform(name string, do func(*week)) *breach {
	w.logf("\n== %s", name)
	do(w)
	w.openStore()
	w.books.noteWorkingTree()
	found := w.books.check()
	if found != nil {
		found.after = name
	}
	return found
}

// play returns the week's first breach, or nil.
func (w *week) play() *breach {
	found := w.perform("set up", (*week).setUp)
	for n := 0; n < actionsPerWeek && found == nil; n++ {
		a := w.someAction()
		found = w.perform(a.name, a.do)
	}
	for n := 0; n < closingRounds && found == nil && len(w.items()) > 0; n++ {
		found = w.perform("approve everything", (*week).approveEverything)
	}
	if found != nil {
		return found
	}
	return w.findStuckPage()
}

func (w *week) findStuckPage() *breach {
	items := w.items()
	for _, p := range rows[struct{ Page, Detail string }](w, w.execute("pages", "--status", "in-review", "--json")) {
		waitsForAuthor := strings.Contains(p.Detail, " to mend ") // of another page of its set
		if !waitsForAuthor && !slices.ContainsFunc(items, func(it item) bool { return it.Page == p.Page || strings.Contains(p.Detail, " of "+it.Page) }) {
			return &breach{rule: stuckInReview, detail: p.Page + ": " + p.Detail, after: "the week"}
		}
	}
	return nil
}

// A tally sums up weeks that are played at the same time.
type tally struct {
	mu                    sync.Mutex
	weeks, approved, live int
	approvedUnread        int
	seeds                 map[string][]uint64 // of the weeks that failed, by the way in which they did
}

func (t *tally) add(w *week, found *breach) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.weeks++
	t.approvedUnread += w.books.approvedUnread
	for v := range w.books.approvals {
		t.approved++
		if w.books.everLive[v] {
			t.live++
		}
	}
	if found != nil {
		way := fmt.Sprintf("%s, after %q", found.rule, found.after)
		t.seeds[way] = append(t.seeds[way], w.seed)
	}
}

func TestOnlyWhatARegionApprovedIsLiveInRandomWeeks(t *testing.T) {
	testenv.Slow(t)
	// The heap is tiny, so by default it would be collected very often.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	sum := tally{seeds: map[string][]uint64{}}
	t.Run("seed", func(t *testing.T) {
		for n := range *weekCount {
			seed := *firstSeed + n
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				w := newWeek(t, seed)
				defer func() {
					if cause := recover(); cause != nil {
						t.Errorf("%s\npanic: %v\n%s", &w.log, cause, debug.Stack())
					}
				}()
				found := w.play()
				sum.add(w, found)
				if found != nil {
					t.Errorf("%s\n%s\n%s\nPlay it again with -weeks 1 -first %d", &w.log, found.rule, found.detail, seed)
				}
			})
		}
	})
	for _, way := range slices.Sorted(maps.Keys(sum.seeds)) {
		seeds := slices.Sorted(slices.Values(sum.seeds[way]))
		t.Logf("%d weeks: %s; first seeds %v", len(seeds), way, seeds[:min(len(seeds), 5)])
	}
	t.Logf("in %d weeks, %d of %d approved versions went live, and %d were approved with a group", sum.weeks, sum.live, sum.approved, sum.approvedUnread)
	if sum.weeks >= 40 && sum.approvedUnread == 0 {
		t.Error("no group was approved")
	}
	// A gate that publishes nothing breaks no rule. A few weeks are too few to judge the share.
	if sum.weeks >= 20 && sum.live*3 <= sum.approved {
		t.Error("at most a third of what was approved went live")
	}
}
