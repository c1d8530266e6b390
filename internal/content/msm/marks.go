package msm

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// IsLiveCopy reports whether AEM takes a page for a live copy.
func IsLiveCopy(root *docview.Node) bool {
	content := root.Find(Content)
	return IsInherited(content) || hasMixin(content, liveSync) || content.Find(syncConfig) != nil
}

// IsInherited reports whether AEM takes a node for its source's, and so would delete it with that.
func IsInherited(n *docview.Node) bool { return hasMixin(n, relationship) }

// SetInherited makes a node its source's, or the copy's own.
func SetInherited(n *docview.Node, on bool) {
	if !n.IsPlaceholder() {
		SetMixin(n, relationship, on)
	}
}

// IsCancelled reports whether a node's properties, and the order of its children, do not follow its source.
func IsCancelled(n *docview.Node) bool { return hasMixin(n, nodeCancelled) }

// IsCancelledForChildren reports whether nothing at or below a node follows its source.
func IsCancelledForChildren(n *docview.Node) bool { return IsCancelled(n) && n.Flag(cancelledChildren) }

// Cancel cancels a node's inheritance, and that of its children if deep is set.
func Cancel(n *docview.Node, deep bool) {
	SetMixin(n, nodeCancelled, true)
	if deep {
		n.Set(cancelledChildren, docview.Typed("Boolean", "true"))
	}
}

// Resume undoes [Cancel].
func Resume(n *docview.Node) {
	SetMixin(n, nodeCancelled, false)
	n.Delete(cancelledChildren)
}

// CancelledProperties returns the names of a node's properties that do not follow its source.
func CancelledProperties(n *docview.Node) []string { return n.Values(cancelledProperties) }

// SetPropertyCancelled cancels the inheritance of a property, or resumes it.
func SetPropertyCancelled(n *docview.Node, name string, on bool) {
	setItem(n, cancelledProperties, name, on)
	SetMixin(n, propertyCancelled, len(CancelledProperties(n)) > 0)
}

// IsGhost reports whether a node only holds the place of a deleted component.
func IsGhost(n *docview.Node) bool { return n.Text(ResourceType) == ghostType }

// NewGhost returns the node that keeps AEM's rollout from bringing a deleted component back.
func NewGhost(name string) *docview.Node {
	n := &docview.Node{Name: name}
	n.Set("jcr:primaryType", docview.String("nt:unstructured"))
	n.Set(ResourceType, docview.String(ghostType))
	SetInherited(n, true)
	Cancel(n, true)
	return n
}

// IsSuspended reports whether a whole page does not follow its source.
func IsSuspended(root *docview.Node) bool { return IsCancelled(root.Find(Content)) }

// Reach says which of the pages below a page its rollouts reach.
type Reach struct {
	None     bool     // it is suspended with its children, or is a live copy of one page
	Excluded []string // relative paths
	IsRoot   bool     // it starts a live copy, so the pages above it have no say
}

// ReachOf returns a page's reach.
func ReachOf(root *docview.Node) Reach {
	content := root.Find(Content)
	config := content.Find(syncConfig)
	return Reach{
		None:     IsCancelledForChildren(content) || strings.EqualFold(config.Text("cq:isDeep"), "false"),
		Excluded: config.Values("cq:excludedPaths"),
		IsRoot:   config.Text("cq:master") != "",
	}
}

// Stops reports whether the page at a relative path is out of reach.
func (r Reach) Stops(below string) bool { return r.None || r.Excludes(below) }

// Excludes reports whether the page at a relative path is no part of the live copy.
func (r Reach) Excludes(below string) bool {
	return below != "" && slices.ContainsFunc(r.Excluded, func(path string) bool { return strings.HasPrefix(below+"/", strings.Trim(path, "/")+"/") })
}

// ExcludedParts returns the excluded nodes in the content of the page at a relative path, by their paths from that page.
func (r Reach) ExcludedParts(below string) (parts []string) {
	for _, excluded := range r.Excluded {
		part, isBelow := strings.CutPrefix(strings.Trim(excluded, "/"), strings.TrimPrefix(below+"/", "/"))
		if isBelow && IsInContent(part) {
			parts = append(parts, part)
		}
	}
	return parts
}

// Equal reports whether both reach the same pages.
func (r Reach) Equal(other Reach) bool {
	return r.None == other.None && r.IsRoot == other.IsRoot && slices.Equal(r.Excluded, other.Excluded)
}
