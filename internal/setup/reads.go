package setup

import (
	"regexp"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// Steers reports whether a page could take another way through the workflows if one
// of its properties had another value: a launcher would judge it differently, or a
// model's rule or script names the property.
func (s *Setup) Steers(path string, properties map[string]string, key, other string) bool {
	changed := map[string]string{key: other}
	for k, v := range properties {
		if k != key {
			changed[k] = v
		}
	}
	const anyEvent = ^watcher.EventMask(0)
	for _, l := range s.Launchers {
		was, _ := l.Match(watcher.Event{Mask: anyEvent, Path: path, Properties: properties})
		is, _ := l.Match(watcher.Event{Mask: anyEvent, Path: path, Properties: changed})
		if was != is {
			return true
		}
	}
	name := regexp.QuoteMeta(strings.TrimPrefix(key, "params."))
	use := regexp.MustCompile(`(?i)\bpage\??\.` + name + `\b|[\[(]\s*(?:["']|&quot;)(?:jcr:content/|params\.)?` + name + `(?:["']|&quot;)`)
	for file, src := range s.good {
		if strings.HasPrefix(file, site.WorkflowsDir+"/") && use.Match(src) {
			return true
		}
	}
	return false
}
