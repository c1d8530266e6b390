package demo

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/tui"
)

// A tour is the visitor's part, played by keys. It acts on what the screen
// shows, so it takes the pages in any order and from wherever a site was left.
type tour struct {
	*Demo
	ctx       context.Context
	pilot     *tui.Pilot
	approved  int
	corrected bool // the shared sentence, on one page
}

// interludes come after so many pages have been approved as they stood.
var interludes = map[int]func(*tour){2: (*tour).showFeed, 4: (*tour).showCampaign}

// The page that the visitor asks about, and the question.
const askedAbout, question = "late-opening.md", "Is 9 pm the local time?"

// cleanPages is what is said of the first pages that need no change.
var cleanPages = []string{
	"This page passes its checks and reads well, so a approves it.",
	"The next page opens by itself. For five seconds u would undo an approval; then the page goes live in this region.",
}

func (d *Demo) playVisitor(ctx context.Context, pilot *tui.Pilot) {
	t := &tour{Demo: d, ctx: ctx, pilot: pilot}
	t.watchOpening()
	t.clearInbox()
	t.watchLaunch()
}

func (t *tour) watchOpening() {
	t.pilot.Say("Maya, the author, saves this week's pages in English. signoff copies each one to twelve regions, and has the copies translated.")
	t.rest(t.ctx, 5*time.Second)
	select {
	case <-t.opened:
	case <-t.ctx.Done():
	}
	if t.look().CampaignLive {
		t.say("This site's campaign is live already, so marketing saves the next one.")
		t.press("N")
		t.await(func(s tui.Sight) bool { return s.Open > 0 })
	}
	t.say("You approve for one region, and this is your inbox. The line above it counts every region's pages at each stage.")
	t.press("g", "enter")
	t.say("A page opens beside its master. Its numbers, links and terms have been checked.")
}

// clearInbox decides pages until the campaign is live everywhere.
func (t *tour) clearInbox() {
	for t.ctx.Err() == nil {
		if t.look().Open == 0 {
			t.pilot.Say("Your inbox is empty. The last pages are on their way, here and in the other regions.")
		}
		s := t.await(func(s tui.Sight) bool {
			return s.Page.Item.ID != "" && s.Page.Ended == nil || s.Open == 0 && s.CampaignLive
		})
		switch {
		case s.Open == 0:
			return
		case s.Reading:
			t.decide(s.Page)
		default:
			t.press("enter")
		}
	}
}

func (t *tour) decide(page desk.Review) {
	mistake, line := findMistake(page)
	missing, onlyLacks := strings.CutPrefix(mistake.Right, mistake.Wrong)
	switch {
	case line > 0 && onlyLacks:
		t.say("A check warns that this translation is too short: a sentence is missing. You can put that right yourself, with e.")
		t.press("e", "end")
		t.write(missing)
		t.say("The checks pass now, and a approves exactly these words.")
		t.press("a")
	case line > 0:
		t.say("A check has caught a mistake that must not go live. r sends the page back to its author, with a reason.")
		t.press("r")
		t.write(mistake.Reason)
	case slices.ContainsFunc(page.Item.Checks, isBlocking):
		t.pilot.Say("Somebody has changed this page, and a check blocks it. The decision is yours.")
		<-t.ctx.Done()
	case page.Rejection != nil:
		t.say("The page that you rejected is back. Maya has saved a fix and replied, and what changed is marked.")
		t.rest(t.ctx, 2*time.Second)
		t.press("a")
	case path.Base(page.Item.Page) == askedAbout && !hasReply(page):
		t.ask()
	case t.canCorrect(page):
		t.correctOnce()
	case t.awaitsCorrection(page):
		t.watchCorrection(page)
	default:
		t.approve()
	}
}

// ask puts a question to the author, and approves the page once it is answered.
func (t *tour) ask() {
	t.say("Not sure about something? C asks the author, and decides nothing.")
	t.press("C")
	t.write(question)
	t.pilot.Say("Maya has the question on her first screen.")
	t.await(func(s tui.Sight) bool { return hasReply(s.Page) || path.Base(s.Page.Item.Page) != askedAbout })
	t.say("Her answer joins the page's discussion, and you can approve.")
	t.press("a")
}

func hasReply(page desk.Review) bool {
	isAnswered := func(thread desk.Thread) bool { return len(thread) > 1 }
	return slices.ContainsFunc(page.Threads, isAnswered) ||
		slices.ContainsFunc(page.Rows, func(row desk.Row) bool { return slices.ContainsFunc(row.Threads, isAnswered) })
}

func (t *tour) approve() {
	if t.approved < len(cleanPages) {
		t.say(cleanPages[t.approved])
	} else {
		t.pilot.Say("A page that is right takes one key.")
		t.rest(t.ctx, time.Second)
	}
	t.press("a")
	t.approved++
	if interlude := interludes[t.approved]; interlude != nil {
		interlude(t)
	}
}

func (t *tour) showFeed() {
	t.press("i")
	t.say("Meanwhile the other approvers are at work, each on their own region's pages. i shows who did what.")
	t.press("esc")
}

func (t *tour) showCampaign() {
	t.press("2")
	t.say("2 shows the whole campaign: every page in every region, and who it is waiting for.")
	t.say("Belgium follows France: it gets each page once you have approved it.")
	t.press("1")
}

func (t *tour) watchLaunch() {
	t.press("2")
	t.say("Every region has approved every page, so the campaign is live everywhere. Each site shows only what its own region approved.")
	t.press("1")
	t.approveGroup()
	t.pilot.Say("That was the whole flow, through real files. N saves next week's campaign, p lets you be somebody else, and q quits.")
}

// say narrates, and leaves the time to read it.
func (t *tour) say(text string) {
	const perWord = 230 * time.Millisecond
	t.pilot.Say(text)
	t.rest(t.ctx, time.Duration(len(strings.Fields(text)))*perWord)
}

// press presses each key, and lets its effect be seen.
func (t *tour) press(keys ...string) {
	for _, k := range keys {
		t.pilot.Press(k)
		t.look()
		t.rest(t.ctx, 500*time.Millisecond)
	}
}

// write types into the open field, and sends it.
func (t *tour) write(text string) {
	for _, r := range text {
		t.pilot.Press(string(r))
		t.rest(t.ctx, 55*time.Millisecond)
	}
	t.rest(t.ctx, time.Second)
	t.press("enter")
}

// await returns the screen once it is ready and passes, or an empty sight once the tour is over.
func (t *tour) await(passes func(tui.Sight) bool) tui.Sight {
	const interval = 20 * time.Millisecond
	for ; t.ctx.Err() == nil; time.Sleep(interval) {
		if s := t.pilot.Look(); s.Ready && passes(s) {
			return s
		}
	}
	return tui.Sight{}
}

func (t *tour) look() tui.Sight { return t.await(func(tui.Sight) bool { return true }) }
