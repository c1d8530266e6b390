package site

import (
	"cmp"
	"net"
	"net/mail"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// TLSMode is how the connection to a mail server is encrypted.
type TLSMode string

// The modes.
const (
	StartTLS    TLSMode = "starttls"
	ImplicitTLS TLSMode = "tls"
	NoTLS       TLSMode = "none"
)

// Mail says how, and how often, people are mailed.
type Mail struct {
	Host        string
	Port        int
	From        string // an address, or "Name <address>"
	TLS         TLSMode
	User        string        // "" for a server that needs no login
	PasswordEnv string        `yaml:"password_env"`
	Interval    time.Duration `yaml:"-"` // the least time between mails to one person
	Gather      time.Duration `yaml:"-"` // how long a burst is collected
}

type mailFile struct {
	Mail             `yaml:",inline"`
	Interval, Gather yamlfile.Duration
}

var defaultMail = mailFile{Interval: yamlfile.Duration(5 * time.Minute), Gather: yamlfile.Duration(30 * time.Second)}

const implicitTLSPort = 465

var mailPorts = map[TLSMode]int{StartTLS: 587, ImplicitTLS: implicitTLSPort, NoTLS: 25}

func (p *parser) mail() {
	if len(p.doc.Keys("mail")) == 0 {
		return
	}
	m := p.Mail
	host, port, ok := hostAndPort(m.Host)
	switch {
	case !ok:
		p.refuse(at("mail", "host"), `"host" must name the mail server, as in "host: smtp.example.com"`)
	case m.Port != 0 && !isPort(m.Port):
		p.refuse(at("mail", "port"), `"port" must be from 1 to 65535`)
	case m.Port != 0 && port != 0 && m.Port != port:
		p.refuse(at("mail", "port"), `"host" names port %d and "port" names %d; keep one of them`, port, m.Port)
	}
	if _, err := mail.ParseAddress(m.From); err != nil {
		p.refuse(at("mail", "from"), `"from" must be the sender's address, as in "from: signoff@example.com"`)
	}
	port = cmp.Or(m.Port, port)
	if m.TLS == "" && port == implicitTLSPort {
		m.TLS = ImplicitTLS
	}
	m.TLS = choose(p, "TLS mode", cmp.Or(m.TLS, StartTLS), []TLSMode{StartTLS, ImplicitTLS, NoTLS}, at("mail", "tls"))
	p.checkVariableName(m.PasswordEnv, "SMTP_PASSWORD", at("mail", "password_env"))
	switch {
	case (m.User == "") != (m.PasswordEnv == ""):
		p.refuse(at("mail", "user"), `a login needs both "user" and "password_env"; add the other, or remove both`)
	case m.User != "" && m.TLS == NoTLS && host != "localhost" && !net.ParseIP(host).IsLoopback():
		p.refuse(at("mail", "tls"), `the password would cross the network unencrypted; use "tls: starttls" or "tls: tls"`)
	}
	m.Host, m.Port = host, cmp.Or(port, mailPorts[m.TLS])
	m.Mail.Interval, m.Mail.Gather = time.Duration(m.Interval), time.Duration(m.Gather)
	p.s.Mail = &m.Mail
}
