// Package script runs the ECMAScript that models bring: rules, choosers and
// small steps. A script sees a page's properties and an instance's metadata,
// and has no files, no network, and little time and memory. The package must
// not know where any of these come from.
package script

import (
	"fmt"
	"maps"
	"strings"

	"github.com/signoff/signoff/engine"
)

// An Env is all that a script can see.
type Env struct {
	Page       string            // its path, with a leading slash
	Properties map[string]string // the page's; keys count in any letter case
	Metadata   map[string]string
	Initiator  string
	Args       map[string]string // the step's
	// Changes, if not nil, receives what a script that succeeds has put in the
	// metadata, with "" for what it has removed.
	Changes map[string]string
}

// Rule evaluates a script that defines check(), as AEM's do, or a bare
// expression such as `page.region == "de"`.
func Rule(src string, env Env) (bool, error) {
	found, err := run(request{asRule, src, env})
	return found.Verdict, err
}

// Choose returns the people and groups that a script names: by the result of
// getParticipant(), or by task.setCurrentAssignee.
func Choose(src string, env Env) ([]string, error) {
	found, err := run(request{asChooser, src, env})
	return engine.List(found.Names), err
}

// Run runs a script for what it puts in the metadata.
func Run(src string, env Env) error {
	_, err := run(request{asStep, src, env})
	return err
}

// Compile finds the faults in a rule that can be found with no page at hand.
func Compile(src string) error {
	s, err := parse(src)
	if err != nil {
		return err
	}
	_, err = run(request{compileOnly, src, Env{}})
	if err != nil || s.expression == nil {
		return err
	}
	if err := findMistake(s.expression); err != nil {
		return err
	}
	if _, err := Rule(src, Env{}); err != nil && strings.Contains(err.Error(), "ReferenceError") {
		return fmt.Errorf("%w; use page.NAME, metadata.NAME or initiator, and put text in quotes", err)
	}
	return nil
}

// A purpose is what a script is run for.
type purpose int

const (
	compileOnly purpose = iota
	asRule
	asChooser
	asStep
)

// A request is one run of a script.
type request struct {
	Purpose purpose
	Source  string
	Env     Env
}

// A result is what a script that succeeded has found and changed.
type result struct {
	Verdict bool   // a rule's
	Names   string // a chooser's
	Changes map[string]string
}

// run evaluates a plain comparison in this process, and any other script in the worker.
func run(r request) (result, error) {
	s, err := parse(r.Source)
	if err != nil {
		return result{}, err
	}
	where := evaluateInWorker
	if onlyCompares(s.expression) {
		where = evaluate
	}
	found, err := where(r)
	if err != nil {
		return result{}, err
	}
	if r.Env.Changes != nil {
		maps.Copy(r.Env.Changes, found.Changes)
	}
	return found, nil
}
