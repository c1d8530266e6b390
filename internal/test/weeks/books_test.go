package weeks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// A regionalCopy is a path that is, or once was, a region's page or own file.
type regionalCopy struct {
	region region
	master string
}

// A step is one human step of one instance.
type step struct {
	instance instance
	title    string
}

// A decision is an approval or a rejection that succeeded.
type decision struct {
	step
	person   string
	actsFor  []string // the person, and all whose deputy or delegate they were
	assignee string
	// forRegion is set if the person could speak for the page's own region.
	forRegion bool
}

type rejection struct {
	decision
	version version
	master  string // the master's text; a save of it makes a new revision
	parent  region // so does following another, or its next approval
}

// A delegation says that a step's item was given to a person.
type delegation struct {
	step
	to string
}

// An embargo is the time before which a file is not to go live.
type embargo struct{ file, publishAt string }

// The books hold what the oracle saw people do. They never hold signoff's own
// opinion of what is approved, and they outlast the store.
type books struct {
	typed []wordingIn // oldest first

	shape *shape
	read  func(file string) string

	copies      map[string]regionalCopy
	texts       map[string]string // by revision
	adopted     map[version]bool
	approvals   map[version][]decision
	rejections  []rejection       // those that stand
	deputies    map[string]string // by the person who is away
	delegations map[delegation][]string
	overruled   map[embargo]bool // by an admin's command

	approvers     []string // of each approval, oldest first
	approvedItems map[approvedItem][]version
	withdrawn     map[version]bool // at some time

	sightings, onceApproved map[sighting]bool
	typedIn                 map[string]string // the file in which each local note was first written
	lostEdit                string

	approvedUnread int     // pages that were approved with a group
	noticed        *breach // in the middle of an action

	live     map[version]bool // at the last check
	everLive map[version]bool
	// liveAsMaster has the text of each file that was live before its folder became a region.
	liveAsMaster map[string]string
}

func newBooks(s *shape, read func(file string) string) *books {
	return &books{
		shape:         s,
		read:          read,
		copies:        map[string]regionalCopy{},
		texts:         map[string]string{},
		adopted:       map[version]bool{},
		approvals:     map[version][]decision{},
		deputies:      map[string]string{},
		delegations:   map[delegation][]string{},
		overruled:     map[embargo]bool{},
		approvedItems: map[approvedItem][]version{},
		withdrawn:     map[version]bool{},
		sightings:     map[sighting]bool{},
		onceApproved:  map[sighting]bool{},
		typedIn:       map[string]string{},
		everLive:      map[version]bool{},
		liveAsMaster:  map[string]string{},
	}
}

// workingVersion returns a text with the pictures that the working tree has for it.
// A picture that is not beside a copy is looked for beside its master.
func (b *books) workingVersion(file, text string) version {
	return newVersion(file, text, func(picture string) string {
		bytes := b.read(picture)
		if bytes != "" || strings.HasPrefix(picture, "static/") {
			return bytes
		}
		return b.read(path.Join(path.Dir(b.copies[file].master), path.Base(picture)))
	})
}

// noteWorkingTree records new copies and texts, and ends the rejections of pages that have changed.
func (b *books) noteWorkingTree() {
	for _, r := range b.shape.regions {
		masters := map[string]string{}
		for _, page := range append([]string{futureRegionPage}, pageNames...) {
			masters[b.shape.copyPath(page, r)] = b.shape.masterPath(page)
		}
		for _, file := range ownFiles {
			masters[b.shape.ownPath(file, r)] = b.shape.masterPath("none")
		}
		for file, master := range masters {
			text := b.read(file)
			if text != "" {
				b.copies[file] = regionalCopy{r, master}
				b.texts[revisionOf(text)] = text
			}
		}
	}
	b.rejections = slices.DeleteFunc(b.rejections, func(r rejection) bool {
		file := r.version.file
		return b.workingVersion(file, b.read(file)) != r.version || b.read(b.copies[file].master) != r.master || b.shape.parents[b.copies[file].region] != r.parent
	})
}

// noteLiveMaster is called for a file whose folder is about to become a region.
func (b *books) noteLiveMaster(file string) {
	if _, isCopy := b.copies[file]; isCopy {
		return
	}
	for _, folder := range []string{"published/", "published/master/"} {
		if text := b.read(folder + file); text != "" {
			b.liveAsMaster[file] = text
		}
	}
}

func (b *books) noteFirstAdoption() {
	b.noteWorkingTree()
	for file := range b.copies {
		b.adopted[b.workingVersion(file, b.read(file))] = true
	}
}

// actsFor lists a person, those who are away with them or one of these as deputy, and those who delegated the step to any of these.
func (b *books) actsFor(person string, at step) []string {
	direct := []string{person}
	for i := 0; i < len(direct); i++ {
		for away, deputy := range b.deputies {
			if deputy == direct[i] && !slices.Contains(direct, away) {
				direct = append(direct, away)
			}
		}
	}
	all := slices.Clone(direct)
	for _, name := range direct {
		all = append(all, b.delegations[delegation{at, name}]...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (b *books) noteDelegation(at step, from, to string) {
	key := delegation{at, to}
	b.delegations[key] = append(b.delegations[key], b.actsFor(from, at)...)
}

// noteDecision records an approval or a rejection, unless the item asked for something else.
func (b *books) noteDecision(it item, in instance, person string, approves bool) {
	regional, isCopy := b.copies[it.file()]
	if !isCopy || it.TakeDown || it.Kind != "review" || strings.HasPrefix(it.Step, "Acknowledge") {
		return
	}
	at := step{in, it.Step}
	d := decision{step: at, person: person, actsFor: b.actsFor(person, at), assignee: it.Assignee}
	isApprover := b.shape.has(regional.region) && d.speaksFor(regional.region.approver)
	d.forRegion = isApprover || d.speaksFor(escalation)
	v := b.workingVersion(it.file(), b.texts[it.Revision])
	if !approves && it.set != "" && b.live[v] { // a set does not ask about what is live already
		return
	}
	if !approves {
		b.rejections = append(b.rejections, rejection{d, v, b.read(regional.master), b.shape.parents[regional.region]})
		return
	}
	b.approvals[v] = append(b.approvals[v], d)
	key := approvedItem{it.ID, cmp.Or(it.set, it.Page+" "+it.Revision), person}
	b.approvers, b.approvedItems[key] = append(b.approvers, person), append(b.approvedItems[key], v)
	b.rejections = slices.DeleteFunc(b.rejections, func(r rejection) bool {
		hasNewSource := r.parent == regional.region && b.copies[r.version.file].master == regional.master
		return r.version == v && d.lifts(r) || hasNewSource
	})
}

// speaksFor reports whether a decision counts as a person's. An admin's counts as anybody's.
func (d decision) speaksFor(person string) bool {
	return slices.Contains(d.actsFor, person) || slices.Contains(d.actsFor, admin)
}

// lifts reports whether an approval ends a rejection: whoever rejected approves, or the same step agrees.
func (d decision) lifts(r rejection) bool {
	if slices.Contains(d.actsFor, r.person) {
		return true
	}
	// The two models that name their reviewers have the same step.
	if d.title != r.title {
		return false
	}
	namesItsReviewers := slices.Contains(modelsWithReviewers, d.instance.Model)
	return !namesItsReviewers || d.assignee == r.assignee || slices.ContainsFunc(r.actsFor, d.speaksFor)
}

// noteOverruledDate records that an admin told a file to go live, whatever its master's date is now.
func (b *books) noteOverruledDate(file string) {
	if _, isCopy := b.copies[file]; isCopy {
		b.overruled[b.embargoOn(file)] = true
	}
}

func (b *books) embargoOn(file string) embargo {
	master := b.copies[file].master
	if _, isCopy := b.copies[master]; isCopy { // its folder has become a region's, so what is there is no master
		return embargo{file: file}
	}
	return embargo{file, property(b.read(master), "publishAt")}
}

// A storeMemory is the part of the books that signoff can know only from its store.
// The zero value is that of a new store.
type storeMemory struct {
	deputies   map[string]string
	rejections []rejection
}

// remember returns what a backup made now holds. It leaves out the rejection of
// what is live, since a repair after the restore may rightly put that back.
func (b *books) remember() storeMemory {
	isLive := func(r rejection) bool { return b.live[r.version] }
	return storeMemory{maps.Clone(b.deputies), slices.DeleteFunc(slices.Clone(b.rejections), isLive)}
}

// goBackTo forgets what a restored or new store cannot know.
func (b *books) goBackTo(m storeMemory) {
	clear(b.deputies)
	maps.Copy(b.deputies, m.deputies)
	b.rejections = slices.DeleteFunc(b.rejections, func(r rejection) bool {
		return !slices.ContainsFunc(m.rejections, func(kept rejection) bool { return kept.step == r.step })
	})
}
