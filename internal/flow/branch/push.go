package branch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// push gives the remote branch a plan's tree, with the authors' commit in its history, and returns its commit.
//
// The branch grows while the authors' stands still. When that moves, signoff's own commits are made anew on top
// of it, which suits every way of merging. It is merged in instead if others have commits there, or the remote forbids rewriting.
func (r *run) push(p *plan) (commit string, err error) {
	isEmpty := p.tree == r.repo.Resolve(r.ctx, r.base+"^{tree}")
	// If the authors' branch was set back, the agent's is on top of commits that it must not bring in again.
	isSetBack := r.last.BaseCommit != r.base && r.repo.MergeBase(r.ctx, r.base, r.last.BaseCommit) == r.base
	isOnTop := r.fork == r.base && (!isSetBack || p.keepsTip)
	switch {
	case r.tip == "" && isEmpty && r.last.BaseCommit != "": // it was merged and deleted
		return "", nil
	case isOnTop && p.tree == r.repo.Resolve(r.ctx, r.tip+"^{tree}"):
		return r.tip, nil
	case p.keepsTip || isOnTop && !isEmpty:
		commit, err = r.pushOnTip(p)
	default:
		commit = r.base
		if !isEmpty {
			if commit, err = r.commit(p, p.differences(p.baseEntries, p.baseFiles), r.base); err != nil {
				return "", err
			}
		}
		err = r.repo.Push(r.ctx, r.agent.Remote, r.agent.Branch, commit, r.tip)
		if errors.Is(err, git.ErrRefused) && r.fork != r.tip {
			commit, err = r.pushOnTip(p)
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot be pushed to %s: %w; see that this account may push that branch with no question asked", r.agent.Branch, r.agent.Remote, r.explainTimeout(err))
	}
	return commit, nil
}

// pushOnTip adds a commit to the branch's history, which is a merge if the authors' branch has moved.
func (r *run) pushOnTip(p *plan) (string, error) {
	parents, lines := []string{r.tip}, p.differences(p.tipEntries, p.tipFiles)
	if r.fork != r.base {
		parents, lines = append(parents, r.base), p.differences(p.baseEntries, p.baseFiles)
	}
	commit, err := r.commit(p, lines, parents...)
	if err != nil {
		return "", err
	}
	return commit, r.repo.Push(r.ctx, r.agent.Remote, r.agent.Branch, commit, r.tip)
}

func (r *run) commit(p *plan, lines []string, parents ...string) (string, error) {
	subject := "Publish " + plural.Count(len(lines), "approved change")
	switch {
	case len(parents) > 1:
		subject = fmt.Sprintf("Merge %s into %s", r.next.Base, r.agent.Branch)
	case len(lines) == 0:
		subject = "Put back what was approved"
	case len(lines) == 1:
		subject, lines = lines[0], nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.overruled)) {
		lines = append(lines, termsafe.Line(r.describeConflict(name, p.overruled[name])))
	}
	paragraphs := slices.DeleteFunc([]string{subject, strings.Join(lines, "\n"), r.signature(p.tree)}, func(text string) bool { return text == "" })
	return r.repo.CommitTree(r.ctx, p.tree, strings.Join(paragraphs, "\n\n"), parents...)
}

// differences has a line for each page that the plan changes in a commit with this record and these files.
func (p *plan) differences(entries record.Entries, files git.Tree) (lines []string) {
	for _, path := range slices.Sorted(maps.Keys(p.orders)) {
		o, name := p.orders[path], p.repo.Name(path)
		hash, isChanged := p.changes[path]
		isRepaired := isChanged && files[name] == p.files[name] && (hash != "" || files[name].IsFile())
		if approveSame(entries[path], p.final[path]) && !isRepaired || !approveSame(p.final[path], o.entry) {
			continue
		}
		verb, basis := "Publish", "approved by"
		if o.release.Revision == 0 {
			verb = "Take down"
		}
		switch o.release.Basis {
		case ledger.ByAdoption:
			basis = "adopted by"
		case ledger.Unreviewed:
			basis = "ordered by"
		}
		lines = append(lines, termsafe.Line(fmt.Sprintf("%s %s, %s %s", verb, name, basis, strings.Join(o.release.By, ", "))))
	}
	return append(lines, p.describeEdits(files)...)
}
