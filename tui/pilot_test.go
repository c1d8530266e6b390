package tui

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

// rejecting is a pilot that approves a page, and then takes a minute over its reason for rejecting the next.
func rejecting(ctx context.Context, p *Pilot) {
	p.Say("A page that is right takes one key, and one that is wrong goes back to its author with a reason.")
	for _, k := range []string{"a", "r", "N", "o"} {
		pause(ctx, time.Second)
		p.Press(k)
	}
	pause(ctx, time.Minute)
	p.Press("enter")
	p.Say("That is all.")
}

func TestThePilotPlaysByKeysAndLeavesTheScreenOpen(t *testing.T) {
	for _, size := range []Size{{80, 24}, {160, 40}} {
		d := livelyDesk()
		useWith(t, d, Options{Demo: &Demo{Play: rejecting}}, func(term *terminal) {
			term.resize(size.Width, size.Height)
			term.wait(time.Second)
			golden(term.T, filepath.Join("testdata", fmt.Sprintf("demo-play.%dx%d.txt", size.Width, size.Height)), term.screen()+"\n")
			term.wait(2 * time.Minute)
			term.shows("That is all.", "the keyboard is yours")
			term.press("a")
			term.lacks("That is all.")
			term.decided(d, "approve 1, reject 2, approve 3")
		})
	}
}

func TestTheKeyThatTakesOverDoesNothingElse(t *testing.T) {
	for _, k := range []string{"a", enter, "q", "aaa"} {
		d := livelyDesk()
		useWith(t, d, Options{Demo: &Demo{Play: rejecting}}, func(term *terminal) {
			term.wait(5 * time.Second)
			term.press(k)
			term.shows("You have taken over.")
			term.wait(2 * time.Minute)
			term.press(enter)
			term.decided(d, "approve 1")
		})
	}
}
