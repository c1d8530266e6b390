package team

import "testing"

func TestANudgeIsOneMailAndReassigningMovesTheItems(t *testing.T) {
	b := mailed(t, "")
	master(b.Site, "sale", "Sale", "campaignId: summer")
	master(b.Site, "boots", "Boots", "campaignId: summer")
	b.Must("sync")
	b.expect("de1", "fr1", "fr2")

	contains(t, b.Run("nudge", "--as", "lead").Err, "--all")
	contains(t, b.Must("nudge", "--region", "de", "--comment", "By Friday", "--as", "lead"), "de1\t2")
	contains(t, b.Must("nudge", "content/de", "--as", "ops"), "de1\t0\t2 pages, last nudged")
	b.Must("sync")
	contains(t, b.expect("de1")["de1"].Text, "lead reminds you that 2 pages wait for you", "By Friday")

	contains(t, b.Run("reassign", "--region", "de", "--to", "lead", "--as", "lead").Err, "until it is overdue")
	contains(t, b.Must("reassign", "--campaign", "summer", "--from", "de1", "--to", "lead", "--as", "ops"), "reassigned /content/de/sale.md")
	b.Must("sync")
	contains(t, b.expect("lead")["lead"].Subject, "2 pages wait for you")
}
