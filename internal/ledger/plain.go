package ledger

import (
	"iter"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// A plain file is content that is not translated, and that no page takes live: an ignored page, a
// script, a picture that nothing names. The ledger keeps it as a [Page] that is alone in its family.

// plainPrefix starts the name of each plain file's family, and of no other.
const plainPrefix = "//"

// Tracking says why the ledger has a plain file that does not go live as one. It is empty for a file that does.
type Tracking string

// The kinds of tracking.
const (
	// Watched is for a file that workflows run on. It goes live with a page that shows it, or when one of them publishes it.
	Watched Tracking = "watched"
	// Gated is [Watched] for a file whose launcher's workflow publishes it, so that no page takes it live before, and no export has it.
	Gated Tracking = "gated"
)

// IsAsset reports whether the page is a file that is not read as a page, or that only workflows are about.
func (p Page) IsAsset() bool { return p.IsPlain() && (p.Tracking != "" || IsOwnAsset(p.Path)) }

// InheritedRevision returns an asset as it was before its launcher, or the zero revision if it came later.
func InheritedRevision(tx *store.Tx, asset Page) Revision {
	rev := GetRevision(tx, asset.Head)
	for rev.ID != 0 && rev.Cause != Adopted {
		rev = GetRevision(tx, rev.Previous)
	}
	return rev
}

// PlainFamily returns the family of the plain file at a path.
func PlainFamily(path string) string { return plainPrefix + path[1:] }

// IsPlainFamily reports whether a family is that of a plain file.
func IsPlainFamily(family string) bool { return strings.HasPrefix(family, plainPrefix) }

// PlainPath returns the path of the plain file that has a family.
func PlainPath(family string) string { return family[1:] }

// IsPlain reports whether the page is a plain file.
func (p Page) IsPlain() bool { return IsPlainFamily(p.Family) }

// IsOwnAsset reports whether a plain file at a path is the asset of its own revision. It is so unless
// it has a page's format and is no part of an AEM node, and the rules for a file that several pages show then hold for it too.
func IsOwnAsset(path string) bool {
	return path != "" && (!page.Supported(path) || site.IsPartOfNode(path))
}

// LocateFile is [Locate] for all that may go live. It gives a file that is no page the place and family of a plain file.
func LocateFile(s *site.Settings, name string) (site.Place, string) {
	if place, family := Locate(s, name); family != "" {
		return place, family
	}
	class := s.Classify(name)
	if class.Refusal != "" || !utf8.ValidString(name) || watcher.Litter(strings.TrimPrefix(path.Base(name), ".")) {
		return site.Place{}, ""
	}
	place := site.Place{Role: site.Master, Region: class.Region}
	if class.Region != "" {
		place.Role = site.Regional
	}
	return place, PlainFamily(name)
}

// Families yields the name of every family of pages, in order.
func Families(tx *store.Tx) iter.Seq[string] { return familiesOf(tx, false) }

// PlainFamilies yields the name of every plain file's family, in order.
func PlainFamilies(tx *store.Tx) iter.Seq[string] { return familiesOf(tx, true) }

func familiesOf(tx *store.Tx, plain bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range names(families.Scan(tx, nil)) {
			if IsPlainFamily(name) == plain && !yield(name) {
				return
			}
		}
	}
}
