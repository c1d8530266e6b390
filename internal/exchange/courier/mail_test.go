package courier

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/exchange/courier/couriertest"
	"github.com/signoff/signoff/internal/site"
)

var letter = Mail{
	To: "fr1@example.com", ToName: `Camille "Cam" Roux, éd.`, Subject: "9 pages à relire", Text: "Soldes d'été\n.\n-20 % =3D\n", ID: "mail-41",
	Attachments: []Attachment{{"Soldes d'été.html", []byte("<p>été</p>\n")}},
}

func trusting(s *couriertest.SMTP) *x509.CertPool {
	roots := x509.NewCertPool()
	if s.Certificate != nil {
		roots.AddCert(s.Certificate)
	}
	return roots
}

func isRefused(err error) bool {
	var refused *Refused
	return errors.As(err, &refused)
}

func TestMailArrivesInEveryMode(t *testing.T) {
	t.Setenv("PASSWORD", "pass word\n")
	for _, mode := range []site.TLSMode{site.NoTLS, site.StartTLS, site.ImplicitTLS} {
		for _, user := range []string{"", "robot"} {
			s := couriertest.NewSMTP(t, couriertest.SMTPOptions{TLS: mode, User: user, Password: "pass word"})
			s.Settings.PasswordEnv = "PASSWORD"
			if err := sendMail(t.Context(), s.Settings, letter, trusting(s)); err != nil {
				t.Fatalf("%s, user %q: %v", mode, user, err)
			}
			got := s.Wait(t, 1)[0]
			to, err := got.Header.AddressList("To")
			if err != nil || len(to) != 1 || to[0].Name != letter.ToName || !slices.Equal(got.To, []string{letter.To}) ||
				got.Subject != letter.Subject || got.Text != letter.Text || got.Header.Get("Message-ID") != "<mail-41@example.com>" ||
				!maps.Equal(got.Attachments, map[string]string{"Soldes d'été.html": "<p>été</p>\n"}) {
				t.Errorf("%s: %+v, %v", mode, got, err)
			}
		}
	}
}

func TestTextCannotAlterHeaders(t *testing.T) {
	s := couriertest.NewSMTP(t, couriertest.SMTPOptions{})
	for i, text := range []string{
		"plain", "a\r\nBcc: other@example.com\r\n\r\nbody", `a" <other@example.com>, "b`, `é\" (x) <other@example.com>`, "=?utf-8?q?a=0D=0ABcc:_x?=",
		"\x00\x1b[2J\xff\u202e", `../../a.exe"; x="`, strings.Repeat("語", 5000), strings.Repeat("😀", 5000), strings.Repeat("x", 5000), "",
	} {
		m := Mail{To: letter.To, ToName: text, Subject: text, Text: text, ID: text, Attachments: []Attachment{{text, []byte("x")}}}
		if err := SendMail(t.Context(), s.Settings, m); err != nil {
			t.Fatalf("%.40q: %v", text, err)
		}
		all := s.Received()
		got := all[i]
		to, err := got.Header.AddressList("To")
		if err != nil || len(to) != 1 || to[0].Address != letter.To || len(got.To) != 1 ||
			!slices.Equal(slices.Sorted(maps.Keys(got.Header)), slices.Sorted(maps.Keys(all[0].Header))) ||
			strings.ContainsAny(got.Subject+to[0].Name, "\r\n\x1b\u202e") || len(got.Attachments) != 1 {
			t.Errorf("%.40q: %v, %v", text, got.Header, err)
		}
		for name := range got.Attachments {
			if strings.ContainsAny(name, "/\\\"\r\n") || !strings.HasSuffix(name, ".html") {
				t.Errorf("%.40q is attached as %q", text, name)
			}
		}
	}
}

func TestMailFailures(t *testing.T) {
	t.Setenv("RIGHT", "right-secret")
	t.Setenv("WRONG", "wrong-secret")
	login := couriertest.SMTPOptions{User: "robot", Password: "right-secret"}
	for want, c := range map[string]struct {
		server  couriertest.SMTPOptions
		spoil   func(*couriertest.SMTP, *Mail)
		refused bool
	}{
		"451":                     {spoil: func(s *couriertest.SMTP, _ *Mail) { s.Fail(451) }},
		"550":                     {spoil: func(s *couriertest.SMTP, _ *Mail) { s.Fail(550) }, refused: true},
		"not one mail address":    {spoil: func(_ *couriertest.SMTP, m *Mail) { m.To += "\r\nBcc: other@example.com" }, refused: true},
		`check "user"`:            {server: login, spoil: func(s *couriertest.SMTP, _ *Mail) { s.Settings.PasswordEnv = "WRONG" }},
		`and "password_env"`:      {server: login, spoil: func(s *couriertest.SMTP, _ *Mail) { s.Settings.User = "" }},
		"NO_SUCH_NAME is not set": {server: login, spoil: func(s *couriertest.SMTP, _ *Mail) { s.Settings.PasswordEnv = "NO_SUCH_NAME" }},
		`STARTTLS; check "tls"`:   {spoil: func(s *couriertest.SMTP, _ *Mail) { s.Settings.TLS = site.StartTLS }},
		`handshake; check "tls"`:  {spoil: func(s *couriertest.SMTP, _ *Mail) { s.Settings.TLS = site.ImplicitTLS }},
		"SSL_CERT_FILE":           {server: couriertest.SMTPOptions{TLS: site.StartTLS}, spoil: func(s *couriertest.SMTP, _ *Mail) { s.Certificate = nil }},
	} {
		s, m := couriertest.NewSMTP(t, c.server), letter
		c.spoil(s, &m)
		err := sendMail(t.Context(), s.Settings, m, trusting(s))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") || isRefused(err) != c.refused || len(s.Received()) > 0 {
			t.Errorf("got %v (refused: %v), want %q", err, isRefused(err), want)
		}
	}
}

func TestOnlyAFaultOfTheRecipientDropsAMail(t *testing.T) {
	for _, c := range []struct {
		code          int
		reply         string
		refused, down bool
	}{
		{554, "5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied", false, true},
		{504, "5.5.2 <box>: Helo command rejected: need fully-qualified hostname", false, true},
		{550, "5.1.0 <signoff@example.com>: Sender address rejected: User unknown", false, true},
		{550, "Sender verify failed", false, true},
		{554, "5.7.1 <fr1@example.com>: Relay access denied", false, false},
		{550, "relay not permitted", false, false},
		{550, "5.7.54 Unable to deliver", false, false},
		{554, "Transaction failed", false, false},
		{550, "5.1.1 <helo@example.com>: Recipient address rejected: User unknown in relay recipient table", true, false},
		{550, "5.4.1 Recipient address rejected: Access denied", true, false},
		{552, "5.2.2 Mailbox full", true, false},
		{550, "Unrouteable address", true, false},
	} {
		s := couriertest.NewSMTP(t, couriertest.SMTPOptions{Reply: c.reply})
		s.Fail(c.code)
		if err := SendMail(t.Context(), s.Settings, letter); err == nil || isRefused(err) != c.refused || errors.As(err, new(*Down)) != c.down {
			t.Errorf("%d %s: refused %v: %v", c.code, c.reply, isRefused(err), err)
		}
	}
}

func TestASilentServerIsLeftWhenTheContextEnds(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		if conn, err := l.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, "220 hello\r\n")
			_, _ = conn.Read(make([]byte, 1))
			cancel()
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	server := site.Mail{Host: "127.0.0.1", Port: l.Addr().(*net.TCPAddr).Port, From: "signoff@example.com", TLS: site.NoTLS}
	if err := SendMail(ctx, server, letter); !errors.Is(err, context.Canceled) || isRefused(err) {
		t.Errorf("got %v", err)
	}
}
