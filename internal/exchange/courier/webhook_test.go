package courier

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/signoff/signoff/internal/exchange/courier/couriertest"
	"github.com/signoff/signoff/internal/site"
)

var rejection = Event{
	ID: "event-7", Type: site.EventRejected, Time: time.Date(2026, 8, 28, 9, 0, 0, 5, time.FixedZone("", 7200)),
	Page: "/content/fr/_sale.md", Title: "Soldes", Region: "fr", Revision: "ab12", Actor: "fr1", Text: "wrong discount",
}

func TestPostIsSignedAndKeepsItsID(t *testing.T) {
	receiver := couriertest.NewWebhook(t)
	t.Setenv("KEY", couriertest.Secret)
	t.Setenv("ADDRESS", receiver.URL+"\n")
	for _, hook := range []site.Webhook{{URL: receiver.URL, SecretEnv: "KEY"}, {URLEnv: "ADDRESS", Format: site.Text}} {
		if err := Post(t.Context(), hook, rejection); err != nil {
			t.Fatal(err)
		}
	}
	for i, want := range []couriertest.Post{
		{ID: "event-7", Signed: true, Body: `{"type":"rejected","timestamp":"2026-08-28T07:00:00Z","data":{"page":"/content/fr/_sale.md",` +
			`"title":"Soldes","region":"fr","campaign":"","revision":"ab12","actor":"fr1","text":"wrong discount"}}`},
		{ID: "event-7", Body: "{\"text\":\"Rejected: `Soldes` `/content/fr/_sale.md` in `fr` by `fr1`\\n`wrong discount`\"}"},
	} {
		if got := receiver.Wait(t, 2)[i]; got != want {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestAnIDThatCannotStandInAHeaderIsHashed(t *testing.T) {
	for _, id := range []string{"a.b", "a\r\nb", "a@b", strings.Repeat("a", 65)} {
		if got := safeID(id); !regexp.MustCompile(`^\w{32}$`).MatchString(got) || got == safeID(id+"x") {
			t.Errorf("%q became %q", id, got)
		}
	}
}

func TestChatTextIsNeverMarkupOrAMention(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	want := regexp.MustCompile(`^<p>Rejected: <code>[^<]+</code> by <code>[^<]+</code>\n<code>[^<]+</code></p>\n$`)
	for _, text := range []string{
		"<!channel> <@U1> <users/all> @everyone", "` **a** `", "```\n# a\n\n> b", "[a](https://example.com) www.example.com", `a\`, "~~a~~ | _b_",
	} {
		got := Event{Type: site.EventRejected, Title: text, Actor: text, Text: text}.chatMessage().Text
		var html bytes.Buffer
		if err := markdown.Convert([]byte(got), &html); err != nil || !want.Match(html.Bytes()) || strings.ContainsAny(got, "<>@") {
			t.Errorf("%q became %q, shown as %s", text, got, &html)
		}
	}
}

func TestTeamsGetsACardInWhichTextStaysText(t *testing.T) {
	receiver := couriertest.NewWebhook(t)
	e := Event{ID: "event-7", Type: site.EventRejected, Title: "[Soldes](/a)", Region: "fr", Text: "<at>All</at>\n{{DATE(2026-08-28T07:00:00Z)}}"}
	if err := Post(t.Context(), site.Webhook{URL: receiver.URL, Format: site.Teams}, e); err != nil {
		t.Fatal(err)
	}
	const want = `{"type":"message","attachments":[{"contentType":"application/vnd.microsoft.card.adaptive","contentUrl":null,"content":{` +
		`"$schema":"http://adaptivecards.io/schemas/adaptive-card.json","type":"AdaptiveCard","version":"1.2","body":[` +
		`{"type":"RichTextBlock","spacing":"none","inlines":[{"type":"TextRun","text":"Rejected: [Soldes](/a)","weight":"bolder"}]},` +
		`{"type":"RichTextBlock","spacing":"none","inlines":[{"type":"TextRun","text":"Region: ","isSubtle":true},{"type":"TextRun","text":"fr"}]},` +
		`{"type":"RichTextBlock","spacing":"small","inlines":[{"type":"TextRun","text":"＜at＞All＜/at＞ ｛｛DATE(2026-08-28T07:00:00Z)｝｝"}]}]}}]}`
	if got := receiver.Wait(t, 1)[0].Body; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	long := strings.Repeat("😀&", 5000)
	if body, _ := (Event{Page: long, Title: long, Region: long, Campaign: long, Actor: long, Text: long}).encode(site.Teams); len(body) > 28_000 {
		t.Errorf("a card of %d bytes is more than Teams takes", len(body))
	}
}

func TestAnswers(t *testing.T) {
	elsewhere := couriertest.NewWebhook(t)
	for _, c := range []struct {
		status     int
		retryAfter string
		refused    bool
		wait       time.Duration
	}{
		{status: 302}, {status: 307}, {status: 401}, {status: 404}, {status: 500}, {status: 429, retryAfter: "soon"},
		{status: 400, refused: true}, {status: 410, refused: true},
		{status: 429, retryAfter: "120", wait: 2 * time.Minute},
		{status: 503, retryAfter: "Fri, 01 Jan 2100 00:00:00 GMT", wait: longestWait},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", elsewhere.URL+r.URL.Path)
			w.Header().Set("Retry-After", c.retryAfter)
			http.Error(w, r.URL.Path, c.status)
		}))
		err := Post(t.Context(), site.Webhook{Name: "ci", URL: server.URL + "/hidden"}, rejection)
		server.Close()
		busy := &Busy{}
		errors.As(err, &busy)
		if err == nil || isRefused(err) != c.refused || busy.Wait != c.wait || strings.Contains(err.Error(), "hidden") || len(elsewhere.Received()) > 0 {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestErrorsKeepSecrets(t *testing.T) {
	receiver := couriertest.NewWebhook(t)
	untrusted := httptest.NewTLSServer(nil)
	defer untrusted.Close()
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	for want, env := range map[string][2]string{
		"ADDRESS is not set":       {"", couriertest.Secret},
		"KEY is not set":           {receiver.URL, ""},
		"KEY is not a signing key": {receiver.URL, "hidden!"},
		"starts with https://":     {receiver.URL + "/hidden%zz", couriertest.Secret},
		"its address is not one":   {"hidden", couriertest.Secret},
		"not trusted":              {untrusted.URL + "/hidden", couriertest.Secret},
		"does not speak https":     {strings.Replace(receiver.URL, "http", "https", 1) + "/hidden", couriertest.Secret},
		"without an answer":        {hangsUp.URL + "/hidden", couriertest.Secret},
	} {
		t.Setenv("ADDRESS", env[0])
		t.Setenv("KEY", env[1])
		err := Post(t.Context(), site.Webhook{Name: "chat", URLEnv: "ADDRESS", SecretEnv: "KEY"}, rejection)
		if err == nil || !strings.Contains(err.Error(), want) || isRefused(err) || regexp.MustCompile(`hidden|127\.0`).MatchString(err.Error()) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
