package tui

import (
	"fmt"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func TestAFailureIsRetriedOrAborted(t *testing.T) {
	d := errandsDesk()
	use(t, d, func(term *terminal) {
		term.shows("the disk is", "a retry", "r abort")
		term.press("a")
		term.decided(d, "retry 1")
		term.press("u")
		term.wait(2 * time.Second)
		term.press("r" + enter)
		term.shows("Reason is needed")
		term.press("obsolete" + enter)
		term.decided(d, "abort 1")
		term.shows("Aborting the workflow of")
	})
}

func TestRoutesWithNamesOfTheirOwn(t *testing.T) {
	for keys, want := range map[string]string{
		"a":                         "approve 2",
		"ma":                        "Go Live 2",
		"rTypo" + enter:             "reject 2",
		"mj" + enter:                "Ask Legal 2",
		"mjjj" + enter + enter:      "",
		"mjjj\rwrong brand" + enter: "Deny 2",
	} {
		d := errandsDesk()
		use(t, d, func(term *terminal) {
			term.press("j")
			term.shows("» fr2 passed this on", "a go live", "r request changes", "m more")
			term.press(keys)
			term.decided(d, want)
		})
	}
}

func TestSeveralRoutesAndNoneThatAccepts(t *testing.T) {
	d := newDesk(routed(clean(1)[0], "", nil, "print", "web"))
	use(t, d, func(term *terminal) {
		term.shows("a choose")
		term.press("aj" + enter)
		term.decided(d, "web 1")
	})
}

func TestAFormIsCheckedAndKeptUntilTheDeskTakesIt(t *testing.T) {
	d := errandsDesk()
	use(t, d, func(term *terminal) {
		term.press("jja"+enter, "x"+enter)
		term.shows("must be one of: Low, Medium, High")
		term.press(backspace + "h" + enter + nobody + enter)
		term.shows("is no known person", "Legal risk: High")
		term.decided(d, "")
		term.press(enter + enter + "\x15le" + down + "," + down + enter)
		term.decided(d, "approve 3")
		if got := fmt.Sprint(d.decisions[0].Set); got != "map[reviewers:legal, fr1 risk:High]" {
			t.Errorf("set %s", got)
		}
	})
}

func TestAnOverrideStillAsksForTheForm(t *testing.T) {
	p := wrongPrice()
	p.Item.Form = []desk.FormField{reviewers}
	d := newDesk(p)
	use(t, d, func(term *terminal) {
		term.press("a", "y", "fr2"+enter)
		term.decided(d, "approve 1")
		if q := d.decisions[0]; !q.Force || q.Set["reviewers"] != "fr2" {
			t.Errorf("decided %+v", q)
		}
	})
}

func TestApprovingTogetherAsksAboutWhatIsNoPlainReview(t *testing.T) {
	use(t, errandsDesk(), func(term *terminal) {
		term.press("*a")
		term.shows("you know the prices", "is work to do: Translate")
	})
}

func TestDelegateAndSendBack(t *testing.T) {
	d := errandsDesk()
	use(t, d, func(term *terminal) {
		term.press("B", "a page", esc)
		term.press("jB", "prices"+enter)
		term.shows("Sent “Page 2” back a step")
		term.press("D", nobody+enter+"yours"+enter)
		term.shows("is no known person")
		term.press("\t\x15legal" + enter + enter)
		term.shows("Delegated “Page 3” to legal", "‖ An admin has paused")
		term.requested(d, `hand 2 to "" prices`, `hand 3 to "legal" yours`)
		term.decided(d, "")
	})
}

func TestAwayAndBack(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.press("A", "fr2"+enter+"2026-08-01"+enter)
		term.shows("that time has passed")
		term.press("\x15saturday" + enter)
		term.shows("away until Aug 22, deputy fr2")
		term.press("Ay")
		term.lacks("deputy fr2")
		term.requested(d, `away "fr2" 2026-08-22 00:00:00 +0000 UTC`, `away "" <nil>`)
	})
}

func TestControls(t *testing.T) {
	d := adminDesk()
	use(t, d, func(term *terminal) {
		term.press("3PPP")
		term.shows("‖ paused", "P resume")
		term.press("S"+enter, "ticket"+enter)
		term.shows("as key=value")
		term.press("=7; by = x" + enter + "j")
		term.shows("R retry")
		term.press(enter+"R", "", "X", "stale"+enter)
		term.shows("✗ aborted", "✗ stale")
		term.lacks("X abort")
		term.requested(d, "pause 12 map[]", "resume 12 map[]", "pause 12 map[]", "signal 12 map[by:x ticket:7]", "retry 11 map[]", "abort 11 stale map[]")
	})
}

func TestAControlNeverActsOnTheListBefore(t *testing.T) {
	d := adminDesk()
	use(t, d, func(term *terminal) {
		term.press("3", right+right+right+"R")
		term.requested(d, "retry 11 map[]")
	})
}

func TestStart(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.press("3njj")
		term.shows("bindings for com.example.Push")
		term.press("k" + enter + "ja" + down + enter + enter)
		term.shows("Reviewers is needed")
		term.press("fr1,fr2" + enter)
		term.shows("Started parallel-approval", "instance 13", "reviewers: fr1,fr2")
		term.requested(d, "start parallel-approval /content/ja/sale.md map[reviewers:fr1,fr2]")
	})
}

func TestStartTakesTheCursorsPageUnlessAnotherIsTyped(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.press("3nj", enter+enter+"fr1"+enter)
		term.requested(d, "start parallel-approval /content/fr/sale.md map[reviewers:fr1]")
	})
}

func TestADelegateAndADeputyCanBePicked(t *testing.T) {
	d := busyDesk()
	use(t, d, func(term *terminal) {
		term.press("Dleg"+down+enter+enter, "A"+down+enter+enter)
		term.requested(d, `hand 1 to "legal"`, `away "fr2" <nil>`)
	})
}

func TestTheDiagramFollowsTheCurrentStep(t *testing.T) {
	d := busyDesk()
	long := desk.Model{}
	for i := range 40 {
		long.Nodes = append(long.Nodes, desk.Node{ID: itoa(i), Type: "process", Title: "Step " + itoa(i) + "."})
		long.Transitions = append(long.Transitions, desk.Transition{From: itoa(i), To: itoa(i + 1)})
	}
	d.models[0], d.instances[0].Step = long, "Step 20."
	use(t, d, func(term *terminal) {
		term.press("W")
		term.shows("▶ □  Step 20.")
		d.change(func() { d.instances[0].Step = "Step 35." })
		term.wait(beat)
		term.shows("▶ □  Step 35.")
		term.press("G")
		term.shows("translationJobId: 7", "rolled-out by signoff")
		term.press(esc)
		term.shows("a approve")
	})
}
