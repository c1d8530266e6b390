package site

import (
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// The errors in this file quote no value, as one may be a pasted secret.

var variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// checkVariableName checks an optional key that names an environment variable.
func (p *parser) checkVariableName(name, example string, where []string) {
	if name != "" && (!variableName().MatchString(name) || strings.HasPrefix(name, "whsec_")) {
		p.refuse(where, "%q must be the name of an environment variable, such as %s; put the value itself in that variable", where[len(where)-1], example)
	}
}

// webAddress returns the empty address for one that it refuses.
func (p *parser) webAddress(text string, where []string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		p.refuse(where, `"url" must be an address that starts with https:// or http://`)
		return &url.URL{}
	}
	return u
}

func (p *parser) address() {
	if p.URL == "" {
		return
	}
	u := p.webAddress(p.URL, at("url"))
	if u.User != nil || strings.ContainsAny(p.URL, "?#") {
		p.refuse(at("url"), `"url" starts every page's address, so it takes no login, ? or #; write it as in https://example.com/shop`)
	}
	p.s.URL = strings.TrimRight(u.String(), "/")
}

var hostName = lazy.Regexp(`^\w[\w.-]*$`)

// hostAndPort reads "host" or "host:port". The port is 0 if there is none.
func hostAndPort(text string) (host string, port int, ok bool) {
	host, digits, err := net.SplitHostPort(text)
	if err != nil {
		host = strings.Trim(text, "[]")
		return host, 0, isHost(host)
	}
	port, err = strconv.Atoi(digits)
	return host, port, err == nil && isPort(port) && isHost(host)
}

func isHost(name string) bool {
	return hostName().MatchString(name) || net.ParseIP(name) != nil
}

func isPort(n int) bool { return n >= 1 && n <= 65535 }
