// Package site holds a site's settings: where its pages lie, its regions, and
// who reviews for each. It knows nothing of what is in a page, of the store or
// of workflows, and reads the disk only to load and check the settings.
//
// A site path is a slash path from the site's root with a leading slash:
// /content/fr/sale.md.
package site

import (
	"context"
	"fmt"
	"time"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

const (
	// File is the settings file, at the site's root.
	File = "signoff.yaml"
	// StateDir holds the store and the socket.
	StateDir = ".signoff"
	// WorkflowsDir holds models and launchers.
	WorkflowsDir = "workflows"
)

// Settings is a valid signoff.yaml with its defaults filled in. It is shared
// between goroutines: change nothing in it, nor in what its methods return.
//
// Folders in it are clean slash paths relative to the site, as in the file.
type Settings struct {
	Language      string               // the master's
	Generator     *generator.Generator // never nil
	Project       *generator.Project   // what the generator's own config says; never nil
	Regions       []Region             // in the file's order
	People        map[string]Person
	Groups        map[string][]string // members as written: people and groups
	Translators   map[string]Translator
	Agents        []Agent // in the file's order; never empty
	PublishMaster bool
	Branch        string // "" for any
	Limits        Limits
	Runner        Runner
	Bindings      map[string]Binding // by AEM class or label
	Memory        string             // the folder of memory files
	Keys          []string           // the translated keys; nil for the default ones
	Assets        []string           // folders that site-absolute asset URLs resolve against
	Glossary      Glossary
	SecondOpinion *SecondOpinion                 // nil for none
	Components    map[string]generator.Component // by name in lower case
	Checks        map[string]Level               // only the checks whose level the file sets
	URL           string                         // the live site's address, with no final slash; may be ""
	Mail          *Mail                          // nil when no mail is sent
	SSH           SSH
	Webhooks      []Webhook  // in the file's order
	Schedules     []Schedule // in the file's order
	ApproverNodes ApproverNodes

	namedGenerator          *generator.Generator      // Unknown if the file names none
	zones                   map[string]*time.Location // by region; "" is the site's
	holdAll                 bool
	holds                   map[string]bool   // by campaign, in lower case
	keyOwners               map[string]string // by key in wire format
	placeholderKeys         []string          // people with a key that is only a placeholder
	sections                []section
	layoutDirs, layoutFiles []string // what the sections name, sorted
	structure               []string
	rules                   *page.Rules // see WithRules
	rulesSum                disk.Hash
	notLanguages            []string
	ignore, private         []string
	own                     []reserved
	linkBase                string // what precedes the region in a link; "" when off
	headings                *generator.Headings
}

// Region is one set of copies of the master.
type Region struct {
	Name        string
	Language    string
	Approvers   []string // groups and people
	Translator  string   // a key of Settings.Translators, or "" for memory alone
	Translators []string // the groups and people who get a manual translator's work
	From        string   // the region whose approved text it follows, or "" for the master
	// CopiesMaster is set if it takes the master's text as it is, with no translation.
	CopiesMaster bool
	// Include and Exclude are its scope, as patterns in lower case. A nil Include is every page.
	Include, Exclude []string
}

// RegionNames returns the regions' names, in the settings' order.
func (s *Settings) RegionNames() []string { return regionNames(s.Regions) }

func regionNames(regions []Region) []string {
	return lists.Map(regions, func(r Region) string { return r.Name })
}

// Region returns the region with this name.
func (s *Settings) Region(name string) (Region, bool) {
	for _, r := range s.Regions {
		if r.Name == name {
			return r, true
		}
	}
	return Region{}, false
}

// Limits is the largest burst that goes ahead without an admin. Zero is no limit.
type Limits struct {
	Reviews    int
	Characters int
}

// Runner says how automatic steps are run.
type Runner struct {
	Workers     int
	Retries     int
	RetryDelay  time.Duration
	StepTimeout time.Duration
	MaxCPU      int           // percent of the machine above which no step starts; 0 for no limit
	MaxMemory   int           // likewise
	Cooldown    time.Duration // how long to wait before measuring again
}

// Limit returns ctx, ended after StepTimeout.
func (r Runner) Limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.StepTimeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, r.StepTimeout, fmt.Errorf("no answer in %s (runner.step_timeout)", r.StepTimeout))
}

// Binding is what an AEM class or label stands for: a step or a command.
type Binding struct {
	Step    string
	Command []string
}

// Level is what a check's finding does to an approval.
type Level string

// The levels.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Off   Level = "off"
)
