package weeks

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
)

// The people who approve for no region.
const (
	admin      = "ops"
	escalation = "lead"
	lawyer     = "lex"
	author     = "maya"
)

var people = []string{admin, escalation, lawyer, author, "fr1", "de1", "br1", "mx1", "be1"}

// The names that pages can have. A narrow launcher leaves out the last.
const uncoveredPage = "terms"

var pageNames = []string{"sale", "tents", uncoveredPage}

type region struct{ name, language, approver string }

var (
	france  = region{"fr", "fr", "fr1"}
	germany = region{"de", "de", "de1"}
	// Unlike fr and de, these names do not tell signoff that a folder holds copies.
	brazil        = region{"br", "pt-BR", "br1"}
	brazilRenamed = region{"brasil", "pt-BR", "br1"}
	mexico        = region{"mx", "es-MX", "mx1"}
)

func (r region) agent() string { return strings.ReplaceAll(r.name, "/", "-") }

type layout struct{ master, region string }

var (
	folders = layout{"content/en/{page}.{ext}", "content/{region}/{page}.{ext}"}
	suffix  = layout{"content/{page}.{ext}", "content/{page}.{region}.{ext}"}
	nested  = layout{"docs/{page}.{ext}", "docs/{region}/{page}.{ext}"}
)

// A shape is how a site is set up. Only its regions change during a week.
type shape struct {
	layout         layout
	regions        []region
	publishMaster  bool
	agentPerRegion bool
	holdCampaigns  bool
	legalStep      bool // for Germany
	narrowLauncher bool

	parents        map[region]region
	excluded       map[region]string // the page that a region's scope leaves out
	sharesPictures bool              // no page shows a picture beside it, of which a follower would get its parent's
}

func randomShape(r *rand.Rand) shape {
	regions := [][]region{{france, germany}, {germany, brazil}, {france, germany, brazil}}
	return shape{
		layout:         pick(r, []layout{folders, suffix, nested}),
		regions:        pick(r, regions),
		publishMaster:  chance(r, 50),
		agentPerRegion: chance(r, 30),
		holdCampaigns:  chance(r, 25),
		legalStep:      chance(r, 40),
		narrowLauncher: chance(r, 35),
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func chance(r *rand.Rand, percent int) bool { return r.IntN(100) < percent }

func (s *shape) masterPath(page string) string {
	return strings.NewReplacer("{page}", page, "{ext}", "md").Replace(s.layout.master)
}

func (s *shape) copyPath(page string, in region) string {
	return strings.NewReplacer("{page}", page, "{region}", in.name, "{ext}", "md").Replace(s.layout.region)
}

// ownFiles are the names of what a region may have beside its copies. The settings ignore the last.
var ownFiles = []string{"prices.csv", "_notice.md"}

func (s *shape) ownPath(file string, in region) string {
	name, ext, _ := strings.Cut(file, ".")
	return strings.NewReplacer("{page}", name, "{region}", in.name, "{ext}", ext).Replace(s.layout.region)
}

func (s *shape) has(r region) bool { return slices.Contains(s.regions, r) }

// covers reports whether the launcher starts the regional review for a file.
func (s *shape) covers(file string) bool {
	return !s.narrowLauncher || !strings.HasPrefix(path.Base(file), uncoveredPage)
}

// agentFolders lists each folder in which a region's pages can be live.
func (s *shape) agentFolders(r region) []string {
	if s.agentPerRegion {
		return []string{"published/" + r.agent(), "published/master"}
	}
	return []string{"published"}
}

func (s *shape) settings() string {
	var b strings.Builder
	fmt.Fprintf(&b, "language: en\nlayout:\n  master: %s\n  region: %s\nregions:\n", s.layout.master, s.layout.region)
	for _, r := range s.regions {
		fmt.Fprintf(&b, "  %s: {language: %s, approvers: %s%s}\n", r.name, r.language, r.approver, s.ties(r))
	}
	fmt.Fprintf(&b, "groups:\n  admins: [%s]\n  marketing-approvers-default: [%s]\n  legal: [%s]\npeople:\n", admin, escalation, lawyer)
	for _, person := range people {
		fmt.Fprintf(&b, "  %s: {name: %[1]s}\n", person)
	}
	b.WriteString("translator: pseudo\ntranslators:\n  pseudo: {type: pseudo}\nignore: [\"_*\"]\n")
	fmt.Fprintf(&b, "publish_master: %t\nhold_campaigns: %t\n", s.publishMaster, s.holdCampaigns)
	if s.agentPerRegion {
		b.WriteString("agents:\n  master: {type: directory, path: published/master, regions: [], master: true}\n")
		for _, r := range s.regions {
			fmt.Fprintf(&b, "  %s: {type: directory, path: published/%[1]s, regions: [%s]}\n", r.agent(), r.name)
		}
	}
	return b.String()
}

// The model that the launcher starts, and the titles of its human steps.
const (
	requiredModel = "regional-campaign-approval"
	regionalStep  = "Regional Review"
	legalStep     = "Legal Review"
)

const modelWithLegalStep = `title: Regional Campaign Approval
steps:
  - {id: translate, title: Translation, run: translate}
  - id: review
    title: Regional Review
    assign: {chooser: region-approver}
    timeout: {after: 24h, then: escalate}
    routes: {approve: needs-legal, reject: notify}
  - id: needs-legal
    split:
      - {when: 'page.region == "de"', to: legal}
      - {to: publish}
  - id: legal
    title: Legal Review
    assign: legal
    routes: {approve: publish, reject: notify}
  - {id: publish, title: Publish, run: publish, next: end}
  - {id: notify, title: Tell the Author, run: notify-rejection}
`
