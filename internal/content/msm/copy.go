package msm

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// Localise makes a source what its copies inherit: without all that is its own, and with its links led where link says.
// A live copy keeps a redirect to the root of its source's tree, as the live copies that AEM makes do.
func Localise(root *docview.Node, link func(address string) string, isLive bool) {
	for _, n := range root.All() {
		n.Children = slices.DeleteFunc(n.Children, func(child *docview.Node) bool { return IsOwn(child.Name) })
		for _, name := range n.Values(Mixins) {
			SetMixin(n, name, !page.IsOwnMixin(name))
		}
		for _, p := range slices.Clone(n.Properties) {
			switch v := relinked(p.Value, link); {
			case IsOwn(p.Name):
				n.Delete(p.Name)
			case isLive && p.Name == "cq:redirectTarget" && isTreeRoot(p.Text(), link):
			case !v.Equal(p.Value):
				n.Set(p.Name, v)
			}
		}
	}
}

var href = lazy.Regexp(`(?i)(<[a-z][^<>]*?\shref\s*=\s*["']?)(/[^\s"'<>]*)`)

func relinked(v docview.Value, link func(string) string) docview.Value {
	v.Items = lists.Map(v.Items, func(item string) string {
		switch {
		case strings.HasPrefix(item, "/") && !strings.ContainsAny(item, " \n"):
			return link(item)
		case !strings.Contains(item, "<"):
			return item
		}
		return href().ReplaceAllStringFunc(item, func(tag string) string {
			parts := href().FindStringSubmatch(tag)
			return parts[1] + link(parts[2])
		})
	})
	return v
}

// isTreeRoot reports whether a path is the highest that link leads elsewhere.
func isTreeRoot(path string, link func(string) string) bool {
	parent := path[:max(0, strings.LastIndexByte(path, '/'))]
	return link(parent) == parent
}

// A Sync says how a new page is tied to its source. The zero Sync is that of a language master, which is not.
type Sync struct {
	Live   bool
	Source string // the source's path in the repository
	IsRoot bool   // it is the root of its language
}

// Establish gives a localised page an identity: its language wherever its source names one, and what makes it a live copy.
func Establish(root, source *docview.Node, tag string, sync Sync) {
	content := root.Find(Content)
	isLive := sync.Live && root.PrimaryType() == "cq:Page" && content != nil && !content.IsPlaceholder()
	if said := source.Find(Content).Text(language); said != "" && tag != "" {
		own := strings.ReplaceAll(tag, "-", "_")
		content.Set(language, docview.String(own))
		if isLive && own != said {
			SetPropertyCancelled(content, language, true)
		}
	}
	if !isLive {
		return
	}
	for _, n := range content.All() {
		SetInherited(n, true)
	}
	// Experience fragments lie in folders, which are no live copies, so each is a root.
	if sync.IsRoot || content.Text(ResourceType) == "cq/experience-fragments/components/experiencefragment" {
		config := &docview.Node{Name: syncConfig}
		config.Set("cq:isDeep", docview.Typed("Boolean", "true"))
		config.Set("cq:master", docview.String(sync.Source))
		config.Set("cq:rolloutConfigs", docview.List("/libs/msm/wcm/rolloutconfigs/default"))
		config.Set("jcr:primaryType", docview.String("cq:LiveCopy"))
		content.Children = append(content.Children, config)
		SetMixin(content, liveSync, true)
	}
}

// TakeIdentity gives a page that is made anew the identity, sync settings and bookkeeping of the one
// that it replaces. Of its cancelled inheritance only the language's stays.
func TakeIdentity(root, old *docview.Node) {
	for path, n := range root.All() {
		was := old.Find(path)
		if was == nil || n.IsPlaceholder() {
			continue
		}
		for _, p := range was.Properties {
			if IsOwn(p.Name) && p.Name != cancelledProperties && p.Name != cancelledChildren {
				n.Put(p)
			}
		}
		for _, name := range lists.Filter(was.Values(Mixins), page.IsBookkeepingMixin) {
			SetMixin(n, name, true)
		}
		SetMixin(n, liveSync, hasMixin(was, liveSync))
		SetPropertyCancelled(n, language, slices.Contains(CancelledProperties(was), language))
		n.Children = slices.DeleteFunc(n.Children, func(child *docview.Node) bool { return IsOwn(child.Name) })
		for _, child := range was.Children {
			if IsOwn(child.Name) {
				n.Children = append(n.Children, child.Clone())
			}
		}
	}
}
