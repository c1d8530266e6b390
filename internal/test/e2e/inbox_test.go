package e2e

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	tentsMaster, tentsCopy, tentsLive = "content/en/tents.md", "content/fr/tents.md", "published/content/fr/tents.md"

	tents = "---\ntitle: Tents\ncampaignId: summer\nauthor: maya\n---\n\nSave 30% on tents.\n"
)

// tentsSite has one page in review in each region.
func tentsSite(t *testing.T, settings string) *sitetest.Site {
	t.Parallel()
	s := sitetest.New(t, settings)
	s.Write(tentsMaster, tents)
	s.Must("sync")
	return s
}

func wantLive(s *sitetest.Site, want string) {
	s.Helper()
	if got := s.Read(tentsLive); got != want {
		s.Fatalf("live:\n%s\nwant:\n%s", got, want)
	}
}

func TestInboxFromSaveToLive(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	term := inboxOf(s, "fr1")
	term.shows("Nothing is waiting for you")
	s.Write(tentsMaster, tents)
	term.shows("Inbox 1", "Save 30% on tents.", "pseudo")
	term.press("e", "Edit line 2")
	term.write("\x15Tentes\r", "Saved your edit", "title: Tentes")
	term.press("a", "Approved “Tentes”")
	term.press("2", "1 of 2 live") // once the time to undo has passed
	wantLive(s, s.Read(tentsCopy))
	if !strings.Contains(s.Read(tentsLive), "title: Tentes\n") {
		t.Errorf("the edit is not live:\n%s", s.Read(tentsLive))
	}
	term.quit()
}

func TestAnAddedParagraphSurvivesLaterRollouts(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	term := inboxOf(s, "fr1")
	term.shows("Inbox 1", "Save 30% on tents.")
	term.press("\rG+", "Add a paragraph below line 7")
	term.write("Offre soumise à **conditions**.\r", "Saved your edit", "Offre soumise à conditions.")
	term.press("e", "Edit line 9") // the cursor has gone to it
	term.press("\r")
	term.press("a", "Approved")
	term.quit()
	const added = "\n\nOffre soumise à **conditions**.\n"
	if !strings.HasSuffix(s.Read(tentsLive), added) {
		t.Fatalf("live:\n%s", s.Read(tentsLive))
	}
	s.Replace(tentsMaster, "Save 30% on tents.", "New in.\n\nSave 40% on tents.")
	s.Must("sync")
	s.Must("approve", tentsCopy)
	if live := s.Read(tentsLive); !strings.HasSuffix(live, added) || !strings.Contains(live, "40%") {
		t.Errorf("after the master changed:\n%s", live)
	}
}

func TestInboxClearsTheDemoInUnder25Keystrokes(t *testing.T) {
	t.Parallel()
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	term := onTerminal(t, s.Command("--as", "fr1", "demo", s.Dir))
	term.shows("Inbox 9", "of 9")
	term.press("g", " 1 of 9") // the cursor stays on whichever page was ready first
	term.press("\r", "summer-sale.md · 1 of 9", "Save 30%", "Profitez de 20", "✗ number: 30% is missing")
	term.press("e\x7f\x7f", "Edit line")
	term.press("30\r", "Saved your edit", "checks pass")
	term.press("a", "back-to-school.md", "39,90 €")
	term.press("a", "One more weekend", "checks pass")
	term.press("a", "Join the Wrenmoor", "checks pass")
	term.press("a", "free-returns.md", "Sale items", "! length")
	term.press("r", "tell the author why")
	term.write("A sentence is missing")
	for _, step := range [][2]string{{"\r", "late-opening"}, {"a", "new-arrivals"}, {"a", "rain-jackets"}, {"a", "repairs"}} {
		term.press(step[0], "/campaigns/"+step[1], "checks pass")
	}
	term.press("a", "Approved “Réparer") // the author may have sent the rejected page back by now
	if term.keystrokes >= 25 {
		t.Errorf("%d keystrokes", term.keystrokes)
	}
	t.Logf("%d keystrokes", term.keystrokes)
	term.quit()
	if live := sitetest.JSON[[]desk.Page](s, "pages", "--region", "fr", "--status", "live"); len(live) != 8 {
		t.Errorf("%d pages are live, want 8", len(live))
	}
	if sale := s.Read("published/content/mysite/fr/campaigns/summer-sale.md"); !strings.Contains(sale, "Profitez de **30") {
		t.Errorf("live:\n%s", sale)
	}
}

func TestEachRegionsMistakeIsItsOnlyFlaggedPage(t *testing.T) {
	s := emptySite(t)
	s.Must("init", "--sample")
	s.Must("sync")
	for person, mistake := range map[string][]string{
		"de1": {"98", "✗ number"}, "es1": {"cupón", "! glossary"}, "ja1": {"30日", "! number"}, "ar1": {"٣٥", "✗ number"}, "it1": {"cremallera", "! language"},
	} {
		term := inboxOf(s, person)
		term.press("/is:flagged\r", append(mistake, "1 page")...)
		term.quit()
	}
}

func TestDemoPlaysTheOtherRoles(t *testing.T) {
	t.Parallel()
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	term := onTerminal(t, s.Command("--as", "fr1", "demo", s.Dir))
	term.shows("You are the French approver.")
	term.shows("Inbox 9", "of 9")
	term.press("g\r", "summer-sale.md", "✗ number")
	term.write("rIt is 30%\r", "Inbox 8")
	term.press("F", "corrected the discount", "Inbox 9", "of 9")
	term.write("1/soldes\r", "1 page", "1 change since the rejection")
	term.press("\r", "“It is 30%”", "Profitez de [−20][+30]")

	s.Replace("content/mysite/en/campaigns/summer-sale.md", "Sunday", "Monday")
	if screen := term.shows("[−Sunday][+Monday]", "✗ conflict", "K keep this wording", "T proposal"); strings.Contains(screen, `"Save`) {
		t.Errorf("the conflict quotes what the row already shows:\n%s", screen)
	}
	term.press("D", "Delegate “Soldes d’été”", "ar1", "tab next field")
	term.write("\x1b", "a approve")
	term.press("N", "Marketing pushed", "Inbox 11")
	term.press("p\r", "You are now de1, the German approver.")
	term.quit()
}

func TestInboxUndoesAndQuittingLetsADecisionTakeEffect(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	term := inboxOf(s, "fr1")
	term.shows("checks pass")
	term.press("au", "Undone", "Inbox 1", "checks pass")
	wantLive(s, "")
	term.press("a", "u undo")
	term.quit()
	wantLive(s, s.Read(tentsCopy))
}

func TestInboxAttachesSeesADecisionAndTakesOver(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	first := inboxOf(s, "fr1")
	second := inboxOf(s, "fr2")
	second.press("\r", "tents.md")
	second.press("r", "tell the author why")
	first.shows("checks pass")
	first.press("a", "u undo")
	second.shows("This review has ended: fr1 has already approved it")
	second.write("too late\r", "Nothing was done", "fr1 has already approved it")
	first.quit()
	wantLive(s, s.Read(tentsCopy))

	s.Write("content/en/boots.md", "---\ntitle: Boots\n---\n\nBoots for walking.\n")
	second.press("1", "Inbox 1", "Boots for walking.", " watching ")
	second.press("\r", "boots.md")
	second.quit()
}

func TestInboxFollowsAPageThatChangesUnderIt(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	term := inboxOf(s, "fr1")
	term.press("\r", "tents.md", "Save 30%")
	s.Replace(tentsMaster, "30%", "40%")
	term.shows("This is a new version", "Save [−30][+40]%")
	term.press("a", "Not approved")
	term.quit()
	wantLive(s, "")
}

func TestInboxEditsAPageInTheEditor(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	s.Write("mine.txt", "---\ntitle: Tentes\ncampaignId: summer\nauthor: maya\n---\n\nÉconomisez 30 % sur les tentes.\n")
	cmd := s.Command("--as", "fr1")
	cmd.Env = append(cmd.Env, "VISUAL=cp "+s.Path("mine.txt"), "NO_COLOR=1")
	term := onTerminal(t, cmd)
	term.shows("checks pass")
	term.press("E", "Saved your edit", "Économisez 30 %")
	if err := term.Resize(160, 40); err != nil {
		t.Fatal(err)
	}
	term.shows("Économisez 30 % sur les tentes.", "person · fr1")
	term.press("a", "u undo")
	term.quit()
	wantLive(s, s.Read("mine.txt"))
	if strings.Contains(term.Transcript(), "38;5;") {
		t.Error("the inbox used colour under NO_COLOR")
	}
}

func TestInboxHandsOnAFinishedTranslation(t *testing.T) {
	settings := strings.Replace(sitetest.Settings, "{type: pseudo}", "{type: manual}", 1)
	s := tentsSite(t, strings.Replace(settings, "fr: {approvers: approvers-fr}", "fr: {approvers: approvers-fr, translators: [zoe]}", 1))
	term := inboxOf(s, "zoe")
	term.shows("To do")
	term.press("e", "Edit line 2")
	term.write("\x15Tentes\r", "Saved your edit")
	term.press("ne", "Edit line 7")
	term.write("\x15Économisez 30 % sur les tentes.\r", "Saved your edit. “Tentes”", "Nothing")
	term.quit()
	if items := sitetest.JSON[[]desk.Item](s, "--as", "fr1", "inbox"); len(items) != 1 || items[0].Title != "Tentes" {
		t.Errorf("fr1 has %+v", items)
	}
}

func TestInboxOffersOnlyWhatThePersonMayDo(t *testing.T) {
	s := tentsSite(t, strings.Replace(sitetest.Settings, "  admins:", "  auditors: [eve]\n  admins:", 1))
	inboxOf(s, "jdoe").shows("does not know “jdoe”", "signoff --as NAME")

	approver := inboxOf(s, "fr1")
	approver.press("2l\r", "/content/de/tents.md", "with approvers-de", "esc back")
	approver.press("a", "This page is for approvers-de to decide.")

	auditor := inboxOf(s, "eve")
	auditor.shows("Nothing waits for an auditor")
	auditor.press("o", "Everyone's", "Save 30%", "enter read / filter")
	auditor.press("a", "You are an auditor")
}

func TestInboxLetsAnAdminTimeReleaseAndRollBack(t *testing.T) {
	s := tentsSite(t, sitetest.Settings+"hold_campaigns: true\n")
	s.Must("approve", tentsCopy)
	first := s.Read(tentsCopy)
	term := inboxOf(s, "ops")
	term.press("2", "held until every region has approved", "goes live once every region has approved", "turnaround <1m")
	wantLive(s, "")
	term.press("Ly", "Released summer: 1 of 2 pages live.")
	wantLive(s, first)

	s.Replace(tentsMaster, "author:", "publishAt: 2099-05-01 09:00 UTC\nauthor:")
	s.Must("sync")
	s.Must("approve", tentsCopy)
	term.shows("This version, approved by ops, goes live Fri May 1 2099")
	term.press("M\r", "Move this page going live")
	term.write("2099-06-01 12:00\r", "Moved this page going live.", "Mon Jun 1 2099 12:00")

	s.Replace(tentsMaster, "Save 30%", "Save 40%")
	s.Must("sync")
	term.shows("enter review", "An earlier version, approved by ops")
	term.press("\r", "An earlier version, approved by ops, goes live Mon Jun 1 2099", "Approving this one replaces it")
	term.press("2X\r", "Call off this page going live?")
	term.press("y", "Called off")
	if left := sitetest.JSON[[]desk.Appointment](s, "scheduled"); len(left) > 0 {
		t.Errorf("still scheduled: %+v", left)
	}

	s.Replace(tentsMaster, "publishAt: 2099-05-01 09:00 UTC\n", "")
	s.Must("sync")
	s.Must("show", tentsCopy)
	s.Must("approve", tentsCopy)
	wantLive(s, s.Read(tentsCopy))
	term.press("Ry", "Rolled back")
	wantLive(s, first)
	term.quit()
}

func TestInboxTimesACampaignBeforeAnythingIsApproved(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	term := inboxOf(s, "ops")
	term.press("2", "0 of 2 live", "M set time")
	term.press("M\r", "Move all of summer going live")
	term.write("2099-06-01 12:00\r", "Moved all of summer going live.")
	s.Must("approve", tentsCopy)
	term.shows("This version, approved by ops, goes live Mon Jun 1 2099 12:00")
	wantLive(s, "")
	term.quit()
}

func TestInboxRunsATool(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	s.Write("workflows/models/note.yaml", "title: Note\ntool: true\ninputs: [{name: word, label: Word}]\nsteps:\n  - {id: keep, command: [cp, /dev/stdin, asked.json]}\n")
	s.Must("check")
	term := inboxOf(s, "ops")
	term.press("3h\r", "Run note", "Word")
	term.write("marmalade\r", "Ran note.")
	if got := s.Read("asked.json"); !strings.Contains(got, "marmalade") {
		t.Errorf("the command got %q", got)
	}
	term.quit()
}

// A question to a terminal that does not answer costs seconds, so none may be asked.
func TestNoCommandQuestionsASilentTerminal(t *testing.T) {
	s := tentsSite(t, sitetest.Settings)
	for _, command := range []string{"", "version", "--help", "check", "sync", "inbox --all", "show " + tentsCopy, "pages", "campaigns", "history", "model parallel-approval", "approve " + tentsCopy} {
		term := onTerminal(t, s.Command(strings.Fields(command)...))
		if command == "" {
			term.shows("Nothing is waiting")
			term.quit()
		} else if err := term.Wait(); err != nil {
			t.Errorf("signoff %s: %v\n%s", command, err, term.Transcript())
		}
		for _, question := range []string{"\x1b]10;?", "\x1b]11;?", "\x1b[6n", "\x1b[c"} {
			if strings.Contains(term.Transcript(), question) {
				t.Errorf("signoff %s asked %q", command, question)
			}
		}
	}
}
