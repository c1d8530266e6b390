// Package demo plays everybody at the sample site but the visitor: marketing,
// the other regions' approvers and the author. They save real files and use a
// desk, as people would. It must not know how the site is run.
package demo

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/sampledata"
	"github.com/signoff/signoff/tui"
)

// Options say where and how the demo runs.
type Options struct {
	Dir     string // holds the sample site, with or without its masters
	Visitor string // whom the visitor is at first
	Play    bool   // the visitor's part is played too
	Speed   int    // how many times faster than people everybody acts
}

// A Demo is one visit to the sample site.
type Demo struct {
	Options
	desk func(person string) desk.Desk

	opened    chan struct{} // closed once the campaign has reached the inboxes
	impatient atomic.Bool   // the visitor has pressed a key
	visitor   atomic.Pointer[string]
	answering sync.Mutex // the author does one thing at a time
}

// New returns a demo that has not started.
func New(opts Options) *Demo {
	d := &Demo{Options: opts, opened: make(chan struct{})}
	d.visitor.Store(&opts.Visitor)
	return d
}

// TranslationTime is how long the sample's translations should take: a moment while the visitor watches the opening.
func (d *Demo) TranslationTime() time.Duration {
	if d.impatient.Load() {
		return 0
	}
	return d.scaled(1200 * time.Millisecond)
}

// A scene is a part of the play. It is given a turn several times a second, and
// keeps its own time. One that fails tries again, since the visitor may break the
// site and mend it, and the screen says what is wrong meanwhile.
type scene func(context.Context) error

// Start begins the play at the desks that open returns. It returns what the
// screen needs, and the function that ends the play.
func (d *Demo) Start(ctx context.Context, open func(person string) desk.Desk) (screen *tui.Demo, stop func()) {
	d.desk = open
	ctx, cancel := context.WithCancel(ctx)
	var playing sync.WaitGroup
	playing.Go(func() {
		d.saveCampaign(ctx)
		close(d.opened)
		scenes := []scene{newApprovers(d).takeTurn, newAuthor(d).takeTurn}
		for d.rest(ctx, 200*time.Millisecond) {
			for _, s := range scenes {
				_ = s(ctx)
			}
		}
	})
	return d.screen(), func() {
		cancel()
		playing.Wait()
	}
}

func (d *Demo) screen() *tui.Demo {
	people := sampledata.People()
	screen := &tui.Demo{
		People: lists.Map(people, func(p sampledata.Person) tui.Persona { return tui.Persona{Handle: p.Handle, Role: p.Role} }),
		As: func(person string) tui.Desk {
			d.visitor.Store(&person)
			return d.desk(person)
		},
		Opened: d.opened,
		Hurry:  func() { d.impatient.Store(true) },
		Acts: []tui.Act{
			{Key: "F", Help: "the author fixes rejected pages", Run: d.fixAll},
			{Key: "N", Help: "marketing pushes next week's campaign", Run: func(context.Context) (string, error) {
				what, err := sampledata.PushCampaign(d.Dir)
				return "Marketing " + what + ".", err
			}},
			{Key: "M", Help: "marketing adds one sentence to six pages", Run: d.addSentence},
		},
	}
	if d.Play {
		screen.Play = d.playVisitor
	} else if d.Visitor == people[0].Handle {
		screen.Welcome = "You are " + people[0].Role + ". Pages with ✗ or ! may have a mistake."
	}
	return screen
}

func (d *Demo) addSentence(context.Context) (string, error) {
	pages, err := sampledata.AddDelivery(d.Dir)
	if pages == 0 {
		return "Every page has that sentence already.", err
	}
	return "Marketing added one sentence to " + plural.Count(pages, "page") + ".", err
}

// saveCampaign saves the masters that the site lacks, one by one, and returns once they are all in review.
// If the visitor will not wait, or leaves, it saves the rest at once.
func (d *Demo) saveCampaign(ctx context.Context) {
	const step, stepsApart = 50 * time.Millisecond, 11
	missing := sampledata.MissingMasters(d.Dir)
	for _, name := range missing {
		for i := 0; i < stepsApart && !d.impatient.Load(); i++ {
			d.rest(ctx, step)
		}
		if sampledata.WriteMaster(d.Dir, name) != nil {
			return
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second) // the site may be one that cannot finish
	defer cancel()
	at := d.desk(sampledata.Author)
	for seen := desk.Version(""); len(missing) > 0; {
		overview, err := at.Overview(ctx, seen)
		if err != nil {
			return
		}
		seen = overview.Version
		pages, _ := at.Pages(ctx, desk.PageQuery{Region: sampledata.RegionOf(d.Visitor), Status: desk.InReview})
		missing = slices.DeleteFunc(missing, func(name string) bool {
			return slices.ContainsFunc(pages, func(p desk.Page) bool { return p.Master == "/"+name })
		})
	}
}

func (d *Demo) scaled(human time.Duration) time.Duration {
	return human / time.Duration(max(d.Speed, 1))
}

// rest waits for what a person would take, and reports whether the play goes on.
func (d *Demo) rest(ctx context.Context, human time.Duration) bool {
	select {
	case <-time.After(d.scaled(human)):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
