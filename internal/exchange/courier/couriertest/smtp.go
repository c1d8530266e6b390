// Package couriertest runs a real mail server and a webhook receiver on
// loopback, for tests. It knows nothing of how messages are sent.
package couriertest

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/signoff/signoff/internal/site"
)

// SMTPOptions say what a server demands. The zero value demands nothing.
type SMTPOptions struct {
	TLS            site.TLSMode
	User, Password string
	Reply          string // what follows the code that Fail gives, as "5.7.1 Client host rejected"
}

// SMTP is a mail server. Its Fail takes an SMTP code, given to each recipient.
type SMTP struct {
	inbox[Mail]
	// Settings reach it, once PasswordEnv is set for a server with a login.
	Settings    site.Mail
	Certificate *x509.Certificate // nil without TLS
}

// NewSMTP starts a server, which stops when the test ends.
func NewSMTP(t testing.TB, o SMTPOptions) *SMTP {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &SMTP{Settings: site.Mail{
		Host: "127.0.0.1", Port: l.Addr().(*net.TCPAddr).Port, From: "signoff@example.com", TLS: site.NoTLS, User: o.User,
	}}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		return &session{server: s, demands: o}, nil
	}))
	server.ErrorLog = log.New(io.Discard, "", 0)
	server.MaxLineLength = 1000
	server.AllowInsecureAuth = true
	if o.TLS == site.StartTLS || o.TLS == site.ImplicitTLS {
		web := httptest.NewTLSServer(nil) // only for its loopback certificate
		web.Close()
		s.Settings.TLS, s.Certificate = o.TLS, web.Certificate()
		server.TLSConfig, server.AllowInsecureAuth = &tls.Config{Certificates: web.TLS.Certificates}, false
	}
	if o.TLS == site.ImplicitTLS {
		l = tls.NewListener(l, server.TLSConfig)
	}
	go func() { _ = server.Serve(l) }()
	t.Cleanup(func() {
		_ = server.Close()
		_ = l.Close()
	})
	return s
}

type session struct {
	server   *SMTP
	demands  SMTPOptions
	loggedIn bool
	to       []string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.loggedIn = user == s.demands.User && password == s.demands.Password
		if !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if s.demands.User != "" && !s.loggedIn {
		return &smtp.SMTPError{Code: 530, Message: "log in first"}
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code := int(s.server.code.Load()); code != 0 {
		return &smtp.SMTPError{Code: code, EnhancedCode: smtp.NoEnhancedCode, Message: cmp.Or(s.demands.Reply, "not accepted")}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	m, err := readMail(r)
	if err == nil {
		m.To = s.to
		s.server.add(m)
	}
	return err
}

func (s *session) Reset()        { s.to = nil }
func (s *session) Logout() error { return nil }

// Mail is a message as its reader sees it, decoded by the standard library.
type Mail struct {
	To          []string // from the envelope
	Header      mail.Header
	Subject     string
	Text        string            // with \n line ends
	Attachments map[string]string // by file name
}

func readMail(r io.Reader) (Mail, error) {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return Mail{}, err
	}
	m := Mail{Header: message.Header, Attachments: map[string]string{}}
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")); err != nil {
		return m, err
	}
	err = m.readPart(textproto.MIMEHeader(m.Header), message.Body)
	return m, err
}

func (m *Mail) readPart(header textproto.MIMEHeader, body io.Reader) error {
	_, params, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil {
		return err
	}
	if boundary := params["boundary"]; boundary != "" {
		return m.readParts(multipart.NewReader(body, boundary))
	}
	switch header.Get("Content-Transfer-Encoding") {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	content, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	_, params, _ = mime.ParseMediaType(header.Get("Content-Disposition"))
	if params["filename"] == "" {
		m.Text += strings.ReplaceAll(string(content), "\r\n", "\n")
		return nil
	}
	name, err := new(mime.WordDecoder).DecodeHeader(params["filename"])
	m.Attachments[name] = string(content)
	return err
}

func (m *Mail) readParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = m.readPart(part.Header, part)
		}
		if err != nil {
			return err
		}
	}
}
