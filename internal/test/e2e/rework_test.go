package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// An agencyStory is a site whose French is by an agency.
type agencyStory struct {
	story
	seen map[string]bool
}

func withAgency(t *testing.T, master string) agencyStory {
	s := agencyStory{translatedBy(t, "{type: xliff, due: 3d}"), map[string]bool{}}
	s.Replace("signoff.yaml", "  de: {approvers: approvers-de}\n", "")
	s.Write(saleMaster, master)
	return s
}

// nextJob returns the one document that is new in the outbox.
func (s agencyStory) nextJob() (document string) {
	s.Helper()
	count := 0
	for name, content := range s.tree("xliff/out") {
		if !s.seen[name] {
			s.seen[name], document, count = true, content, count+1
		}
	}
	if count != 1 {
		s.Fatalf("the outbox has %d new jobs", count)
	}
	return document
}

// deliver returns a job with its sources translated, which alternate with their targets, and gives what sync says.
func (s agencyStory) deliver(job string, pairs ...string) string {
	s.Helper()
	targets := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		targets[pair[0]] = pair[1]
	}
	s.Write(fmt.Sprintf("xliff/in/%d.xlf", len(s.tree("xliff/in"))), sitetest.AgencyReturn(job, targets))
	return s.Must("sync")
}

func (s story) wantIn(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (s story) wantReview(page, content string) {
	s.Helper()
	s.wantStatus(page, desk.InReview)
	if got := s.Read(page); got != content {
		s.Errorf("%s is %q, want %q", page, got, content)
	}
}

const threeLines = "Warm boots\n\nDelivery is free.\n\nSale ends soon.\n"

var threeLinesFrench = []string{"Warm boots", "Bottes tièdes", "Delivery is free.", "Livraison libre.", "Sale ends soon.", "Fin proche."}

func TestARejectionGoesBackToTheAgency(t *testing.T) {
	t.Parallel()
	s := withAgency(t, threeLines)
	s.Must("sync")
	first := s.nextJob()
	s.deliver(first, threeLinesFrench...)
	if row := sitetest.JSON[desk.Review](s.Site, "show", saleFrench).Rows[0]; row.Origin != desk.FromAgency || row.By != "outside" {
		t.Errorf("the wording is %s by %s", row.Origin, row.By)
	}
	s.Replace(saleFrench, "Fin proche.", "Bientôt la fin.")
	s.Must("sync")
	s.Must("show", saleFrench)
	s.wantFailure("line 5 is not outside's wording", "reject", saleFrench, "--reason", "No", "--line", "5", "--to", "translator")
	if r := s.Run("reject", saleFrench, "--reason", "No", "--to", "nobody"); r.Code != 2 {
		t.Errorf("with an unknown --to: %+v", r)
	}
	s.Must("comment", saleFrench, "Free as in <no> cost & fee", "--line", "3", "--as", "fr2")
	s.wantIn(s.Must("reject", saleFrench, "--reason", "Too literal", "--to", "translator", "--as", "fr1"), "translating")
	again := s.nextJob()
	s.wantIn(again, "Rejected in review: Livraison libre.", "Reason: Free as in &lt;no&gt; cost &amp; fee", "Reason: Too literal")
	owed := sitetest.JSON[[]desk.Owed](s.Site, "owed")
	if strings.Count(again, "<trans-unit") != 1 || len(owed) != 1 || !owed[0].Rework || owed[0].Words != 3 || owed[0].Due.Sub(owed[0].Since).Round(time.Hour) != 72*time.Hour {
		t.Errorf("%+v is owed of:\n%s", owed, again)
	}
	if notices := s.Must("notices"); strings.Contains(notices, "rejected") {
		t.Errorf("the author was told:\n%s", notices)
	}

	s.wantIn(s.deliver(again, "Delivery is free.", "Livraison libre."), "repeats the rejected wording")
	s.Replace(saleFrench, "tièdes", "chaudes") // an edit meanwhile does not end the wait
	s.Must("sync")
	s.wantStatus(saleFrench, desk.Translating)
	s.deliver(again, "Delivery is free.", "Port offert.")
	const reworked = "Bottes chaudes\n\nPort offert.\n\nBientôt la fin.\n"
	s.wantReview(saleFrench, reworked)
	s.wantIn(s.Must("owed", "--json"), "[]")
	s.deliver(first+"\n", threeLinesFrench...)
	s.Must("approve", saleFrench, "--as", "fr1")
	s.wantLive(saleFrench, reworked)
}

func TestMovingALaunchBeforeAnAgencysDueDateIsPointedOut(t *testing.T) {
	t.Parallel()
	s := withAgency(t, "---\ncampaignId: spring\npublishAt: 2099-01-01\n---\nWarm boots\n")
	s.Must("sync")
	move := func(by time.Duration) sitetest.Result {
		return s.Run("scheduled", "move", "--campaign", "spring", "--to", time.Now().Add(by).Format(time.RFC3339))
	}
	if r := move(96 * time.Hour); r.Code != 0 || strings.Contains(r.Err, "due date") || strings.Contains(s.Must("owed"), "after launch") {
		t.Errorf("with the launch a day after the due date: %+v", r)
	}
	s.wantIn(move(48*time.Hour).Err, "due date for 1 page is after the time to go live")
	s.wantIn(s.Must("owed"), "due after launch")
	s.Replace(saleMaster, "Warm boots\n", "Warm boots\n\nDelivery is free.\n") // whose job is due in time
	s.Must("sync")
	s.wantIn(s.Must("owed"), "due after launch")
}

func TestAWholePageGoesBackWithoutItsApprovedWording(t *testing.T) {
	t.Parallel()
	s := withAgency(t, "Warm boots\n")
	s.Must("sync")
	s.deliver(s.nextJob(), threeLinesFrench...)
	s.Must("approve", saleFrench)
	s.Write(saleMaster, threeLines)
	s.Must("sync")
	s.deliver(s.nextJob(), threeLinesFrench...)
	s.Must("reject", saleFrench, "--reason", "Too literal", "--to", "translator")
	again := s.nextJob()
	if strings.Count(again, "<trans-unit") != 2 || strings.Contains(again, "Warm boots") {
		t.Errorf("the job is:\n%s", again)
	}
	s.wantLive(saleFrench, "Bottes tièdes\n")
	s.deliver(again, "Delivery is free.", "Port offert.", "Sale ends soon.", "Fin proche.")
	s.wantReview(saleFrench, "Bottes tièdes\n\nPort offert.\n\nFin proche.\n")
	s.Must("approve", saleFrench)
	s.Write("content/en/boots.md", "Sale ends soon.\n") // its approval has lifted the bar
	s.Must("sync")
	s.wantReview("/content/fr/boots.md", "Fin proche.\n")
}

func TestCorrectionsAreTakenUntilThePageIsApproved(t *testing.T) {
	t.Parallel()
	s := withAgency(t, threeLines)
	s.Write("content/en/terms.md", "Delivery is free.\n")
	s.Must("sync")
	job := s.nextJob()
	s.deliver(job, threeLinesFrench...)
	s.Replace(saleFrench, "Fin proche.", "Bientôt la fin.")
	s.Must("sync")
	before := s.item(saleFrench)
	s.wantIn(s.deliver(job, "Delivery is free.", "Port offert.", "Sale ends soon.", "Fini."), "has reworded")
	s.wantReview(saleFrench, "Bottes tièdes\n\nPort offert.\n\nBientôt la fin.\n")
	s.wantReview("/content/fr/terms.md", "Port offert.\n")
	s.wantFailure("", "approve", string(before.ID))

	s.Must("reject", saleFrench, "--reason", "Not lukewarm", "--line", "1")
	s.wantIn(s.deliver(job, "Warm boots", "Bottes chaudes", "Delivery is free.", "Livraison libre."), "as stale")
	const corrected = "Bottes chaudes\n\nPort offert.\n\nBientôt la fin.\n"
	s.wantReview(saleFrench, corrected)

	s.holdApproval(s.watch(), saleFrench, time.Hour)
	s.deliver(job, "Warm boots", "Bottes brûlantes")
	s.wantLive(saleFrench, corrected)
	s.wantStatus(saleFrench, desk.Live)
}

func TestADamagedDeliveryCanBeCorrected(t *testing.T) {
	t.Parallel()
	const source = `<g id="1">Warm</g> boots`
	s := withAgency(t, "**Warm** boots\n\nDelivery is free.\n")
	s.Must("sync")
	job := s.nextJob()
	s.deliver(job, source, "Bottes chaudes", "Delivery is free.", "Livraison libre.")
	s.wantFinding(saleFrench, "markup", "damaged")
	s.wantIn(s.deliver(job, source, "Des bottes chaudes"), "its tags do not match")
	s.deliver(job, source, `Bottes <g id="1">chaudes</g>`, "Delivery is free.", "Port offert.")
	s.wantReview(saleFrench, "Bottes **chaudes**\n\nPort offert.\n")
	if len(s.tree("xliff/out")) != 1 {
		t.Error("something was ordered twice")
	}
}

func TestAReworkOutlastsChangesOfTheMaster(t *testing.T) {
	t.Parallel()
	s := withAgency(t, threeLines)
	s.Must("sync")
	s.deliver(s.nextJob(), threeLinesFrench...)
	d, _ := s.attach("fr1")
	held := desk.Decision{Items: []desk.Ref{saleFrench}, Route: desk.RouteReject, Comment: "Too literal", Line: 3, ToTranslator: true, Hold: time.Hour}
	_, err := d.Decide(t.Context(), held)
	s.check(err)
	s.Replace(saleMaster, "Warm boots\n\n", "")
	s.Must("sync")
	again := s.nextJob()
	s.wantIn(again, "Reason: Too literal")
	s.Replace(saleMaster, "ends soon", "ends today")
	s.Must("sync")
	s.deliver(s.nextJob(), "Sale ends today.", "Fin ce soir.")
	s.wantStatus(saleFrench, desk.Translating)
	s.deliver(again, "Delivery is free.", "Port offert.")
	s.wantReview(saleFrench, "Port offert.\n\nFin ce soir.\n")
}

func TestRejectedWordingIsNeverServedAgain(t *testing.T) {
	t.Parallel()
	s := translatedBy(t, "{type: command, command: [sh, translate.sh]}")
	answer := func(script string) { s.Write("translate.sh", "sed '"+script+"'\n") }
	answer("s/.*/quota exceeded/")
	s.Write(saleMaster, threeLines)
	s.Must("sync")
	s.wantFailure("outside (command) cannot take reasons", "reject", saleFrench, "--reason", "Junk", "--to", "translator")
	s.Must("reject", saleFrench, "--reason", "Junk")
	s.Must("reset", saleFrench) // too soon
	answer("s/^/FR /")
	s.Must("reset", saleFrench)
	s.wantReview(saleFrench, "FR Warm boots\n\nFR Delivery is free.\n\nFR Sale ends soon.\n")
	s.Must("approve", saleFrench, "--force")

	const boots = "/content/fr/boots.md"
	answer("s/^/NEW /")
	s.Write("memory/fr.yaml", "segments:\n  Rain coats: Manteaux\n")
	s.Write("content/en/boots.md", "Warm boots\n\nRain coats\n\nSale ends soon.\n")
	s.Must("sync")
	s.Must("comment", boots, "Not any coat", "--line", "3")
	s.Must("reject", boots, "--reason", "Wrong after all", "--line", "1")
	s.Replace(saleMaster, "is free", "is fast") // approving the rest of a page does not vouch for it
	s.Must("sync")
	s.Must("approve", saleFrench, "--force")
	s.Must("reset", boots)
	s.wantReview(boots, "NEW Warm boots\n\nNEW Rain coats\n\nFR Sale ends soon.\n")
	s.Must("memory", "export", s.Path("all.tmx"))
	if tmx := s.Read("all.tmx"); strings.Contains(tmx, "FR Warm") || strings.Contains(tmx, "Manteaux") || !strings.Contains(tmx, "FR Sale") {
		t.Errorf("the memory has:\n%s", tmx)
	}
}

func TestAChatModelIsAskedAgainWithTheReasons(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var prompts []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		var texts map[string]string
		if json.NewDecoder(r.Body).Decode(&request) != nil || json.Unmarshal([]byte(request.Messages[1].Content), &texts) != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		prompts = append(prompts, request.Messages[0].Content)
		for number, text := range texts {
			texts[number] = fmt.Sprintf("V%d %s", min(len(prompts), 2), text)
		}
		content, _ := json.Marshal(texts)
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %q}}]}`, content)
	}))
	defer server.Close()
	s := translatedBy(t, fmt.Sprintf("{type: openai, url: %q}", server.URL))
	s.Replace("signoff.yaml", "  de: {approvers: approvers-de}\n", "")
	s.Write(saleMaster, threeLines)
	s.Must("sync")
	s.Must("reject", saleFrench, "--reason", "Say it formally", "--line", "3", "--to", "translator")
	s.wantReview(saleFrench, "V1 Warm boots\n\nV2 Delivery is free.\n\nV1 Sale ends soon.\n")
	s.Must("reject", saleFrench, "--reason", "Still not", "--line", "3", "--to", "translator")
	s.wantIn(s.Must("comments", saleFrench), "outside has given the rejected wording again")
	s.Must("reject", saleFrench, "--reason", "Only for the author")
	s.Must("reset", saleFrench)
	mu.Lock()
	defer mu.Unlock()
	if len(prompts) != 4 || strings.Contains(prompts[3], "Only for the author") {
		t.Fatalf("the prompts are %q", prompts)
	}
	s.wantIn(prompts[1], `Reason for 1: "Say it formally"`, "V1 Delivery is free.")
}

func TestARejectionGoesBackToAPerson(t *testing.T) {
	t.Parallel()
	s := translatedBy(t, "{type: manual}")
	s.Replace("signoff.yaml", "fr: {approvers: approvers-fr}", "fr: {approvers: approvers-fr, translators: maya}")
	s.Write(saleMaster, "Warm boots\n")
	s.Must("sync")
	s.Write(saleFrench, "Bottes tièdes\n")
	s.Must("sync")
	s.Must("reject", saleFrench, "--reason", "Not lukewarm", "--to", "translator", "--as", "fr1")
	if item := s.item(saleFrench); item.Kind != desk.WorkItem || item.Assignee != "maya" || !strings.Contains(item.Note, "Not lukewarm") || s.Read(saleFrench) != "Bottes tièdes\n" {
		t.Fatalf("the item is %+v", item)
	}
	s.Write(saleFrench, "Bottes chaudes\n")
	s.Must("sync")
	s.Must("complete", saleFrench, "--as", "maya")
	s.Must("approve", saleFrench, "--as", "fr1")
	s.wantLive(saleFrench, "Bottes chaudes\n")
}

func TestAnAgencysFileHasItsContextAndItsNotesComeBack(t *testing.T) {
	t.Parallel()
	s := withAgency(t, "Our Acme boots keep your feet warm all winter.\n")
	s.Write("signoff.yaml", s.Read("signoff.yaml")+"glossary:\n  keep: [Acme]\n  terms: {boots: {fr: bottes}, coat: {fr: manteau}}\n")
	s.Must("sync")
	s.deliver(s.nextJob(), "Our Acme boots keep your feet warm all winter.", "Nos bottes Acme tiennent chaud tout l'hiver.")
	s.Must("approve", saleFrench)
	s.Write(saleMaster, "Our Acme boots keep your feet dry all winter.\n\nSee [boots](https://example.com/b \"Our boots\") and **more**.\n\nEnd with \\</g>.\n\nAcme\n")
	s.Must("sync")
	job := s.nextJob()
	s.wantIn(job, "Due: 20", "Acme,Acme\nboots,bottes", "“boots” is “bottes”", "leads to https://example.com/b", `alttranstype="previous-version"`, "tiennent chaud")

	var pairs []string
	for _, unit := range strings.Split(job, "<trans-unit")[1:] {
		_, source, _ := strings.Cut(unit, "<source>")
		source, _, _ = strings.Cut(source, "</source>")
		pairs = append(pairs, source, strings.NewReplacer("See", "Voir", "boots", "bottes", "more", "plus", "End with", "Finir par").Replace(source))
	}
	job = strings.ReplaceAll(job, ` from="signoff"`, "")
	job = strings.Replace(job, "/b</note>", "/b\nIs [this](x) link right?</note>", 1)
	if said := s.deliver(job, pairs...); strings.Contains(said, "skipped") || strings.Contains(job, "manteau") {
		t.Errorf("sync said:\n%s", said)
	}
	s.wantReview(saleFrench, "Our Acme bottes keep your feet dry all winter.\n\nVoir [bottes](https://example.com/b \"Our bottes\") and **plus**.\n\nFinir par \\</g>.\n\nAcme\n")
	s.deliver(job+"\n", pairs...)
	comments := sitetest.JSON[[]desk.Comment](s.Site, "comments", saleFrench)
	if len(comments) != 1 || comments[0].Actor != "outside" || comments[0].Line != 3 || comments[0].Text != "Is [this](x) link right?" || comments[0].Reworded {
		t.Errorf("the comments are %+v", comments)
	}
}

func TestNoReturnedFileWaitsInSilence(t *testing.T) {
	t.Parallel()
	s := withAgency(t, "Delivery is free for everyone.\n\nTrail Pro\n")
	s.Must("sync")
	job := s.nextJob()
	s.Write("xliff/in/job.sdlrpx", "PK")
	s.wantIn(s.deliver(job), "job.sdlrpx: skipped", "it has no translated unit")
	s.wantIn(s.deliver(job, "Delivery is free for everyone.", "Delivery is free for everyone."), "unit 1 of /content/fr/sale.md until it is translated")
	trados := strings.NewReplacer(saleFrench, `C:\Jobs\fr.xlf`, `target-language="fr"`, `target-language="fr-FR"`).Replace(job)
	s.Write("xliff/in/fr.xlf.SDLXLIFF", sitetest.AgencyReturn(trados, map[string]string{"Delivery is free for everyone.": "Port offert à tous.", "Trail Pro": "Trail Pro"}))
	s.Must("sync")
	s.wantReview(saleFrench, "Port offert à tous.\n\nTrail Pro\n")
}
