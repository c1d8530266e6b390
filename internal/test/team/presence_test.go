package team

import "testing"

func TestColleaguesSeeEachOtherOverSSH(t *testing.T) {
	o := smallOffice(t, "")
	o.Serve() // so that the sessions reach the site through its socket
	o.serve()
	fr1, fr2 := o.inbox("fr1", "1111"), o.inbox("fr2", "1111")
	fr1.shows(o, "fr2 is reading this too")
	fr2.press("e")
	fr1.shows(o, "fr2 is editing this page")
	contains(t, o.Run("approve", "content/fr/sale.md", "--as", "fr1").Err, "fr2 is editing this page; wait for their edit")
	fr1.press("a")
	fr1.shows(o, "approve anyway")
}
