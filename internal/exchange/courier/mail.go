package courier

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// Mail is a message to one person. Any of its text may be a user's.
type Mail struct {
	To, ToName    string
	Subject, Text string
	// ID makes the Message-ID. Keep it across retries, and unique across sites:
	// mailboxes drop a message whose id they have seen.
	ID          string
	Attachments []Attachment
}

// Attachment is a web page, sent as it is.
type Attachment struct {
	Name string
	HTML []byte
}

const mailTimeout = 2 * time.Minute

// SendMail returns nil once the server has taken m.
func SendMail(ctx context.Context, server site.Mail, m Mail) error {
	return sendMail(ctx, server, m, nil)
}

// sendMail trusts roots, or the system's if that is nil.
func sendMail(ctx context.Context, server site.Mail, m Mail, roots *x509.CertPool) error {
	ctx, cancel := context.WithTimeout(ctx, mailTimeout)
	defer cancel()
	message, err := compose(server.From, m)
	if err == nil {
		err = deliver(ctx, server, message, &tls.Config{ServerName: server.Host, RootCAs: roots})
	}
	if err != nil {
		return fmt.Errorf("mail %s through %s: %w", oneLine(m.To, 100), net.JoinHostPort(server.Host, strconv.Itoa(server.Port)), err)
	}
	return nil
}

func compose(sender string, m Mail) (*gomail.Msg, error) {
	from, err := mail.ParseAddress(sender)
	if err != nil {
		return nil, fmt.Errorf(`read "from": %w`, err)
	}
	to, err := mail.ParseAddress(m.To)
	if err != nil {
		return nil, &Refused{errors.New("this is not one mail address; correct it in the settings")}
	}
	to.Name = headerText(m.ToName, 60)

	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(from)
	message.ToMailAddress(to)
	message.Subject(headerText(m.Subject, 200))
	if m.ID != "" {
		message.SetMessageIDWithValue(safeID(m.ID) + from.Address[strings.LastIndex(from.Address, "@"):])
	}
	// So that no out-of-office reply comes back.
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader(gomail.HeaderXAutoResponseSuppress, "All")
	message.SetBodyString(gomail.TypeTextPlain, termsafe.Text(m.Text))
	for _, a := range m.Attachments {
		if err := message.AttachReader(fileName(a.Name), bytes.NewReader(a.HTML), gomail.WithFileContentType("text/html; charset=utf-8")); err != nil {
			return nil, err
		}
	}
	return message, nil
}

// headerText also splits "=?", which a reader would decode to anything at all.
func headerText(text string, limit int) string {
	return strings.ReplaceAll(oneLine(text, limit), "=?", "= ?")
}

// fileName makes a name that is saved as one web page on any system.
func fileName(name string) string {
	const maxBytes = 200 // encoded, it must fit SMTP's line of 1,000
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|;=`, r) {
			return '-'
		}
		return r
	}, oneLine(strings.TrimSuffix(name, ".html"), maxBytes))
	name = strings.ToValidUTF8(name[:min(len(name), maxBytes)], "")
	return cmp.Or(strings.Trim(name, "-. "), "page") + ".html"
}

func deliver(ctx context.Context, server site.Mail, message *gomail.Msg, trust *tls.Config) error {
	options := []gomail.Option{
		gomail.WithPort(server.Port), gomail.WithTimeout(mailTimeout), gomail.WithTLSConfig(trust),
		gomail.WithDialContextFunc(func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			// The library heeds ctx only while dialling, and leaves a failed login's connection open.
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			if server.TLS == site.ImplicitTLS {
				return tls.Client(conn, trust), nil
			}
			return conn, nil
		}),
	}
	if server.TLS == site.ImplicitTLS || server.TLS == site.NoTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if server.User != "" {
		password, err := secret(server.PasswordEnv)
		if err != nil {
			return &Down{err}
		}
		options = append(options, gomail.WithUsername(server.User), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	client, err := gomail.NewClient(server.Host, options...)
	if err != nil {
		return err
	}
	// What goes wrong after the server has taken the mail must not send it twice.
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() {
		return nil
	}
	sending, _ := errors.AsType[*gomail.SendError](err)
	if ctx.Err() != nil || sending.ErrorCode() == 0 || sending.Reason == gomail.ErrSMTPMailFrom || sending.ErrorCode() >= 500 && blamesSender().MatchString(replyWords(err)) {
		return &Down{cmp.Or(ctx.Err(), explain(err))}
	}
	return explain(err)
}

// A server may report at RCPT, or after the message, that it refuses the client or the sender. Postfix does by default.
var (
	blamesSender = lazy.Regexp(`(?i)\b5\.1\.[78]\b|\b(client host|helo|ehlo|sender (address|verif\w+)|sendas\w*|spamhaus|dnsbl|(black|block).?list\w*)\b`)
	blamesSetUp  = lazy.Regexp(`(?i)\b5\.[57]\.\d+\b|\b(relay(ing)? (access|denied|not)|(to|not) relay|authenticat\w+|not verified|policy)\b`)
	blamesMail   = lazy.Regexp(`\b5\.([126]\.\d+|3\.4|4\.1)\b`)
	mailAddress  = lazy.Regexp(`\S+@\S+`)
)

// replyWords returns a failure's words without addresses, which may hold any word.
func replyWords(err error) string { return mailAddress().ReplaceAllString(err.Error(), "") }

// isForGood reports whether a 5xx reply is about the recipient or the message, so that no change of the set-up would help.
func isForGood(sending *gomail.SendError) bool {
	const firstOfMailbox, lastOfMailbox = 550, 553
	switch words, code := replyWords(sending), sending.ErrorCode(); {
	case blamesSender().MatchString(words):
		return false
	case blamesMail().MatchString(words):
		return true
	case blamesSetUp().MatchString(words):
		return false
	default:
		return code >= firstOfMailbox && code <= lastOfMailbox || sending.Reason != gomail.ErrSMTPRcptTo
	}
}

// explain adds the remedy, and keeps the server's words from driving a terminal.
func explain(err error) error {
	const loginNeeded, loginFailed = 530, 535
	cause := oneLine(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "dial failed: "), "send failed: "), 300)
	var reply *textproto.Error
	sending, _ := errors.AsType[*gomail.SendError](err)
	switch {
	case sending.ErrorCode() == loginNeeded, errors.As(err, &reply) && reply.Code == loginFailed:
		return fmt.Errorf(`%s; check "user" and "password_env"`, cause)
	case sending.ErrorCode() >= 500 && sending.Reason == gomail.ErrSMTPMailFrom:
		return fmt.Errorf(`%s; check "from"`, cause)
	case sending.ErrorCode() >= 500 && isForGood(sending):
		return &Refused{errors.New(cause)}
	case sending.ErrorCode() >= 500:
		return fmt.Errorf(`%s; have the server take mail from this machine, or check "from" and "user"`, cause)
	case errors.As(err, new(tls.RecordHeaderError)), strings.Contains(cause, "STARTTLS"):
		return fmt.Errorf(`%s; check "tls" and "port"`, cause)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf(`%s; check "host", or name your authority's certificate in SSL_CERT_FILE`, cause)
	}
	return errors.New(cause)
}
