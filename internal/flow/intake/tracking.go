package intake

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// An asset that workflows run on is a plain file too. One that would be none without them is tracked: see [ledger.Tracking].

// placeFile is [ledger.LocateFile], and also gives a family to a file outside the content that workflows run on.
// p is the file's record, or the zero one.
func (ps *pass) placeFile(p ledger.Page, name string) (site.Place, string) {
	place, family := ledger.LocateFile(ps.settings, name)
	if family == "" && p.IsMaster() && ps.isAskedFor(p, name, "") {
		return site.Place{Role: site.Master}, ledger.PlainFamily(name)
	}
	return place, family
}

// isAskedFor reports whether a launcher or a person wants workflows on a file, and may have them.
func (ps *pass) isAskedFor(p ledger.Page, name, region string) bool {
	launched := p.Tracking != "" || len(ps.config.AssetLaunchers(name, region)) > 0
	return (launched || ps.track[name]) && payloadRefusal(ps.settings, name, launched) == ""
}

func payloadRefusal(s *site.Settings, name string, launched bool) string {
	if !utf8.ValidString(name) {
		return "its name is not UTF-8; rename it"
	}
	if watcher.Litter(strings.TrimPrefix(path.Base(name), ".")) || within(name, approvalsDir) {
		return "it is no part of the site"
	}
	return s.PayloadRefusal(name, launched)
}

// trackingOf says whether and why a file is to be tracked from now on.
func (ps *pass) trackingOf(tx *store.Tx, judge *admission, p ledger.Page, name, region string) ledger.Tracking {
	class := ps.settings.Classify(name)
	if !ps.isAskedFor(p, name, region) || region == "" && judge.formerRegion(class.Mark) != "" || ps.disk.Refusal(name) != "" {
		return ""
	}
	exists := ps.disk.Exists(name)
	if region == "" && !ps.isInherited(p, name) && ps.config.DecidesOnAsset(name, exists) {
		return ledger.Gated
	}
	if _, rejected := ledger.GetRevision(tx, p.Head).Rejection(); p.Tracking != "" && exists && (rejected || ps.in.Engine.HasLive(tx, p.ID.Key())) {
		return p.Tracking
	}
	refusal, _ := judge.refusal(name)
	if class.Refusal != "" || refusal != "" || ps.isShown(tx, name, region) && (p.ID == 0 || p.Tracking != "" || ps.mustYield(tx, p)) {
		return ledger.Watched
	}
	return ""
}

// isInherited reports whether a file that the ledger lacks is from before its launcher, and so is no news to that.
func (ps *pass) isInherited(p ledger.Page, name string) bool {
	if p.ID != 0 || !ps.reconfigured() && ps.adopt == nil {
		return false
	}
	info, err := ps.disk.Stat(name)
	return ps.adopt != nil || err == nil && watcher.StampOf(info).Changed().Before(ps.lastRecorded)
}

// touchTracked has the tracked files looked at again under new settings.
func (ps *pass) touchTracked(tx *store.Tx) {
	for family := range ledger.PlainFamilies(tx) {
		if p, _ := ledger.PageAt(tx, ledger.PlainPath(family)); p.Tracking != "" {
			ps.plain.suspects[p.Path] = true
		}
	}
}
