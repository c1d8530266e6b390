package site

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// AgentType is a way of publishing.
type AgentType string

// The types of agent.
const (
	Directory    AgentType = "directory" // writes pages into a folder
	CommandAgent AgentType = "command"   // hands each batch to a program
	GitAgent     AgentType = "git"       // keeps a branch of approved pages, ready to merge
	PackageAgent AgentType = "package"   // writes each batch into a folder as a FileVault package
)

// Agent is a place where pages go live. Only its type's fields are set.
type Agent struct {
	Name    string
	Type    AgentType
	Regions []string // nil for all
	Master  bool     // whether it takes what belongs to no region

	Path  string   // may be absolute, or outside the site
	After []string // a command to run after each batch, if any

	Command []string

	Remote, Branch string
}

// HasFolder reports whether the agent writes into its Path.
func (a Agent) HasFolder() bool { return a.Type == Directory || a.Type == PackageAgent }

type agentFile struct {
	Type    AgentType
	Regions yamlfile.List
	Master  *bool
	Path    string
	After   []string
	Command []string
	Remote  string
	Branch  string
}

// AgentsFor returns the agents that take a region's pages, of which there is
// always one. For "" it returns those that take the master, and other files of
// no region; there may be none unless PublishMaster is set.
func (s *Settings) AgentsFor(region string) []Agent {
	return lists.Filter(s.Agents, func(a Agent) bool {
		return region == "" && a.Master || region != "" && (a.Regions == nil || slices.Contains(a.Regions, region))
	})
}

func (p *parser) agents() {
	names := p.doc.Keys("agents")
	if len(names) == 0 {
		names, p.Agents = []string{"live"}, map[string]agentFile{"live": {Type: Directory, Path: DefaultAgentPath}}
	}
	for _, name := range names {
		a := p.agent(name)
		a.Regions = p.agentRegions(name)
		a.Master = a.Regions == nil
		if master := p.Agents[name].Master; master != nil {
			a.Master = *master
		}
		if a.Regions != nil && len(a.Regions) == 0 && !a.Master {
			p.refuse(at("agents", name, "regions"), `agent %q takes no pages; name its regions, or leave "regions" out for all`, name)
		}
		p.s.Agents = append(p.s.Agents, a)
	}
	for _, r := range p.s.Regions {
		if len(p.s.AgentsFor(r.Name)) == 0 {
			p.refuse(at("regions", r.Name), `no agent takes region %s, so its pages could not go live; add it to an agent's "regions"`, r.Name)
		}
	}
	if p.PublishMaster && len(p.s.AgentsFor("")) == 0 {
		p.refuse(at("publish_master"), `no agent takes the master; add "master: true" to one`)
	}
}

// agentKeys are the keys that only one type of agent has. A package agent has those of a directory.
var agentKeys = []struct {
	key string
	of  AgentType
}{{"path", Directory}, {"after", Directory}, {"command", CommandAgent}, {"remote", GitAgent}, {"branch", GitAgent}}

func (p *parser) agent(name string) Agent {
	written := p.Agents[name]
	a := Agent{Name: name, After: written.After, Command: written.Command}
	a.Type = choose(p, "agent type", written.Type, []AgentType{CommandAgent, Directory, GitAgent, PackageAgent}, at("agents", name, "type"))
	if a.HasFolder() && p.doc.Has("agents", name, "command") {
		p.refuse(at("agents", name, "command"), `an agent of type %s has no "command"; to run one after each batch, call it "after"`, a.Type)
	}
	for _, k := range agentKeys {
		if k.of != a.Type && (k.of != Directory || !a.HasFolder()) && p.doc.Has("agents", name, k.key) {
			p.refuse(at("agents", name, k.key), "an agent of type %s has no %q; remove it, or use type %s", a.Type, k.key, k.of)
		}
	}
	if a.Type == GitAgent {
		return p.gitAgent(a)
	}
	if a.Type == CommandAgent {
		if !isCommand(a.Command) {
			p.refuse(at("agents", name, "command"), `agent %q has no command; add one, as in "command: [./deploy.sh]"`, name)
		}
		return a
	}
	switch {
	case len(a.After) > 0 && !isCommand(a.After):
		p.refuse(at("agents", name, "after"), `"after" names no program; write it as in "after: [./deploy.sh]"`)
	case written.Path == "":
		p.refuse(at("agents", name, "path"), `agent %q has no path; add one, as in "path: published"`, name)
	}
	a.Path = cleanFolder(written.Path)
	use, where := "agent "+name, at("agents", name, "path")
	p.reserveFolder(a.Path, use, output, where)
	p.checkNotSources(a.Path, use, where)
	return a
}

func (p *parser) agentRegions(name string) []string {
	if p.Agents[name].Regions == nil {
		return nil
	}
	regions, known, where := []string{}, p.s.RegionNames(), at("agents", name, "regions")
	for _, written := range p.Agents[name].Regions {
		meansMaster := strings.EqualFold(written, "master") || SameLanguage(written, p.s.Language)
		if meansMaster && !slices.ContainsFunc(known, equalFoldTo(written)) {
			p.refuse(where, `%q is not a region; for the master, write "master: true"`, written)
		}
		regions = append(regions, choose(p, "region", written, known, where))
	}
	return regions
}
