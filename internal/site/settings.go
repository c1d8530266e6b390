// Package site holds a site's settings: where its pages lie, its regions, and
// who reviews for each. It knows nothing of what is in a page, of the store or
// of workflows, and only Load and Propose read the disk.
//
// A site path is a slash path from the site's root with a leading slash:
// /content/fr/sale.md.
package site

import "time"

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
	Language      string   // the master's
	Regions       []Region // in the file's order
	People        map[string]Person
	Groups        map[string][]string // members as written: people and groups
	Translators   map[string]Translator
	Agents        []Agent // in the file's order; never empty
	PublishMaster bool
	Branch        string // "" for any
	Limits        Limits
	Runner        Runner
	Bindings      map[string]string // an AEM class or label to a step's name
	Memory        string            // the folder of memory files
	Keys          []string          // the translated keys; nil for the default ones
	Assets        []string          // folders that site-absolute asset URLs resolve against
	Glossary      Glossary
	Checks        map[string]Level // only the checks whose level the file sets

	sections     []section
	notLanguages []string
	ignore       []string
	own          []reserved
	linkBase     string // what precedes the region in a link; "" when off
}

// Region is one set of copies of the master.
type Region struct {
	Name        string
	Language    string
	Approvers   []string // groups and people
	Translator  string   // a key of Settings.Translators, or "" for memory alone
	Translators []string // the groups and people who get a manual translator's work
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
}

// AgentType is a way of publishing.
type AgentType string

// Directory agents write pages into a folder.
const Directory AgentType = "directory"

// Agent is a place where pages go live.
type Agent struct {
	Name string    `yaml:"-"`
	Type AgentType `yaml:"type"`
	Path string    `yaml:"path"` // may be absolute, or outside the site
}

// Level is what a check's finding does to an approval.
type Level string

// The levels.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Off   Level = "off"
)
