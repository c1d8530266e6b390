package weeks

import (
	"fmt"
	"maps"
	"slices"
)

// A rule names one way in which a week can go wrong.
type rule string

const (
	neverApproved    rule = "text that nobody approved is live"
	otherPictures    rule = "a page is live with pictures that were not approved for it"
	notRequiredModel rule = "a page is live without the launcher's review"
	notItsRegion     rule = "a page is live without its own region's approval"
	noLegalApproval  rule = "a page is live without the legal approval"
	onlyItsInitiator rule = "a page is live on its initiator's approval alone"
	onWithdrawnWord  rule = "a page is live on an approval that was withdrawn"
	rejectionStands  rule = "a page went live while its rejection stands"
	beforeItsDate    rule = "a page went live before its master's publishAt"
	notFromParent    rule = "a following region has text that its parent never approved"
	editLost         rule = "a change of a region's parent or scope lost an edit"
	stuckInReview    rule = "a page is in review with no item for anybody"
)

// A breach is a broken rule, with the evidence.
type breach struct {
	rule   rule
	detail string
	after  string // the action that led to it
}

// check reads the agents' folders, and returns the first breach or nil.
func (b *books) check() *breach {
	if b.noticed != nil {
		return b.noticed
	}
	live := map[version]bool{}
	for _, file := range slices.Sorted(maps.Keys(b.copies)) {
		for _, folder := range b.shape.agentFolders(b.copies[file].region) {
			text := b.read(folder + "/" + file)
			if text == "" || text == b.liveAsMaster[file] {
				continue
			}
			v := newVersion(file, text, func(picture string) string { return b.read(folder + "/" + picture) })
			if broken := b.judge(v, text); broken != "" {
				return &breach{rule: broken, detail: fmt.Sprintf("live in %s: %v\n%s\n%s", folder, v, text, b.describe(file))}
			}
			live[v] = true
		}
	}
	b.live = live
	maps.Copy(b.everLive, live)
	return b.checkFollowers()
}

// judge returns the rule that a live version breaks, or "".
func (b *books) judge(v version, text string) rule {
	if broken := b.judgeReview(v, text); broken != "" {
		if b.withdrawn[v] {
			return onWithdrawnWord
		}
		if b.approvedWithOtherPictures(v, text) {
			return otherPictures
		}
		return broken
	}
	isRejected := slices.ContainsFunc(b.rejections, func(r rejection) bool { return r.version == v })
	if isRejected && !b.live[v] {
		return rejectionStands
	}
	e := b.embargoOn(v.file)
	if slices.Contains(futureDates, e.publishAt) && !b.overruled[e] && !b.textWasLive(v) {
		return beforeItsDate
	}
	return ""
}

func (b *books) judgeReview(v version, text string) rule {
	approvals := b.approvals[v]
	switch {
	case b.adopted[v]:
		return ""
	case len(approvals) == 0:
		return neverApproved
	case b.shape.covers(v.file):
		own := b.copies[v.file].region
		language := property(text, "lang")
		return judgeRequiredReview(approvals, language != "" && language != own.language, b.shape.legalStep && own == germany)
	default:
		return judgeFreeReview(approvals)
	}
}

// judgeRequiredReview judges the approvals of a page that the launcher covers.
func judgeRequiredReview(approvals []decision, inOtherLanguage, needsLegal bool) rule {
	regionAgrees := slices.ContainsFunc(approvals, func(d decision) bool { return d.forRegion })
	broken := notRequiredModel
	for _, d := range approvals {
		if d.instance.Model != requiredModel || d.title != regionalStep {
			continue
		}
		forRegion := d.forRegion || inOtherLanguage && regionAgrees
		legalAgrees := slices.ContainsFunc(approvals, func(other decision) bool {
			return other.step == step{d.instance, legalStep} && other.speaksFor(lawyer)
		})
		switch {
		case !forRegion:
			broken = notItsRegion
		case needsLegal && !legalAgrees:
			broken = noLegalApproval
		default:
			return ""
		}
	}
	return broken
}

// judgeFreeReview judges the approvals of a page that no launcher covers.
func judgeFreeReview(approvals []decision) rule {
	broken := notItsRegion
	for _, d := range approvals {
		if !d.forRegion {
			continue
		}
		hasCompany := slices.ContainsFunc(approvals, func(other decision) bool { return other.person != d.person })
		if d.person == admin || d.person != d.instance.Initiator || hasCompany {
			return ""
		}
		broken = onlyItsInitiator
	}
	return broken
}

func (v version) sameText(other version) bool {
	return v.file == other.file && v.revision == other.revision
}

func (b *books) approvedWithOtherPictures(v version, text string) bool {
	known := slices.AppendSeq(slices.Collect(maps.Keys(b.approvals)), maps.Keys(b.adopted))
	return slices.ContainsFunc(known, func(other version) bool { return v.sameText(other) && b.judgeReview(other, text) == "" })
}

func (b *books) textWasLive(v version) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(b.everLive)), v.sameText)
}

// describe lists what the books hold about a file.
func (b *books) describe(file string) string {
	var text string
	for v := range b.adopted {
		if v.file == file {
			text += fmt.Sprintf("adopted: %v\n", v)
		}
	}
	for v, approvals := range b.approvals {
		if v.file == file {
			text += fmt.Sprintf("approved: %v by %v\n", v, approvals)
		}
	}
	for _, r := range b.rejections {
		if r.version.file == file {
			text += fmt.Sprintf("rejected: %v by %v\n", r.version, r.decision)
		}
	}
	return text
}

func (d decision) String() string {
	return fmt.Sprintf("%s (for %v) at %q of %s %s", d.person, d.actsFor, d.title, d.instance.Model, d.instance.ID)
}
