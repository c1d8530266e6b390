package merge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/signoff/signoff/internal/content/page"
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t tester, name, src string) *page.Page {
	t.Helper()
	var opts page.Options
	if strings.HasPrefix(name, "i18n/") {
		opts = page.Options{Keys: []string{"*"}, Strings: true, Languages: []string{"en", "fr"}}
	}
	p, err := page.Parse(name, []byte(src), opts)
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return p
}

var tagOrWord = regexp.MustCompile(`<[^>]*>|&\w+;|\pL+`)

// shout translates into capitals.
func shout(c Copy, t Target) Copy {
	answers := map[string]Answer{}
	for _, source := range Sources(c) {
		answers[source] = Answer{Wording: Machine, By: "capitals", XML: tagOrWord.ReplaceAllStringFunc(source, func(s string) string {
			if s[0] == '<' || s[0] == '&' {
				return s
			}
			return strings.ToUpper(s)
		})}
	}
	c, _ = Translate(c, t, answers)
	return c
}

// stored takes a copy through JSON, and checks that it comes back the same.
func stored(t tester, c Copy) Copy {
	t.Helper()
	data, err := json.Marshal(c.Lineage)
	var l Lineage
	if err = cmp.Or(err, json.Unmarshal(data, &l)); err != nil {
		t.Fatalf("%v", err)
	}
	back := Restore(c.Master, c.Page, l)
	if again, _ := json.Marshal(back.Lineage); string(again) != string(data) || len(l.Segments) != len(c.Page.Segments) {
		t.Fatalf("the lineage does not fit its page:\n%s\n%s\n%s", data, again, c.Page.Source)
	}
	return back
}

// A scenario is a copy's life. Each section of its file is a step:
//
//	case NAME [MASTER [COPY]]  start afresh, with these file names
//	links                      point links into /fr
//	master, master+            roll this master out; with +, translate too
//	change, change+            the same, by "old => new" lines applied to the master
//	adopt                      align this page with the master
//	save, edit                 a person saves this page, or these replacements
//	revert N                   a person saves the page of N steps ago, with any replacements
//	translate, accept          translate into capitals; approve
//	answer                     translate by "source => answer" lines
//	keep N, proposal N, previous N, retype N
//	want, flags, sources, origins, pairs, shown N, sentences N   compare
type scenario struct {
	*testing.T
	masterName string
	target     Target
	history    []Copy // newest first
}

func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for steps := archive.Files; len(steps) > 0; {
			n := 1
			for n < len(steps) && !strings.HasPrefix(steps[n].Name, "case ") {
				n++
			}
			head := append(strings.Fields(steps[0].Name), "", "")
			t.Run(path.Join(strings.TrimSuffix(filepath.Base(file), ".txt"), head[1]), func(t *testing.T) {
				s := &scenario{T: t, masterName: cmp.Or(head[2], "page.md")}
				s.target = Target{Name: cmp.Or(head[3], s.masterName), Language: "fr"}
				for i, step := range steps[1:n] {
					verb, argument, _ := strings.Cut(step.Name, " ")
					number, _ := strconv.Atoi(argument)
					if got, checks := s.report(verb, number); !checks {
						s.act(verb, number, string(step.Data))
					} else if got != string(step.Data) {
						t.Fatalf("step %d, %s: got\n%s\nwant\n%s", i+1, step.Name, got, step.Data)
					}
				}
			})
			steps = steps[n:]
		}
	}
}

func (s *scenario) replaced(text []byte, replacements string) string {
	out := string(text)
	for line := range strings.Lines(replacements) {
		old, now, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), " =>")
		if !strings.Contains(out, old) {
			s.Fatalf("no %q in\n%s", old, out)
		}
		out = strings.Replace(out, old, strings.TrimPrefix(now, " "), 1)
	}
	return out
}

func (s *scenario) act(verb string, n int, body string) {
	var c Copy
	if len(s.history) > 0 {
		c = s.history[0]
	}
	before, _ := json.Marshal(c.Lineage)
	old := c.Lineage
	var err error
	switch strings.TrimSuffix(verb, "+") {
	case "links":
		s.target.Link = func(url string) string {
			if strings.HasPrefix(url, "/") {
				return "/fr" + url
			}
			return url
		}
		return
	case "change":
		body = s.replaced(c.Master.Source, body)
		fallthrough
	case "master":
		if master := parse(s, s.masterName, body); c.Page == nil {
			c, err = New(master, s.target)
		} else {
			var flagged bool
			c, flagged, err = Roll(c, master, s.target)
			if flagged != (len(Flags(c)) > 0) {
				s.Fatalf("flagged is %v with flags %v", flagged, Flags(c))
			}
		}
	case "adopt":
		c, s.history = Align(c.Master, parse(s, s.target.Name, body), s.target), nil
	case "edit", "revert":
		body = s.replaced(s.history[n].Page.Source, body)
		fallthrough
	case "save":
		c = Saved(parse(s, s.target.Name, body), "ana", s.history)
	case "translate":
		c = shout(c, s.target)
	case "answer":
		answers := map[string]Answer{}
		for line := range strings.Lines(body) {
			source, answer, _ := strings.Cut(strings.TrimSpace(line), " => ")
			answers[source] = Answer{answer, Machine, "agency"}
		}
		c, _ = Translate(c, s.target, answers)
	case "accept":
		c = Accepted(c)
	case "keep":
		c, err = Keep(c, n, "bo")
	case "proposal":
		c, err = TakeProposal(c, n, "bo")
	case "previous":
		c, err = TakePrevious(c, n, "bo")
	case "retype":
		c, err = Retype(c, n, body, "bo")
	default:
		s.Fatalf("unknown step %q", verb)
	}
	if err != nil {
		s.Fatalf("%s: %v", verb, err)
	}
	if after, _ := json.Marshal(old); !reflect.DeepEqual(before, after) {
		s.Fatalf("%s changed the copy that it was given", verb)
	}
	s.history = append([]Copy{stored(s, c)}, s.history...)
	if strings.HasSuffix(verb, "+") {
		s.act("translate", 0, "")
	}
}

func (s *scenario) report(verb string, n int) (report string, checks bool) {
	var b strings.Builder
	switch verb {
	case "want":
		b.Write(s.history[0].Page.Source)
	case "flags":
		for _, f := range Flags(s.history[0]) {
			fmt.Fprintf(&b, "%s %d: %s\n", f.Check, f.Segment, f.Message)
		}
		for i, o := range s.history[0].Lineage.Segments {
			if o.Replaced {
				fmt.Fprintln(&b, CheckReplaced, i)
			}
		}
	case "sources":
		for _, source := range Sources(s.history[0]) {
			fmt.Fprintln(&b, source)
		}
	case "origins":
		var all []string
		for _, o := range s.history[0].Lineage.Segments {
			all = append(all, fmt.Sprint(o.Wording, ":", o.From, map[bool]string{true: "~"}[o.Loose]))
		}
		if s.history[0].Lineage.Unaligned {
			all = []string{"unaligned"}
		}
		fmt.Fprintln(&b, strings.Join(all, " "))
	case "pairs":
		for _, p := range Pairs(s.history[0]) {
			fmt.Fprintln(&b, p.Source, "=>", p.Target)
		}
	case "sentences":
		for _, one := range s.history[0].Sentences(n) {
			fmt.Fprintf(&b, "%s => %s (%s)\n", one.Source.XML(), one.Target.XML(), one.Wording)
		}
		if share, ok := s.history[0].NewShare(n); ok {
			fmt.Fprintln(&b, "new:", share.Wording)
		}
	case "shown":
		was, _ := s.history[0].OldSource(n)
		previous, _ := s.history[0].Previous(n)
		proposal, _ := s.history[0].Proposal(n)
		fmt.Fprintf(&b, "was %q, previous %q, proposal %q\n", was.XML(), previous.XML(), proposal.XML())
	default:
		return "", false
	}
	return b.String(), true
}
