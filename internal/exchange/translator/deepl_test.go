package translator

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/site"
)

const testKey = "0f1e2d3c-test-4b5a-6978:fx"

// fakeDeepL enforces DeepL's documented rules, and translates "boots".
type fakeDeepL struct {
	quota    int // texts
	requests []deepLRequest
}

func (f *fakeDeepL) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, message string) {
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(map[string]string{"message": message})
	}
	data, _ := io.ReadAll(r.Body)
	var body deepLRequest
	malformed := func(text string) bool { return xml.Unmarshal([]byte("<a>"+text+"</a>"), new(struct{})) != nil }
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v2/translate":
		refuse(404, "Not found")
	case r.Header.Get("Authorization") != "DeepL-Auth-Key "+testKey:
		refuse(403, "Wrong key "+r.Header.Get("Authorization"))
	case len(data) > 128*1024:
		refuse(413, "Request too large")
	case json.Unmarshal(data, &body) != nil || len(body.Text) == 0 || len(body.Text) > 50:
		refuse(400, "Bad request")
	case !slices.Contains(strings.Fields("EN PT ZH NB"), body.Source):
		refuse(400, "Value for 'source_lang' not supported.")
	case !slices.Contains(strings.Fields("FR FR-CA PT-BR ZH-HANT HI SW"), body.Target):
		refuse(400, "Value for 'target_lang' not supported.")
	case body.Formality != "" && !strings.HasPrefix(body.Formality, "prefer_"):
		refuse(400, "'formality' is not supported for this language.")
	case body.TagHandling != "" && slices.Contains(strings.Fields("HI FR-CA SW"), body.Target):
		refuse(400, "'tag_handling' is not supported for this language.")
	case body.TagHandling == "xml" && slices.ContainsFunc(body.Text, malformed):
		refuse(400, "Tag handling parsing failed, please check input.")
	case f.quota < len(body.Text):
		refuse(456, "Quota exceeded")
	default:
		f.quota -= len(body.Text)
		f.requests = append(f.requests, body)
		var translations []map[string]string
		for _, text := range body.Text {
			translations = append(translations, map[string]string{"text": strings.ReplaceAll(text, "boots", "bottes")})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"translations": translations})
	}
}

func serve(t *testing.T, cfg site.Translator, h http.Handler) Translator {
	t.Helper()
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Setenv("TEST_KEY", testKey+"\r\n")
	cfg.URL, cfg.KeyEnv = server.URL+cfg.URL, "TEST_KEY"
	return open(t, "", cfg)
}

func many(n int, text string) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint(text, " ", i)
	}
	return texts
}

func TestDeepLEscapesOnceWithOrWithoutTagHandling(t *testing.T) {
	const text = boots + ` <g id="1">at <g id="2">Apple</g></g><x id="3"/>`
	for target, sent := range map[string]string{
		"pt-br": boots + ` <g id="1">at <g id="2"><keep>Apple</keep></g></g><x id="3"/>`,
		"zh-tw": boots + ` <g id="1">at <g id="2"><keep>Apple</keep></g></g><x id="3"/>`,
		"hi":    "Tom & Jo's boots < 5 kg <g1>at <g2><x4/></g2></g1><x3/>",
		"fr_ca": "Tom & Jo's boots < 5 kg <g1>at <g2><x4/></g2></g1><x3/>",
		"sw":    "Tom & Jo's boots < 5 kg <g1>at <g2><x4/></g2></g1><x3/>",
	} {
		fake := &fakeDeepL{quota: 1}
		tr := serve(t, site.Translator{Type: site.DeepL, URL: "/v2/", Formality: "more"}, fake)
		expect(t, tr, Request{Source: "en-GB", Target: target, Texts: []string{text}, Context: "Winter", Glossary: glossary}, strings.Replace(text, "boots", "bottes", 1))
		if len(fake.requests) != 1 || fake.requests[0].Text[0] != sent || fake.requests[0].Context != "Winter" {
			t.Errorf("%s: sent %+v", target, fake.requests)
		}
	}
}

func TestDeepLLanguageCodes(t *testing.T) {
	for tag, want := range map[string]string{
		"en-GB": "EN EN-GB", "en": "EN EN-US", "en-AU": "EN EN-GB", "pt-br": "PT PT-BR", "pt": "PT PT-PT",
		"zh-tw": "ZH ZH-HANT", "zh_CN": "ZH ZH-HANS", "zh": "ZH ZH-HANS", "no": "NB NB", "nb-NO": "NB NB",
		"es": "ES ES", "es-MX": "ES ES-419", "es-419": "ES ES-419", "de-AT": "DE DE", "de-CH": "DE DE-CH", "iw": "HE HE", "tl": "TL TL",
		"ku": "KMR KMR", "kmr": "KMR KMR", "ku-TR": "KMR KMR", "ku-Arab": "CKB CKB", "ckb": "CKB CKB", "fa": "FA FA", "fa-AF": "PRS PRS", "prs": "PRS PRS",
		"kok": "GOM GOM", "gom": "GOM GOM", "yue": "YUE YUE", "zh-HK": "ZH ZH-HANT", "cmn": "ZH ZH-HANS", "fil": "TL TL", "in": "ID ID", "sr-Latn": "SR SR", "bho": "BHO BHO",
	} {
		if got := deepLSource(tag) + " " + deepLTarget(tag); got != want {
			t.Errorf("%s: got %s, want %s", tag, got, want)
		}
	}
}

func TestAFreeKeyPicksTheFreeHost(t *testing.T) {
	for key, want := range map[string]string{"a:fx": "https://api-free.deepl.com/v2/translate", "a": "https://api.deepl.com/v2/translate"} {
		t.Setenv("TEST_KEY", key)
		if e, err := (deepL{cfg: site.Translator{KeyEnv: "TEST_KEY"}}).endpoint(); err != nil || e.url.String() != want {
			t.Errorf("%s: %v, %v", key, e.url, err)
		}
	}
}

func TestDeepLBatchesWithinItsLimits(t *testing.T) {
	fake := &fakeDeepL{quota: 1000}
	tr := serve(t, site.Translator{Type: site.DeepL}, fake)
	texts := slices.Concat(many(120, "short"), many(30, strings.Repeat(`"`, 9000)))
	expect(t, tr, french(texts...), texts...)
	if fake.quota != 850 || len(fake.requests[0].Text) != 50 {
		t.Errorf("paid for %d texts", 1000-fake.quota)
	}

	got, err := tr.Translate(t.Context(), french(strings.Repeat("long ", 30000), "boots"))
	if err == nil || !strings.Contains(err.Error(), "128 KiB") || !slices.Equal(got, []string{"", "bottes"}) {
		t.Errorf("one text over the limit: %q, %v", got, err)
	}
}

func TestASpentQuotaHoldsAndKeepsWhatWasPaidFor(t *testing.T) {
	got, err := serve(t, site.Translator{Type: site.DeepL}, &fakeDeepL{quota: 60}).Translate(t.Context(), french(many(120, "boots")...))
	if _, held := errors.AsType[*Held](err); !held || got[49] != "bottes 49" || slices.Index(got, "") != 50 || len(got) != 120 {
		t.Errorf("%q, %v", got, err)
	}
}

func TestAnUnknownLanguageDoesNotHoldTheOthers(t *testing.T) {
	_, err := serve(t, site.Translator{Type: site.DeepL}, &fakeDeepL{}).Translate(t.Context(), Request{Source: "en", Target: "fo", Texts: []string{"a"}})
	if held, ok := errors.AsType[*Held](err); !ok || !held.OneLanguage || !strings.Contains(err.Error(), "EN to FO") {
		t.Error(err)
	}
}

func TestABadOrMissingKeyHolds(t *testing.T) {
	for kind, fake := range map[site.TranslatorType]http.Handler{site.DeepL: &fakeDeepL{}, site.OpenAI: &fakeChat{}} {
		tr := serve(t, site.Translator{Type: kind}, fake)
		for _, key := range []string{"", "wrong-secret", "a\nsecret"} {
			t.Setenv("TEST_KEY", key)
			_, err := tr.Translate(t.Context(), french("one"))
			if _, held := errors.AsType[*Held](err); !held || !strings.Contains(err.Error(), "TEST_KEY") || strings.Contains(err.Error(), "secret") {
				t.Errorf("%s with %q: %v", kind, key, err)
			}
		}
	}
}

func TestStatusesThatEveryServiceShares(t *testing.T) {
	for _, kind := range []site.TranslatorType{site.DeepL, site.OpenAI} {
		for _, c := range []struct {
			status        int
			header, value string
			held          bool
			wait          time.Duration
		}{
			{status: 429, header: "Retry-After", value: "7", wait: 7 * time.Second},
			{status: 503, header: "Retry-After", value: time.Now().Add(48 * time.Hour).UTC().Format(http.TimeFormat), wait: maxRetryAfter},
			{status: 429}, {status: 500}, {status: 504}, {status: 529}, {status: 200},
			{status: 404, held: true},
			{status: 307, header: "Location", value: "/elsewhere", held: true},
		} {
			calls := 0
			tr := serve(t, site.Translator{Type: kind}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				calls++
				if c.header != "" {
					w.Header().Set(c.header, c.value)
				}
				w.WriteHeader(c.status)
				fmt.Fprintf(w, `{"message": "no \u001b[2J %s, %s***"}`, testKey, testKey[:10])
			}))
			_, err := tr.Translate(t.Context(), french("one", "two"))
			_, held := errors.AsType[*Held](err)
			var wait time.Duration
			outage, passes := errors.AsType[*Outage](err)
			if passes {
				wait = outage.RetryAfter
			}
			if passes == held || held != c.held || wait != c.wait || calls != 1 || strings.Contains(err.Error(), testKey[:8]) || strings.Contains(err.Error(), "\x1b") {
				t.Errorf("%s, %d: %d calls, held %v, wait %v: %q", kind, c.status, calls, held, wait, err)
			}
		}
	}
}

func TestASentenceGoesWithItsOwnParagraph(t *testing.T) {
	r := french("Red.", "Sale", "Warm.", "Dry.")
	r.Glossary = site.Glossary{}
	r.Paragraphs = map[string]string{"Red.": "Hats. Red.", "Warm.": "Coats. Warm. Dry.", "Dry.": "Coats. Warm. Dry."}
	deepL, model := &fakeDeepL{quota: 4}, &fakeChat{}
	expect(t, serve(t, site.Translator{Type: site.DeepL, URL: "/v2/"}, deepL), r, r.Texts...)
	var sent []string
	for _, request := range deepL.requests {
		sent = append(sent, fmt.Sprint(request.Text, request.Context))
	}
	if got := strings.Join(sent, "|"); got != "[Sale]|[Warm. Dry.]Coats. Warm. Dry.|[Red.]Hats. Red." {
		t.Errorf("DeepL got %s", got)
	}
	expect(t, serve(t, smallModel, model), r, r.Texts...)
	if len(model.systems) != 1 || !strings.Contains(model.systems[0], `Hats. Red.\nCoats. Warm. Dry."`) {
		t.Errorf("the model got %q", model.systems)
	}
}

func TestDeepLGetsTheGlossarysTerms(t *testing.T) {
	fake := &glossaryDeepL{fakeDeepL: fakeDeepL{quota: 100}, room: 2, kept: []deepLGlossary{{ID: "theirs", Name: "Marketing"}}}
	tr := serve(t, site.Translator{Type: site.DeepL}, fake)
	wantSent := func(target, term, text, glossaryID string) {
		t.Helper()
		terms := map[string]map[string]string{"Cart": {target: term}, "big\tsale ": {target: "soldes"}}
		if _, err := tr.Translate(t.Context(), Request{Source: "en-GB", Target: target, Texts: []string{"Your cart"}, Glossary: site.Glossary{Terms: terms}}); err != nil {
			t.Fatal(err)
		}
		if last := fake.requests[len(fake.requests)-1]; last.Text[0] != text || last.GlossaryID != glossaryID {
			t.Errorf("%s as %s: sent %+v", target, term, last)
		}
	}
	wantSent("fr", "panier", "Your cart", "g1")
	if got, want := fake.kept[1].Dictionaries, (deepLDictionary{"en", "fr", "Cart\tpanier\nbig sale\tsoldes", "tsv"}); len(got) != 1 || got[0] != want {
		t.Errorf("the glossary has %q", got)
	}
	glossaryIDs.Clear() // as a restart does
	wantSent("fr", "panier", "Your cart", "g1")
	wantSent("fr", "chariot", "Your cart", "g2")
	if len(fake.kept) != 2 || fake.kept[0].ID != "theirs" {
		t.Errorf("after a change of the terms, the account has %+v", fake.kept)
	}
	wantSent("pt-br", "carrinho", "Your <keep>carrinho</keep>", "") // the plan has no room
	wantSent("hi", "कार्ट", "Your <x1/>", "")                       // the language has no glossaries
	fake.kept = nil
	wantSent("fr", "chariot", "Your <keep>chariot</keep>", "")
	wantSent("fr", "chariot", "Your cart", "g3")
}
