package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// Where a git agent pushes if the settings do not say.
const (
	defaultRemote      = "origin"
	defaultAgentBranch = "translations"
)

// notABranch fits the names that git refuses for a branch, or reads as something else.
var notABranch = lazy.Regexp(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/+]|(^|/)\.|[/.]$|\.lock(/|$)|^(@|HEAD|refs/.*)$`)

// remoteName fits the name of a remote, and no address, which could hold a password.
var remoteName = lazy.Regexp(`^[\pL\pN_][\pL\pN_.-]*$`)

func (p *parser) gitAgent(a Agent) Agent {
	written := p.Agents[a.Name]
	a.Remote = cmp.Or(written.Remote, defaultRemote)
	a.Branch = strings.TrimPrefix(cmp.Or(written.Branch, defaultAgentBranch), "refs/heads/")
	// Without "branch", the agent itself compares its branch with the one that the checkout follows.
	authors := []string{strings.TrimPrefix(p.Branch, "refs/heads/")}
	if p.Branch == "" {
		authors = []string{"main", "master"}
	}
	where := at("agents", a.Name, "branch")
	isShared := func(other Agent) bool { return other.Remote == a.Remote && strings.EqualFold(other.Branch, a.Branch) }
	switch {
	case !remoteName().MatchString(a.Remote):
		p.refuse(at("agents", a.Name, "remote"), `this is not the name of a remote; give it one with "git remote add NAME ADDRESS", and write that, such as origin`)
	case notABranch().MatchString(a.Branch):
		p.refuse(where, "%q is not a name that git allows for a branch; write one such as %s", a.Branch, defaultAgentBranch)
	case slices.ContainsFunc(authors, equalFoldTo(a.Branch)):
		p.refuse(where, "%s is the authors' branch, which signoff never pushes to; give the agent one of its own, such as %s", a.Branch, defaultAgentBranch)
	case slices.ContainsFunc(p.s.Agents, isShared):
		p.refuse(where, "another agent keeps the branch %s; give each its own", a.Branch)
	}
	return a
}
