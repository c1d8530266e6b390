// Package msm knows what AEM's Multi Site Manager records in a page: which parts
// are a copy's own, which are inherited, and where inheritance is cancelled.
//
// It works on trees of nodes, and knows nothing of segments, lineages or the site.
package msm

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// Names in a page.
const (
	Content      = "jcr:content"
	Mixins       = "jcr:mixinTypes"
	ResourceType = "sling:resourceType"

	language            = "jcr:language"
	syncConfig          = "cq:LiveSyncConfig"
	cancelledProperties = "cq:propertyInheritanceCancelled"
	cancelledChildren   = "cq:isCancelledForChildren"
)

// Mixins of a live copy.
const (
	relationship      = "cq:LiveRelationship"
	liveSync          = "cq:LiveSync"
	nodeCancelled     = "cq:LiveSyncCancelled"
	propertyCancelled = "cq:PropertyLiveSyncCancelled"
)

// ghostType is what AEM leaves in the place of an inherited component that was deleted.
const ghostType = "wcm/msm/components/ghost"

// IsOwn reports whether a property or a node belongs to one page alone, so that no rollout copies or changes it.
func IsOwn(name string) bool {
	switch name {
	case language, cancelledProperties, cancelledChildren, syncConfig, "cq:BlueprintSyncConfig", "cq:master", "cq:name", "cq:parentPath", "cq:annotations", "sling:vanityPath":
		return true
	}
	return page.IsBookkeeping(name)
}

func hasMixin(n *docview.Node, name string) bool { return slices.Contains(n.Values(Mixins), name) }

// SetMixin adds a mixin to a node, or removes it.
func SetMixin(n *docview.Node, name string, on bool) { setItem(n, Mixins, name, on) }

// setItem puts an item into a list, which is sorted as AEM's are, or takes it out. An empty list goes.
func setItem(n *docview.Node, property, item string, on bool) {
	p, _ := n.Property(property)
	if slices.Contains(p.Items, item) == on {
		return
	}
	items := lists.Filter(p.Items, func(other string) bool { return other != item })
	if on {
		at, _ := slices.BinarySearch(items, item)
		items = slices.Insert(items, at, item)
	}
	if len(items) == 0 {
		n.Delete(property)
		return
	}
	n.Set(property, docview.Value{Type: p.Type, List: true, Items: items})
}

// IsInContent reports whether a path from a page's root is that of its content, or below it.
func IsInContent(path string) bool { return strings.HasPrefix(path+"/", Content+"/") }

// IsComponent reports whether a node is something that authors place on a page.
func IsComponent(n *docview.Node) bool { return n.Text(ResourceType) != "" && n.Name != Content }
