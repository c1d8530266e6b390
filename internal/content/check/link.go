package check

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// Links warns of links that are missing, new or lead elsewhere. Addresses
// written out in the prose count as links.
func (c *Checker) Links(source, target Text) []desk.Check {
	from, to := source.links(), target.links()
	regional := func(link string) string {
		return linkIdentity(link, c.rules.Target.String(), c.target.base, c.rules.Region)
	}
	places := lists.Map(to, regional)
	var found []desk.Check
	var missing, added []string
	used := make([]bool, len(to))
	for _, link := range from {
		link = c.moved(link)
		want := link
		if c.rules.Link != nil {
			want = c.rules.Link(link)
		}
		wanted := []string{linkIdentity(link, c.rules.Source.String(), c.source.base), regional(want)}
		present := false
		for i := range to {
			if to[i] == link && want != link && slices.Contains(source.Links, link) {
				found = append(found, warn(Link, "%s leads to the master's page; this region's is %s", link, want)...)
			}
			if to[i] == link || slices.Contains(wanted, places[i]) {
				used[i], present = true, true
			}
		}
		if !present {
			missing = append(missing, want)
		}
	}
	for i, link := range to {
		if !used[i] {
			added = append(added, link)
		}
	}
	if len(missing)+len(added) > 0 {
		found = append(found, warn(Link, "%s", Difference(missing, added))...)
	}
	return found
}

// moved returns a relative path of the source as the copy's folder needs it.
func (c *Checker) moved(link string) string {
	end := strings.IndexAny(link+"#", "?#")
	if to, ok := c.rules.Moved[link[:end]]; ok {
		return to + link[end:]
	}
	return link
}

// linkIdentity reduces a link to the page that it means, in whatever language: it
// drops the languages' names from the host, the path and the query, and the
// fragment, which follows a translated heading.
func linkIdentity(link string, languages ...string) string {
	u, err := url.Parse(link)
	if err != nil || u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https" {
		return link
	}
	isLanguage := func(part string) bool {
		base, region, regional := strings.Cut(strings.ReplaceAll(part, "_", "-"), "-")
		return part == "" || slices.ContainsFunc(languages, func(l string) bool {
			return strings.EqualFold(part, l) || regional && len(region) == 2 && strings.EqualFold(base, l)
		})
	}
	host := strings.Split(strings.ToLower(u.Host), ".")
	if len(host) > 2 && (host[0] == "www" || isLanguage(host[0])) {
		host = host[1:]
		if host[0] == "wikipedia" { // whose articles have another name in each language
			return "wikipedia"
		}
	}
	query := u.Query()
	for key, values := range query {
		if isLanguage(values[0]) {
			delete(query, key)
		}
	}
	path := slices.DeleteFunc(strings.Split(norm.NFC.String(u.Path), "/"), isLanguage)
	return strings.Join(host, ".") + "/" + strings.Join(path, "/") + "?" + query.Encode()
}

var address = lazy.Regexp(`https?://[!#-;=?-~]*[\w/#=]|[\w.+-]+@[\w-]+(\.[\w-]+)+`)

func hasAddress(prose string) bool {
	return strings.Contains(prose, "://") || strings.Contains(prose, "@")
}

// links returns each link once.
func (t Text) links() []string {
	all := t.Links
	if hasAddress(t.Prose) {
		all = slices.Concat(all, address().FindAllString(t.Prose, -1))
	}
	return lists.Distinct(lists.Map(all, func(link string) string { return strings.TrimPrefix(link, "mailto:") }))
}

// withoutAddresses leaves what the checks of wording should read.
func withoutAddresses(prose string) string {
	if !hasAddress(prose) {
		return prose
	}
	return address().ReplaceAllString(prose, " ")
}
