package weeks

import (
	"slices"
	"strings"
)

var modelsWithReviewers = []string{"parallel-approval", "serial-approval"}

var starterModels = slices.Concat(modelsWithReviewers, modelsWithReviewers,
	[]string{requiredModel, requiredModel, "request-for-activation", "request-for-deactivation"})

var groupMembers = map[string]string{"admins": admin, "marketing-approvers-default": escalation, "legal": lawyer}

func (w *week) somebody() string { return pick(w.random, people) }

// someoneFor returns most often a person who has the item, or their deputy, and otherwise anybody.
func (w *week) someoneFor(it item) string {
	person := pick(w.random, strings.Split(it.Assignee, ", "))
	if member, isGroup := groupMembers[person]; isGroup {
		person = member
	}
	deputy := w.books.deputies[person]
	switch {
	case !slices.Contains(people, person) || w.chance(12):
		return w.somebody()
	case deputy != "" && w.chance(60):
		return deputy
	default:
		return person
	}
}

// someItem returns an open item, most often one of the newest, so that what was begun goes on.
func (w *week) someItem() (item, bool) {
	items := w.items()
	if len(items) == 0 {
		return item{}, false
	}
	if w.chance(60) {
		items = items[max(0, len(items)-2):]
	}
	return pick(w.random, items), true
}

func (w *week) startModel() {
	file := w.someCopy()
	if w.chance(15) {
		file = w.someMaster()
	}
	w.start(file)
}

func (w *week) start(paths ...string) {
	person, model := w.somebody(), pick(w.random, starterModels)
	args := append([]string{"start", model}, paths...)
	if slices.Contains(modelsWithReviewers, model) {
		reviewers := pick(w.random, []string{person, person, w.somebody(), w.someRegion().approver, person + "," + w.somebody()})
		args = append(args, "--set", "reviewers="+reviewers)
	}
	w.run(person, args...)
}

func (w *week) approve() { w.decideSomeItem("approve") }

func (w *week) reject() { w.decideSomeItem("reject") }

// decideSomeItem ends an item. If none is open, an author makes work instead.
func (w *week) decideSomeItem(route string) {
	it, found := w.someItem()
	if !found {
		w.saveMaster()
		return
	}
	person, name := w.someoneFor(it), pick(w.random, []string{it.ID, it.file()})
	if w.chance(20) {
		w.logf("$ signoff show %s --as %s", name, person)
		w.execute("show", name, "--as", person)
	}
	args := []string{route, name}
	if w.chance(20) {
		args = []string{"complete", name, "--route", route}
	}
	if route == "reject" {
		args = append(args, "--reason", "wrong")
	} else if w.chance(90) {
		args = append(args, "--force")
	}
	w.decide(person, route == "approve", args...)
}

// An outcome is what a command says that it did with one item.
type outcome struct{ ID, Refusal string }

// decide runs a command that ends items, and tells the books of each that it did end.
func (w *week) decide(person string, approves bool, args ...string) []outcome {
	items, instances := w.items(), w.instances()
	shown := map[string][]item{}
	for _, it := range items {
		shown[it.ID] = w.pagesOf(it)
	}
	outcomes := rows[outcome](w, w.run(person, append(args, "--json")...))
	w.books.noteWorkingTree()
	for _, o := range outcomes {
		at := slices.IndexFunc(items, func(it item) bool { return it.ID == o.ID })
		if o.Refusal != "" || at < 0 {
			continue
		}
		it := items[at]
		w.logf("(item %s was %q of %s, for %s, on %.8s)", it.ID, it.Step, instances[it.Instance].Model, it.Assignee, it.Revision)
		for _, page := range shown[it.ID] {
			w.books.noteDecision(page, instances[it.Instance], person, approves)
		}
	}
	w.books.noticed = w.books.check() // the action may go on to change the date by which this is judged
	return outcomes
}

// approveEverything has the admin approve each open item.
func (w *week) approveEverything() {
	args := []string{"approve", "--force"}
	for _, it := range w.items() {
		args = append(args, it.ID)
	}
	w.decide(admin, true, args...)
}

func (w *week) delegate() {
	it, found := w.someItem()
	if !found {
		return
	}
	from, to, at := w.someoneFor(it), w.somebody(), step{w.instances()[it.Instance], it.Step}
	if w.run(from, "delegate", it.ID, "--to", to).Code == 0 {
		w.books.noteDelegation(at, from, to)
	}
}

func (w *week) changeDeputy() {
	person, deputy := w.someRegion().approver, w.somebody()
	if w.books.deputies[person] != "" {
		if w.run(person, "away", "--end").Code == 0 {
			delete(w.books.deputies, person)
		}
	} else if w.run(person, "away", "--deputy", deputy).Code == 0 {
		w.books.deputies[person] = deputy
	}
}
