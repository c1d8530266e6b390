package site

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// AgentType is a way of publishing.
type AgentType string

// The types of agent.
const (
	Directory    AgentType = "directory" // writes pages into a folder
	CommandAgent AgentType = "command"   // hands each batch to a program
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
}

type agentFile struct {
	Type    AgentType
	Regions yamlfile.List
	Master  *bool
	Path    string
	After   []string
	Command []string
}

// AgentsFor returns the agents that take a region's pages, of which there is
// always one. For "" it returns those that take the master, and other files of
// no region; there may be none unless PublishMaster is set.
func (s *Settings) AgentsFor(region string) []Agent {
	var agents []Agent
	for _, a := range s.Agents {
		if region == "" && a.Master || region != "" && (a.Regions == nil || slices.Contains(a.Regions, region)) {
			agents = append(agents, a)
		}
	}
	return agents
}

func (p *parser) agents() error {
	names := p.doc.Keys("agents")
	if len(names) == 0 {
		names, p.Agents = []string{"live"}, map[string]agentFile{"live": {Type: Directory, Path: DefaultAgentPath}}
	}
	for _, name := range names {
		a, err := p.agent(name)
		if err != nil {
			return err
		}
		if a.Regions, err = p.agentRegions(name); err != nil {
			return err
		}
		a.Master = a.Regions == nil
		if master := p.Agents[name].Master; master != nil {
			a.Master = *master
		}
		if a.Regions != nil && len(a.Regions) == 0 && !a.Master {
			return p.doc.Errorf(at("agents", name, "regions"), `agent %q takes no pages; name its regions, or leave "regions" out for all`, name)
		}
		p.s.Agents = append(p.s.Agents, a)
	}
	for _, r := range p.s.Regions {
		if len(p.s.AgentsFor(r.Name)) == 0 {
			return p.doc.Errorf(at("regions", r.Name), `no agent takes region %s, so its pages could not go live; add it to an agent's "regions"`, r.Name)
		}
	}
	if p.PublishMaster && len(p.s.AgentsFor("")) == 0 {
		return p.doc.Errorf(at("publish_master"), `no agent takes the master; add "master: true" to one`)
	}
	return nil
}

func (p *parser) agent(name string) (a Agent, err error) {
	written := p.Agents[name]
	a = Agent{Name: name, After: written.After, Command: written.Command}
	if a.Type, err = choose(p, "agent type", written.Type, []AgentType{CommandAgent, Directory}, at("agents", name, "type")); err != nil {
		return a, err
	}
	if a.Type == CommandAgent {
		for _, key := range []string{"path", "after"} {
			if p.doc.Has("agents", name, key) {
				return a, p.doc.Errorf(at("agents", name, key), "an agent of type command has no %q; remove it, or use type directory", key)
			}
		}
		if !isCommand(a.Command) {
			return a, p.doc.Errorf(at("agents", name, "command"), `agent %q has no command; add one, as in "command: [./deploy.sh]"`, name)
		}
		return a, nil
	}
	switch {
	case p.doc.Has("agents", name, "command"):
		return a, p.doc.Errorf(at("agents", name, "command"), `an agent of type directory has no "command"; to run one after each batch, call it "after"`)
	case len(a.After) > 0 && !isCommand(a.After):
		return a, p.doc.Errorf(at("agents", name, "after"), `"after" names no program; write it as in "after: [./deploy.sh]"`)
	case written.Path == "":
		return a, p.doc.Errorf(at("agents", name, "path"), `agent %q has no path; add one, as in "path: published"`, name)
	}
	a.Path = cleanFolder(written.Path)
	use, where := "agent "+name, at("agents", name, "path")
	if err := p.reserveFolder(a.Path, use, output, where); err != nil {
		return a, err
	}
	return a, p.checkNotSources(a.Path, use, where)
}

func (p *parser) agentRegions(name string) ([]string, error) {
	if p.Agents[name].Regions == nil {
		return nil, nil
	}
	var known []string
	for _, r := range p.s.Regions {
		known = append(known, r.Name)
	}
	regions := []string{}
	for _, written := range p.Agents[name].Regions {
		where := at("agents", name, "regions")
		region, err := choose(p, "region", written, known, where)
		if err != nil && (strings.EqualFold(written, "master") || SameLanguage(written, p.s.Language)) {
			err = p.doc.Errorf(where, `%q is not a region; for the master, write "master: true"`, written)
		}
		if err != nil {
			return nil, err
		}
		regions = append(regions, region)
	}
	return regions, nil
}
