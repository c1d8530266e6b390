package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func translatedBy(t *testing.T, translator string) story {
	return story{sitetest.New(t, strings.Replace(sitetest.Settings, "translator: pseudo", "translator: outside", 1)+"  outside: "+translator+"\n")}
}

// Each command is a restart, so the wait outlasts several.
func TestAnAgencyReturnsXLIFFInParts(t *testing.T) {
	t.Parallel()
	s := translatedBy(t, "{type: xliff}")
	s.Replace("signoff.yaml", "  de: {approvers: approvers-de}\n", "")
	s.Write(saleMaster, "Tom & Jo's **sale** < 5 days\n\nDelivery is free.\n")
	s.Write("content/en/boots.md", "Warm boots\n")
	s.Must("sync")
	s.Must("sync")
	sent := slices.Collect(maps.Values(s.tree("xliff/out")))
	if len(sent) != 1 || strings.Count(sent[0], `<trans-unit id="1"`) != 2 || len(s.items()) > 0 {
		t.Fatalf("the outbox has %q, and the inbox %+v", sent, s.items())
	}
	for _, in := range s.instances() {
		if m := in.Metadata; m["translationStatus"] != "submitted" || m["translationJobId"] == "" || m["translationSubmittedAt"] == "" || m["translationCompletedAt"] != "" {
			t.Errorf("while it waits: %v", m)
		}
	}

	const heading = `Tom &amp; Jo's <g id="1">sale</g> &lt; 5 days`
	s.Write("xliff/in/first.xlf", sitetest.AgencyReturn(sent[0], map[string]string{"Warm boots": "Bottes chaudes", heading: `<g id="1">Soldes</g> de Tom &amp; Jo &lt; 5 jours`}))
	s.Write("xliff/in/broken.xlf", "<xliff>\n<file")
	s.wantFailure("xliff/in/broken.xlf:2: ", "sync")
	s.wantStatus(saleFrench, desk.Translating)
	s.Must("approve", "/content/fr/boots.md")
	s.wantLive("/content/fr/boots.md", "Bottes chaudes\n")

	d := s.watch()
	s.Write("xliff/in/broken.xlf", sitetest.AgencyReturn(sent[0], map[string]string{"Delivery is free.": "Livraison offerte."}))
	s.until(d, "the second return", func() bool { return s.inReview(saleFrench, "Livraison") })
	s.Replace(saleFrench, "offerte", "gratuite")
	s.Must("sync")
	s.Must("approve", saleFrench)
	const approved = "**Soldes** de Tom & Jo < 5 jours\n\nLivraison gratuite.\n"
	s.wantLive(saleFrench, approved)

	s.Write("xliff/in/old.xlf", sitetest.AgencyReturn(sent[0], map[string]string{"Delivery is free.": "Port payé."}))
	s.Must("sync")
	if notices := s.Must("notices"); !strings.Contains(notices, "\t/content/fr/sale.md\txliff/in/old.xlf: skipped unit 2 of /content/fr/sale.md as stale") || s.Read(saleFrench) != approved {
		t.Errorf("after a stale return the page is %q, and the notices:\n%s", s.Read(saleFrench), notices)
	}
	if len(s.tree("xliff/out")) != 1 {
		t.Error("something was ordered twice")
	}
}

func TestAMasterChangesWhileTheAgencyWorks(t *testing.T) {
	t.Parallel()
	s := translatedBy(t, "{type: xliff}")
	s.Replace("signoff.yaml", "  de: {approvers: approvers-de}\n", "")
	s.Write(saleMaster, "Save 30%.\n\nDelivery is free.\n")
	s.Must("sync")
	s.Replace(saleMaster, "30%", "40%")
	s.Must("sync")
	ordered := ""
	for name, document := range s.tree("xliff/out") {
		ordered += document
		s.Write("xliff/in/"+name, sitetest.AgencyReturn(document, map[string]string{"Save 30%.": "Gagnez 30%.", "Save 40%.": "Gagnez 40%.", "Delivery is free.": "Port offert."}))
	}
	if out := s.Must("sync"); !strings.HasPrefix(out, "1 copy translated") || strings.Count(out, "as stale") != 1 || !strings.Contains(out, "Save 30%") || strings.Count(ordered, "Delivery") != 1 {
		t.Errorf("sync said:\n%sof the orders:\n%s", out, ordered)
	}
	s.Must("approve", saleFrench)
	s.wantLive(saleFrench, "Gagnez 40%.\n\nPort offert.\n")
}

func TestAnAgencysToolChangesTheSourcesSpaces(t *testing.T) {
	t.Parallel()
	s := translatedBy(t, "{type: xliff}")
	s.Replace("signoff.yaml", "  de: {approvers: approvers-de}\n", "")
	s.Write(saleMaster, "Delivery is free.\n")
	s.Must("sync")
	for name, document := range s.tree("xliff/out") {
		returned := sitetest.AgencyReturn(document, map[string]string{"Delivery is free.": "Port offert."})
		s.Write("xliff/in/"+name, strings.Replace(returned, "Delivery is", "Delivery\u00a0is", 1))
	}
	s.Must("sync")
	s.Must("approve", saleFrench)
	s.wantLive(saleFrench, "Port offert.\n")
}

// A meteredDeepL bills each text, until its quota is spent.
type meteredDeepL struct {
	sync.Mutex
	quota  int
	billed map[string]int
}

func (m *meteredDeepL) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.Lock()
	defer m.Unlock()
	var request struct {
		Text   []string `json:"text"`
		Target string   `json:"target_lang"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Text) > m.quota {
		w.WriteHeader(456)
		fmt.Fprintf(w, `{"message": "Quota exceeded for %s"}`, r.Header.Get("Authorization"))
		return
	}
	m.quota -= len(request.Text)
	var translations []map[string]string
	for _, text := range request.Text {
		m.billed[request.Target+" "+text]++
		translations = append(translations, map[string]string{"text": request.Target + " " + text})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"translations": translations})
}

func TestASpentQuotaShowsOneCauseAndNothingIsPaidTwice(t *testing.T) {
	t.Parallel()
	const key = "7c1e5a90-not-a-real-key"
	service := &meteredDeepL{quota: 60, billed: map[string]int{}}
	server := httptest.NewServer(service)
	defer server.Close()
	s := translatedBy(t, fmt.Sprintf("{type: deepl, url: %q, key_env: TEST_DEEPL_KEY}", server.URL))
	for i := range 30 {
		s.Write(fmt.Sprintf("content/en/p%d.md", i), fmt.Sprintf("Coat %d.\n\nBoots %[1]d.\n\nDelivery is free.\n", i))
	}
	run := func() (string, error) {
		cmd := s.Command("sync")
		cmd.Env = append(cmd.Env, "TEST_DEEPL_KEY="+key)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	out, err := run()
	if err == nil || strings.Count(out, "is on hold") != 1 || strings.Count(out, "\n") != 2 || !strings.Contains(out, "quota") {
		t.Errorf("sync: %v:\n%s", err, out)
	}
	s.wantStatus("/content/de/p9.md", desk.Translating)
	_, _ = run()
	if notices := s.Must("notices"); strings.Count(notices, "\n") != 1 || !strings.Contains(notices, "translator outside is on hold: the DeepL quota is spent") {
		t.Errorf("after two tries in two languages, the admins were told:\n%s", notices)
	}

	service.Lock()
	service.quota = 1000
	service.Unlock()
	if again, err := run(); err != nil || len(s.items()) != 60 {
		t.Fatalf("with a new quota: %v:\n%s", err, again)
	}
	service.Lock()
	defer service.Unlock()
	if times := slices.Collect(maps.Values(service.billed)); len(times) != 2*61 || slices.Max(times) != 1 {
		t.Errorf("billed: %v", service.billed)
	}
	if strings.Contains(out+s.Must("history", "--json")+s.Read(".signoff/state.db"), key) {
		t.Error("the key is in the output or the store")
	}
}

func TestACrashLosesOnlyTheRequestUnderWay(t *testing.T) {
	t.Parallel()
	service := &meteredDeepL{quota: 1000, billed: map[string]int{}}
	var requests atomic.Int32
	third, killed := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 3 {
			close(third)
			<-killed
			return
		}
		service.ServeHTTP(w, r)
	}))
	defer server.Close()
	s := translatedBy(t, fmt.Sprintf("{type: deepl, url: %q, key_env: TEST_DEEPL_KEY}", server.URL))
	s.Replace("signoff.yaml", "  de: {approvers: approvers-de}\n", "")
	var text strings.Builder
	for i := range 160 {
		fmt.Fprintf(&text, "Coat %d.\n\n", i)
	}
	s.Write(saleMaster, text.String())
	first, second := s.Command("sync"), s.Command("sync")
	first.Env, second.Env = append(first.Env, "TEST_DEEPL_KEY=secret"), append(second.Env, "TEST_DEEPL_KEY=secret")
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	<-third
	_, _ = first.Process.Kill(), first.Wait()
	close(killed)

	if out, err := second.CombinedOutput(); err != nil || len(s.items()) != 1 {
		t.Fatalf("after the crash: %v:\n%s", err, out)
	}
	service.Lock()
	defer service.Unlock()
	if times := slices.Collect(maps.Values(service.billed)); len(times) != 160 || slices.Max(times) != 1 {
		t.Errorf("billed: %v", service.billed)
	}
}

func TestADryRunSaysWhoWouldBill(t *testing.T) {
	t.Parallel()
	s := translatedBy(t, "{type: xliff}")
	s.Replace("signoff.yaml", "regions:\n", "regions:\n  es: {translator: pseudo}\n  it: {translator: none}\n")
	s.Write(saleMaster, "Warm boots\n")
	const want = "40 characters would go to translators; the memory has 0 more (0%).\n  20 to outside\n  10 to pseudo\n  10 are for regions with no translator"
	if out := s.Must("sync", "--dry-run"); !strings.Contains(out, want) {
		t.Errorf("the dry run says:\n%s", out)
	}
}
