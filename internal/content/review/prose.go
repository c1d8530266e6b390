package review

import (
	"fmt"
	"sort"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// checkProse is the check for text outside the segments that is still in the master's words.
const checkProse = "prose"

// findKeptProse names what the copy has just as its master does, although it may be prose.
func (pc *pairedCopy) findKeptProse(s *site.Settings, language string) {
	if pc.Master == nil || site.RelatedLanguages(pc.sourceLanguage(s), language) {
		return
	}
	inMaster, named := map[page.Doubt]bool{}, map[page.Doubt]bool{}
	for _, d := range pc.Master.Doubts() {
		d.Start = 0
		inMaster[d] = true
	}
	rows := make([]*pair, len(pc.targets))
	for _, p := range pc.pairs {
		if p.target != nil {
			rows[p.target.index] = p
		}
		if p.source.isProse() && pc.isTranslated(p) {
			for _, prop := range merge.UntranslatedProps(p.source.segment().Text, p.target.segment().Text) {
				if prop.IsSentence() {
					p.add(checkProse, desk.Warn, "“%s” is still in the master's words; edit it", check.Shorten(prop.Plain()))
				}
			}
		}
	}
	for _, d := range pc.Page.Doubts() {
		i := sort.Search(len(pc.targets), func(i int) bool { return pc.targets[i].End > d.Start })
		d.Start = 0
		// One setting settles every use of a prop or a key, so one finding is enough.
		if subject := (page.Doubt{Component: d.Component, Name: d.Name}); inMaster[d] && !named[subject] && i < len(rows) {
			named[subject] = true
			rows[i].add(checkProse, desk.Warn, "%s", describeDoubt(d))
		}
	}
}

func describeDoubt(d page.Doubt) string {
	switch {
	case d.Component == "":
		return fmt.Sprintf("%s is not translated: “%s”; in %s, add +%[1]s to keys, or -%[1]s to keep it", d.Name, check.Shorten(d.Text), site.File)
	case d.Name == "":
		return fmt.Sprintf(`%s may hold prose, and is kept as code: “%s”; in %s, set "components: {%[1]s: {body: prose}}", or "body: code"`,
			d.Component, check.Shorten(d.Text), site.File)
	}
	return fmt.Sprintf(`%s of %s is not translated: “%s”; in %s, set "components: {%[2]s: {translate: [%[1]s]}}", or "keep: [%[1]s]"`,
		d.Name, d.Component, check.Shorten(d.Text), site.File)
}
