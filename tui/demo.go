package tui

import (
	"cmp"
	"context"
	"slices"
)

// A Demo lets one visitor play every role.
type Demo struct {
	// Welcome is the first thing that the visitor is told.
	Welcome string
	People  []Persona
	As      func(handle string) Desk
	Acts    []Act
	// Opened is closed once the visitor's pages have arrived. Until then a key
	// calls Hurry, and one that is for a page waits. Both may be nil.
	Opened <-chan struct{}
	Hurry  func()
	// Play, if set, plays the visitor's part until its context ends.
	Play func(context.Context, *Pilot)
}

// A Persona is somebody whom the visitor can be. Role follows their handle in a sentence.
type Persona struct{ Handle, Role string }

// An Act is something that somebody else does at the press of a key. Run says what happened.
type Act struct {
	Key, Help string
	Run       func(context.Context) (string, error)
}

// awaitOpening notes the end of the demo's opening, whoever the visitor is by then.
func (m *model) awaitOpening() {
	opened := m.demo.Opened
	m.opening = opened != nil
	if m.opening {
		m.timers = append(m.timers, command(m.root, func() reply {
			<-opened
			return news(func() {
				m.opening = false
				m.inbox.narrow(m.inbox.filter, m.inbox.everyone) // the keys that waited are for the whole list
			})
		}))
	}
}

// noteVisitor is told of each key and click, and reports whether it is used up.
func (m *model) noteVisitor() bool {
	if m.opening {
		m.demo.Hurry()
	}
	return m.takeOver()
}

func (m *model) demoBindings() []binding {
	if len(m.demo.People) == 0 {
		return m.actBindings()
	}
	return append(m.actBindings(), keyPerson.to(m.askPerson))
}

func (m *model) actBindings() []binding {
	return mapped(m.demo.Acts, func(a Act) binding {
		return key{names(a.Key), a.Key, a.Help, a.Help, needsNothing}.to(func() { m.act(a) }).irreversible()
	})
}

func (m *model) isDemoKey(b binding) bool {
	return m.dialog == nil && slices.ContainsFunc(m.demoBindings(), func(d binding) bool { return d.label == b.label })
}

func (m *model) demoFolder() line {
	if m.overview.Site == "" {
		return nil
	}
	return cat(put(muted, "Demo site: "), put(normal, m.overview.Site))
}

// act first confirms the visitor's decisions: nobody can answer a rejection that is still held.
func (m *model) act(a Act) {
	held := m.decisions.unconfirmed()
	write(m.session, "Demo: "+a.Help, func(ctx context.Context, d Desk) (string, error) {
		if _, err := confirm(ctx, d, held); err != nil {
			return "", err
		}
		return a.Run(ctx)
	}, func(told string, err error) {
		m.decisions.held = nil
		if err != nil {
			m.warn(err.Error())
		} else {
			m.tell(told)
		}
	})
}

func (m *model) askPerson() {
	people := m.demo.People
	w := slices.Max(mapped(people, func(p Persona) int { return put(normal, p.Handle).width() }))
	choices := mapped(people, func(p Persona) line { return cat(put(bold, p.Handle).fit(w+2), put(normal, p.Role)) })
	now := slices.IndexFunc(people, func(p Persona) bool { return p.Handle == m.overview.Person })
	m.choose("Be somebody else", choices, (now+1)%len(people), func(i int) { m.switchPerson(people[i]) })
}

func (m *model) switchPerson(p Persona) {
	held := m.decisions.unconfirmed()
	write(m.session, "Switching person", func(ctx context.Context, d Desk) (Desk, error) {
		_, err := confirm(ctx, d, held)
		return m.demo.As(p.Handle), err
	}, func(d Desk, err error) {
		m.setAside[cmp.Or(m.persona, m.overview.Person)] = m.unsentWork()
		m.cancel()
		m.startSession(d, m.width, m.height)
		if work, found := m.setAside[p.Handle]; found {
			m.drafts, m.review.heldComments, m.review.fileDraft = work.drafts, work.comments, work.file
		}
		delete(m.setAside, p.Handle)
		m.persona = p.Handle
		m.tell("You are now " + p.Handle + ", " + p.Role + ".")
		if err != nil {
			m.warn(err.Error())
		}
	})
}
