package team

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/courier/couriertest"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const basics = `language: en
layout: {master: "content/en/{page}.{ext}", region: "content/{region}/{page}.{ext}"}
translator: pseudo
translators: {pseudo: {type: pseudo}}
groups: {admins: [ops]}
`

// smallOffice has a page for fr1 and fr2, and another for de1. A title of digits stays as it is.
func smallOffice(t *testing.T, more string) *office {
	t.Parallel()
	o := newOffice(t, basics+more+"regions: {fr: {approvers: [fr1, fr2]}, de: {approvers: de1}}\npeople:\n", "fr1", "fr2", "de1")
	master(o.Site, "sale", "1111", "regions: [fr]")
	master(o.Site, "tents", "2222", "regions: [de]")
	return o
}

func (o *office) inbox(person, title string) *terminal {
	o.Helper()
	term := o.connect(person)
	term.shows(o, title)
	term.shows(o, "a approve")
	return term
}

func TestApprovingOverSSH(t *testing.T) {
	for _, owner := range []string{"serve", "another process"} {
		t.Run(owner, func(t *testing.T) {
			o := smallOffice(t, "")
			if owner != "serve" {
				o.Serve()
			}
			o.serve()
			fr1, fr2, de1 := o.inbox("fr1", "1111"), o.inbox("fr2", "1111"), o.inbox("de1", "2222")
			if text, _ := de1.text(); strings.Contains(text, "1111") {
				t.Errorf("de1 sees the French page: %s", text)
			}

			o.newKey(t, "stranger")
			stranger := o.connect("stranger")
			stranger.shows(t, "Permission denied (publickey)")
			if stranger.wait() != 255 {
				t.Errorf("exit status %d", stranger.wait())
			}

			o.Replace("signoff.yaml", "  de1: {", "  # de1: {")
			de1.shows(t, "your key is no longer yours")
			o.connect("de1").shows(t, "Permission denied")

			// The decision can still be undone when the server is told to stop.
			fr1.press("a")
			fr1.shows(t, "✓ Approved")
			fr2.shows(t, "fr1 has already approved")
			o.stop()
			fr1.shows(t, "the server is stopping")
			if live := o.Read("published/content/fr/sale.md"); live != o.Read("content/fr/sale.md") {
				t.Errorf("live: %q", live)
			}
			contains(t, o.Must("history", "--csv"), ",approved,/content/fr/sale.md,fr1,", ",ssh,")
		})
	}
}

func TestServeOutlivesTheOwnerAndKeepsItsKey(t *testing.T) {
	o := smallOffice(t, "")
	owner := o.Serve()
	o.serve()
	fr1 := o.inbox("fr1", "1111")
	must(t, owner.Close())
	master(o.Site, "new", "3333")
	fr1.shows(t, "3333")
	o.stop()

	// A broken settings file leaves the last good keys in force.
	o.Write("signoff.yaml", o.Read("signoff.yaml")+"mistake: [")
	o.serve()
	o.inbox("fr1", "3333").press("q")
	o.log.shows(t, "ssh inbox closed")
	o.stop()
}

func TestServeIsNotReadyWithoutItsKey(t *testing.T) {
	o := smallOffice(t, "")
	o.Must("sync")
	o.Write(".signoff/ssh_host_key", "damaged")
	r := o.Run("serve", "--ssh", "127.0.0.1:0")
	if r.Code != 1 || strings.Contains(r.Err, "msg=ready") || !strings.Contains(r.Err, "SSH host key") {
		t.Errorf("got %+v", r)
	}
}

func TestMailNamesTheAddressThatIsServed(t *testing.T) {
	smtp := couriertest.NewSMTP(t, couriertest.SMTPOptions{})
	o := smallOffice(t, fmt.Sprintf("mail: {host: 127.0.0.1, port: %d, from: signoff@example.com, tls: none}\n", smtp.Settings.Port))
	o.serve()
	o.Must("sync")
	contains(t, smtp.Wait(t, 3)[0].Text, "    ssh -p "+o.port+" 127.0.0.1\n")
	if items := sitetest.JSON[[]desk.Item](o.Site, "inbox", "--all"); len(items) != 2 {
		t.Errorf("got %+v", items)
	}
	o.stop()
}
