package tui

import (
	"strings"
	"testing"
)

func TestAJobIsPausedResumedAndHalted(t *testing.T) {
	use(t, operatorsDesk(), func(term *terminal) {
		term.press("3", "hh", "P", "")
		term.shows("Paused job 2.", "‖ paused", "P resume")
		term.press(up, "P", "X")
		term.shows("… running", "Halt job 2 for good?")
		term.press(esc, "X", "y", "")
		term.shows("✗ halted")
		term.lacks("X halt")
		term.press("Z", enter)
		term.shows("‖ All bulk work is paused", "Z resume all")
		term.press("Z")
		term.shows("Resumed all bulk work.")
	})
}

func TestALongReportIsReadToItsEndOrForItsFailures(t *testing.T) {
	use(t, operatorsDesk(), func(term *terminal) {
		term.press("3", "hh", enter, "G")
		term.shows("1000 of 1000", "page-1000.md", "page-995.md", "row 1001")
		term.press("f", "j")
		term.shows("2 of 2", "page-3.md", "row 502", "cannot be published")
		term.lacks("✓ done")
	})
}

func TestACampaignThatIsHeldByALinkSaysSoInFull(t *testing.T) {
	d := operatorsDesk()
	d.campaigns[1].HeldBy = "line 6 of /content/de/pledge.md links to /content/de/guide.md, which is not live"
	d.scheduled[0].HeldBy = d.campaigns[1].HeldBy
	use(t, d, func(term *terminal) {
		term.press("2", right, right)
		term.shows("held while line 6", "is not live", "is held with its campaign")
		term.lacks("every region has approved")
	})
}

func TestAnApproverHasNoJobsToolsOrReleaseKeys(t *testing.T) {
	d := operatorsDesk()
	d.admin = false
	use(t, d, func(term *terminal) {
		term.press("2", "L")
		term.shows("held until every region has approved")
		term.lacks("release")
		term.press("3")
		term.lacks("jobs")
		term.press("n")
		term.lacks("flush-cache")
	})
}

func TestAnAuditorIsOfferedNoChange(t *testing.T) {
	d := operatorsDesk()
	d.admin, d.auditor = false, true
	use(t, d, func(term *terminal) {
		term.resize(250, 70)
		for _, keys := range []string{"o", enter, "2", enter, "3", enter, "3n", "3hh", "3l", "?"} {
			term.press(keys)
			for _, offer := range strings.Split("a approve,r reject,e edit,space mark,D delegate,I am away,start one,start it,P pause,X ,Z ,L release,R roll,tools,Approve the", ",") {
				term.lacks(offer)
			}
		}
		term.press("1", "a", "*")
		term.shows(readOnly)
		term.decided(d, "")
	})
}
