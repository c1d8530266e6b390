package team

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/courier/couriertest"
	"github.com/signoff/signoff/internal/test/sitetest"
)

type mailbag struct {
	*sitetest.Site
	server *couriertest.SMTP
	read   int
}

// mailed returns a site on which everyone has an address. timing is more of the mail's settings.
func mailed(t *testing.T, timing string) *mailbag {
	t.Parallel()
	server := couriertest.NewSMTP(t, couriertest.SMTPOptions{})
	people := "people:\n"
	for _, person := range []string{"fr1", "fr2", "de1", "lead", "ops"} {
		people += fmt.Sprintf("  %s: {email: %[1]s@example.com}\n", person)
	}
	return &mailbag{server: server, Site: sitetest.New(t, strings.Replace(sitetest.Settings, "people:\n", people, 1)+
		fmt.Sprintf("mail: {host: 127.0.0.1, port: %d, from: signoff@example.com, tls: none%s}\n", server.Settings.Port, timing))}
}

// expect returns the mail since its last call, which must be one to each of the people and no more.
func (b *mailbag) expect(people ...string) map[string]couriertest.Mail {
	b.Helper()
	fresh := b.server.Wait(b, b.read+len(people))[b.read:]
	b.read += len(fresh)
	var got []string
	mails := map[string]couriertest.Mail{}
	for _, m := range fresh {
		person := strings.TrimSuffix(strings.Join(m.To, " "), "@example.com")
		got, mails[person] = append(got, person), m
	}
	slices.Sort(got)
	if !slices.Equal(got, people) {
		b.Fatalf("mail went to %v, want %v: %+v", got, people, fresh)
	}
	return mails
}

func TestABurstIsOneMailAPerson(t *testing.T) {
	b := mailed(t, "")
	b.Write("signoff.yaml", b.Read("signoff.yaml")+"ssh: {address: 'signoff.example.com:2222'}\n")
	for _, name := range strings.Fields("a b c d e f g h i") {
		master(b.Site, name, "Page "+name)
	}
	b.Must("sync")
	m := b.expect("de1", "fr1", "fr2")["fr1"]
	contains(t, m.Subject, "9 pages wait for you")
	contains(t, m.Text, "\n    ssh -p 2222 signoff.example.com\n", "/content/fr/a.md", "/content/fr/i.md")
	if len(m.Attachments) != 9 || strings.Contains(m.Text, "/de/") {
		t.Errorf("%d attachments, and the text:\n%s", len(m.Attachments), m.Text)
	}
	for name, html := range m.Attachments {
		contains(t, html, "All about "+name[:1], "/content/fr/"+name[:1]+".md")
	}
	b.Must("sync")
	b.expect()
}

func TestCommentsAreOneMail(t *testing.T) {
	b := mailed(t, "")
	master(b.Site, "sale", "Sale")
	b.Must("sync")
	b.expect("de1", "fr1", "fr2")
	b.Must("comment", "content/fr/sale.md", "One\r\nBcc: eve@example.com\x1b[2J", "--as", "fr1")
	b.Must("comment", "content/fr/sale.md", "Two", "--as", "fr1")
	b.Must("sync")
	m := b.expect("fr2", "maya")["maya"]
	contains(t, m.Subject, "2 comments")
	contains(t, m.Text, "fr1 commented", "One\n    Bcc: eve@example.com␛[2J", "Two", "/content/fr/sale.md")
}

func TestMailOfOutcomes(t *testing.T) {
	b := mailed(t, "")
	const hostile = "x\r\nBcc: eve@example.com\r\n\r\n.\r\n<script>alert(1)</script> =?utf-8?q?=0A?= \x1b[2J"
	master(b.Site, "sale", "<img src=x onerror=alert(1)>\r\nBcc: eve@example.com", "campaignId: summer")
	b.Must("sync")
	mails := []couriertest.Mail{b.expect("de1", "fr1", "fr2")["fr1"]}

	b.Must("reject", "content/fr/sale.md", "--as", "fr1", "--reason", hostile)
	b.Must("sync")
	mails = append(mails, b.expect("maya")["maya"])
	contains(t, mails[1].Subject, "1 page was rejected")
	contains(t, mails[1].Text, "fr1 rejected", "<script>", "/content/fr/sale.md")
	for _, m := range mails {
		if m.Header.Get("Bcc") != "" || strings.Contains(m.Text, "\nBcc") || strings.Contains(m.Text, "\x1b") {
			t.Errorf("the text escaped: %+v", m)
		}
		for _, html := range m.Attachments {
			if strings.Contains(html, "<img src=x") {
				t.Errorf("the title is markup in:\n%s", html)
			}
		}
	}

	// An item that is decided before its mail goes is left out.
	b.Must("start", "regional-campaign-approval", "content/fr/sale.md")
	b.Must("approve", "content/fr/sale.md", "content/de/sale.md", "--force")
	b.Must("sync")
	contains(t, b.expect("lead", "maya")["maya"].Text, "summer is live everywhere: 2 pages")

	b.Write("content/en/broken.md", "---\ntitle: [\n---\n")
	fails(b.Site, "broken.md", "sync")
	contains(t, b.expect("ops")["ops"].Text, "1 failure", "content/en/broken.md")
}

func TestAnAuthorHearsThatTheirPageCannotBeRead(t *testing.T) {
	b := mailed(t, "")
	master(b.Site, "new", "New", "publishAt: Friday")
	fails(b.Site, "new.md", "sync")
	contains(t, b.expect("maya", "ops")["maya"].Text, `content/en/new.md:2: cannot read "Friday"`)

	// Where the page no longer says who wrote it, its last revision does.
	master(b.Site, "new", "New", "draft: true")
	b.Must("sync")
	b.Write("content/en/new.md", "---\ntitle: [\n---\n")
	fails(b.Site, "new.md", "sync")
	b.expect("maya", "ops")
}

func TestMailFollowsTheWork(t *testing.T) {
	b := mailed(t, "")
	master(b.Site, "a", "First", "regions: [de]")
	b.Must("sync")
	contains(t, b.expect("de1")["de1"].Text, "signoff -C "+b.Dir+" --as de1")
	b.Must("away", "--as", "de1", "--deputy", "fr2", "--until", "2099-08-28 09:00 UTC")
	b.Must("sync")
	contains(t, b.expect("fr2")["fr2"].Text, "de1 is away until Fri 28 Aug 09:00 UTC", "1 page waits for you", "/content/de/a.md")
	master(b.Site, "b", "Second", "regions: [de]")
	b.Must("sync")
	contains(t, b.expect("de1", "fr2")["fr2"].Text, "/content/de/b.md")

	// An item that is passed on twice is mailed to whoever has it by then.
	b.Must("delegate", "content/de/b.md", "--to", "lead")
	b.Must("delegate", "content/de/b.md", "--to", "fr1")
	b.Must("sync")
	b.expect("fr1")
}

func TestAnEscalationIsMailed(t *testing.T) {
	b := mailed(t, ", gather: 0s")
	b.Replace("workflows/models/regional-campaign-approval.yaml", "after: 24h", "after: 1ms")
	master(b.Site, "a", "First", "regions: [de]")
	b.Serve()
	contains(t, b.expect("de1", "lead")["lead"].Subject, "1 page waits for you (1 overdue)")
}

func TestADeadMailServerOnlyDelays(t *testing.T) {
	b := mailed(t, "")
	// This server hangs up on every caller.
	dead, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer dead.Close()
	go func() {
		for conn, err := dead.Accept(); err == nil; conn, err = dead.Accept() {
			_ = conn.Close()
		}
	}()
	alive, down := fmt.Sprint("port: ", b.server.Settings.Port), fmt.Sprint("port: ", dead.Addr().(*net.TCPAddr).Port)
	b.Replace("signoff.yaml", alive, down)
	master(b.Site, "a", "First")
	master(b.Site, "b", "Second")
	if r := b.Run("sync"); r.Code != 1 || strings.Count(r.Err, "mail waits") != 1 {
		t.Errorf("want one cause, got %+v", r)
	}
	contains(t, b.Must("approve", "content/fr/a.md", "--as", "fr1"), "live")
	b.Must("reject", "content/de/a.md", "--as", "de1", "--reason", "too plain")

	b.Replace("signoff.yaml", down, alive)
	b.server.Fail(451)
	fails(b.Site, "451", "sync")
	b.server.Fail(0)
	b.Must("sync")
	mails := b.expect("de1", "fr1", "fr2", "maya")
	contains(t, mails["fr2"].Text, "1 page waits", "/content/fr/b.md")
	contains(t, mails["maya"].Text, "too plain")

	// An address that is refused for good is told to the admins.
	b.server.Fail(550)
	master(b.Site, "c", "Third", "regions: [de]")
	b.Must("sync")
	contains(t, b.Must("notices"), "a mail to de1 was not delivered")
}

func TestWebhooksGetEachEventOnceInOrder(t *testing.T) {
	t.Setenv("HOOK_SECRET", couriertest.Secret)
	hook, chat := couriertest.NewWebhook(t), couriertest.NewWebhook(t)
	s := sitetest.New(t, sitetest.Settings+fmt.Sprintf(`webhooks:
  ci: {url: %q, secret_env: HOOK_SECRET}
  chat: {url: %q, format: text, events: [rejected]}
agents:
  live: {type: directory, path: published}
  mirror: {type: directory, path: mirror}
`, hook.URL, chat.URL))
	hook.Fail(http.StatusServiceUnavailable)
	master(s, "sale", "Sale", "campaignId: summer", "regions: [fr]")
	fails(s, "503", "sync")
	s.Must("reject", "content/fr/sale.md", "--reason", "ask <!channel> `now`")
	contains(t, chat.Wait(t, 1)[0].Body, "Rejected:", "`ask ＜!channel＞ ˋnowˋ`")
	s.Must("start", "regional-campaign-approval", "content/fr/sale.md")
	s.Must("approve", "content/fr/sale.md")

	// A new agent's catching up is no event.
	hook.Fail(0)
	s.Write("signoff.yaml", s.Read("signoff.yaml")+"  third: {type: directory, path: third}\n")
	s.Must("sync")
	s.Must("scheduled", "move", "content/fr/sale.md", "--unpublish", "--to", "now")
	s.Must("rollback", "content/fr/sale.md")
	s.Must("sync")

	var kinds []string
	ids := map[string]bool{}
	for _, post := range hook.Received() {
		var event struct{ Type string }
		must(t, json.Unmarshal([]byte(post.Body), &event))
		kinds = append(kinds, event.Type)
		if !post.Signed || ids[post.ID] {
			t.Errorf("unsigned or repeated: %+v", post)
		}
		ids[post.ID] = true
	}
	const want = "assigned rejected assigned approved published campaign-live unpublished published campaign-live"
	if got := strings.Join(kinds, " "); got != want || len(chat.Received()) != 1 {
		t.Errorf("events: %s\nwant:   %s\nand %d for chat", got, want, len(chat.Received()))
	}
	if pages := sitetest.JSON[[]desk.Page](s, "pages"); pages[0].Status != desk.Live {
		t.Errorf("got %+v", pages)
	}
}
