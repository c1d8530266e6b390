package generator

import (
	"net/url"
	"strings"
)

// Prefix returns the folder of the built site that a file's language is served in.
func (p *Project) Prefix(f File) string {
	if h, ok := p.rules.(*hugoSite); ok && h.locate(f).language != h.Language {
		return h.locate(f).language
	}
	return f.Region
}

// HostOf returns the address of the server of a file's language, where each has its own, or "".
func (p *Project) HostOf(f File) string {
	h, ok := p.rules.(*hugoSite)
	if !ok {
		return ""
	}
	locale, _ := p.Locale(h.locate(f).language)
	return locale.Host
}

// hostName returns the host of a site's address, or "".
func hostName(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}
