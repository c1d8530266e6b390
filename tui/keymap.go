package tui

import tea "github.com/charmbracelet/bubbletea"

// A key is declared once, here. Dispatch, the footer, the help screen and the
// table in the docs all read it.
type key struct {
	names []string // as Bubble Tea calls them
	label string   // as the person sees it
	hint  string   // for the footer; empty keeps it out
	help  string
	needs need
}

// A need is what must be on screen before a key is acted on.
type need int

const (
	needsNothing need = iota
	needsData         // what the screen was loading
	needsDisplay      // the page, drawn for long enough to have reached the terminal
)

func names(n ...string) []string { return n }

var (
	keyDown     = key{names("j", "down"), "j ↓", "", "Move down", needsData}
	keyUp       = key{names("k", "up"), "k ↑", "", "Move up", needsData}
	keyPageDown = key{names("pgdown"), "pgdn", "", "Move down a screenful", needsData}
	keyPageUp   = key{names("pgup"), "pgup", "", "Move up a screenful", needsData}
	keyFirst    = key{names("g", "home"), "g home", "", "Go to the top", needsData}
	keyLast     = key{names("G", "end"), "G end", "", "Go to the bottom", needsData}
	keyLeft     = key{names("left", "h"), "← h", "", "The previous page, region or list", needsData}
	keyRight    = key{names("right", "l"), "→ l", "", "The next page, region or list", needsData}
	keyOpen     = key{names("enter"), "enter", "open", "Open what the cursor is on", needsData}
	keyBack     = key{names("esc"), "esc", "back", "Go back; in the list, clear the marks, then the filter", needsNothing}
	keyScreens  = key{names("1", "2", "3", "4"), "1-4", "", "Inbox, Campaigns, Workflows, Notices", needsNothing}
	keyHistory  = key{names("H"), "H", "history", "Show the page's history", needsData}
	keyActivity = key{names("i"), "i", "who did what", "Show who did what lately", needsNothing}
	keyHelp     = key{names("?"), "?", "help", "List every key", needsNothing}
	keyQuit     = key{names("q"), "q", "quit", "Quit; your decisions take effect", needsNothing}

	keyApprove = key{names("a"), "a", "approve", "Approve the page, or the marked pages", needsDisplay}
	keyReject  = key{names("r"), "r", "reject", "Reject it, with a reason", needsData}
	keyUndo    = key{names("u"), "u", "undo", "Undo a decision within five seconds; again for the one before", needsNothing}
	keyEdit    = key{names("e"), "e", "edit", "Edit the row: text, a property, code or a tag", needsData}
	keyAdd     = key{names("+"), "+", "", "Add a paragraph of the region's own below the segment", needsData}
	keyEditor  = key{names("E"), "E", "", "Edit the whole file in $EDITOR", needsData}

	keyFind     = key{names("ctrl+f"), "ctrl+f", "find", "Find a text in a region's pages, or where they break the glossary", needsNothing}
	keyReplace  = key{names("R"), "R", "replace", "Among what was found: replace it across the region, after a preview", needsData}
	keyTerm     = key{names("I"), "I", "use the term", "Put in the glossary's term that a segment lacks", needsData}
	keyOnPage   = key{names("ctrl+p"), "ctrl+p", "whole page", "Put it in wherever the page lacks it", needsNothing}
	keyInRegion = key{names("ctrl+r"), "ctrl+r", "whole region", "Or wherever the region does, after a preview", needsNothing}
	keyTake     = key{names("alt+1", "alt+2", "alt+3", "alt+4", "alt+5", "alt+6", "alt+7", "alt+8", "alt+9"), "alt+1-9", "take", "While editing: take a match or a term; so do F1 to F9", needsNothing}
	keySpread   = key{names("U"), "U", "show them", "Offer an approved correction to the pages that still lack it", needsData}

	keyComment    = key{names("C"), "C", "comment", "Comment on the row or the page, or reply; it decides nothing", needsData}
	keyNextThread = key{names("t"), "t", "next comment", "Jump to the next comment", needsData}
	keyReturns    = key{names("tab"), "tab", "", "Go between your reviews and your pages that came back", needsNothing}
	keyMaster     = key{names("O"), "O", "edit master", "Edit the row in the master, the original of every copy", needsData}
	keyResubmit   = key{names("S"), "S", "send again", "Send a rejected page to review again, changed or not", needsData}

	keyMore     = key{names("m"), "m", "more", "Choose among all of the step's routes", needsDisplay}
	keyDelegate = key{names("D"), "D", "delegate", "Delegate the item to a person or group", needsData}
	keySendBack = key{names("B"), "B", "send back", "Send it back to the step before", needsData}
	keyWorkflow = key{names("W"), "W", "workflow", "Show where the page is in its workflow", needsData}
	keyAway     = key{names("A"), "A", "name a deputy", "Name a deputy while you are away, or say that you are back", needsNothing}

	keyModels   = key{names("n"), "n", "start one", "Show the models, which can be started on a page", needsData}
	keyPause    = key{names("P"), "P", "pause", "Pause the instance or job, or resume it", needsData}
	keyRetry    = key{names("R"), "R", "retry", "Retry the step that failed", needsData}
	keyAbort    = key{names("X"), "X", "abort", "Abort the instance, or halt the job", needsData}
	keySignal   = key{names("S"), "S", "signal", "End its wait for something outside", needsData}
	keyRunner   = key{names("Z"), "Z", "pause all", "Among the jobs: pause, halt or resume all bulk work", needsData}
	keyFailures = key{names("f"), "f", "failed only", "In a job's report: only the rows that failed, or all", needsData}

	keyFilter      = key{names("/"), "/", "filter", "Filter by words, region:fr, campaign:w4, or is: with blocked, returned, overdue, flagged, clean, escalated or snoozed", needsNothing}
	keyMark        = key{names(" "), "space", "mark", "Mark the page, to decide several together", needsDisplay}
	keyMarkAll     = key{names("*", "ctrl+a"), "*", "mark all", "Mark every page that the filter shows", needsData}
	keyStartSet    = key{names("N"), "N", "as one set", "Start a workflow on the marked pages, as one set that goes live together", needsData}
	keyEveryone    = key{names("o"), "o", "everyone's", "Show everyone's items, or your own (admins and auditors)", needsNothing}
	keyPreviewDown = key{names("ctrl+d", "J"), "ctrl+d", "", "Scroll the page down", needsData}
	keyPreviewUp   = key{names("ctrl+u"), "ctrl+u", "", "Scroll the page up", needsData}

	keySame     = key{names("="), "=", "its pages", "List the pages that have the same change, or go back", needsData}
	keyLeaveOut = key{names("-"), "-", "leave out", "Leave the page out of its group, or take it back in", needsData}

	keySort     = key{names("s"), "s", "sort", "Sort by urgency, deadline, campaign, age, title or region", needsNothing}
	keySnooze   = key{names("z"), "z", "snooze", "Snooze the page or the marked pages, or wake a snoozed one", needsData}
	keyDecided  = key{names("Y"), "Y", "decided", "List what you have decided, and what came of it", needsNothing}
	keyWithdraw = key{names("X"), "X", "withdraw", "Withdraw an approval of yours: the page is in review again", needsData}

	keyNextCheck  = key{names("n"), "n", "next check", "Jump to the next check", needsData}
	keyNextChange = key{names("c"), "c", "next change", "Jump to the next change, or on a new page to the next new sentence", needsData}
	keyWhole      = key{names("w"), "w", "whole page", "Show the whole page, or only what changed", needsData}
	keyRaw        = key{names("v"), "v", "raw file", "Show the raw file", needsData}
	keyRawMaster  = key{names("V"), "V", "", "Show the master's raw file", needsData}
	keyKeep       = key{names("K"), "K", "keep", "Keep the segment as it is, settling its conflict", needsDisplay}
	keyProposal   = key{names("T"), "T", "take proposal", "Take the proposed translation", needsDisplay}
	keyPrevious   = key{names("P"), "P", "previous", "Put back the previous wording", needsDisplay}

	keySearch      = key{names("/"), "/", "search", "Search the page, in both languages", needsData}
	keyNextMatch   = key{names("n"), "n", "next match", "While searching: the next match", needsData}
	keyLastMatch   = key{names("N"), "N", "", "The match before", needsData}
	keyOutline     = key{names("#"), "#", "headings", "List the headings, to go to one", needsData}
	keyNextHeading = key{names("]"), "]", "", "Jump to the next heading", needsData}
	keyLastHeading = key{names("["), "[", "", "Jump to the heading before", needsData}
	keyNextCell    = key{names("tab"), "tab", "next cell", "In a table: the next cell", needsData}
	keyLastCell    = key{names("shift+tab"), "shift+tab", "", "The cell before", needsData}
	keyClean       = key{names("d"), "d", "clean text", "Show the clean text, or its changes", needsData}
	keyAddresses   = key{names("x"), "x", "full addresses", "Show long addresses in full, or folded", needsData}
	keyAsRead      = key{names("f"), "f", "as a reader", "Show the page as a reader will see it", needsData}

	keyCampaign     = key{names("tab", "]"), "tab", "next campaign", "The next campaign, then the pages outside them, then the whole site", needsData}
	keyCampaignBack = key{names("shift+tab", "["), "shift+tab", "", "The previous campaign", needsData}
	keyGridFilter   = key{names("/"), "/", "filter", "Filter the grid by words, region:fr,de, with:anne, is:waiting or is: and a status", needsNothing}
	keyNudge        = key{names("n"), "n", "nudge", "Remind whoever holds the page, the region or all the rest (leads and admins)", needsData}
	keyReassign     = key{names("D"), "D", "reassign", "Delegate the page's item, or all of a region's", needsData}
	keyProblems     = key{names("!"), "!", "fix", "Show what needs an admin, on this page and on the site, with a key for each remedy", needsNothing}
	keyLaunch       = key{names("L"), "L", "release now", "Release a held campaign before every region has approved", needsData}
	keyReschedule   = key{names("M"), "M", "move time", "Set or move the campaign's appointment, or move the page's", needsData}
	keyUnschedule   = key{names("X"), "X", "call off", "Cancel the appointment", needsData}
	keyRollback     = key{names("R"), "R", "roll back", "Put back the version that was live before", needsData}
	keyRollOut      = key{names("U"), "U", "roll out", "Bring stale copies up to date, or make missing ones, after showing the cost", needsData}
	keyReport       = key{names("$"), "$", "report", "Show each region's coverage, words, cost, edit rate and turnaround", needsNothing}
	keyOwed         = key{names("w"), "w", "with agencies", "List what agencies have not returned, and since when", needsNothing}
	keyExportMemory = key{names("O"), "O", "export memory", "In the report: export the memory as TMX", needsNothing}
	keyImportMemory = key{names("I"), "I", "import memory", "In the report: import a TMX file", needsNothing}
	keyAllRead      = key{names("m"), "m", "mark all read", "Mark every notice as read", needsData}

	keyAccept    = key{names("enter"), "enter", "done", "Send the answer, save the edit or keep the filter", needsNothing}
	keyCancel    = key{names("esc"), "esc", "cancel", "Cancel", needsNothing}
	keyYes       = key{names("y"), "y", "yes", "Yes: override the checks, or include every marked page", needsNothing}
	keyNo        = key{names("n"), "n", "no", "No: leave the page, or take only the clean ones", needsNothing}
	keyAbove     = key{names("up"), "↑", "", "The reason, choice or line above", needsNothing}
	keyBelow     = key{names("down"), "↓", "", "The one below", needsNothing}
	keyScope     = key{names("tab"), "tab", "", "Point the comment or reason at the row, the whole page or a thread", needsNothing}
	keyRecipient = key{names("ctrl+t"), "ctrl+t", "to translator", "Send the rejection to the translator, or to the author again", needsNothing}
	keyNextField = key{names("tab"), "tab", "next field", "A form's next field", needsNothing}
	keyLastField = key{names("shift+tab"), "shift+tab", "", "The field before", needsNothing}
	keyNewLine   = key{names("ctrl+n"), "ctrl+n", "new line", "Start a new line; so does alt+enter", needsNothing}
	keyRestore   = key{names("ctrl+r"), "ctrl+r", "restore my text", "Bring back an edit that was not saved", needsNothing}
	keyRevert    = key{names("ctrl+z"), "ctrl+z", "the page's text", "Put the page's own text back in place of that edit", needsNothing}
	keyHold      = key{names("ctrl+s"), "ctrl+s", "", "Keep the comment or reason, to send several with your decision", needsNothing}

	keyPerson = key{names("p"), "p", "switch person", "Switch person", needsNothing}
)

type keyGroup struct {
	name string // if it begins with a screen's, the help lists it first there
	who  audience
	keys []key
}

// An audience is whom the help lists a group of keys for.
type audience int

const (
	everybody audience = iota
	deciders           // all but auditors
	admins
)

var keyGroups = []keyGroup{
	{"Deciding", deciders, []key{keyApprove, keyReject, keyMore, keyUndo, keyDecided, keyWithdraw, keySnooze, keyMark, keyMarkAll, keyStartSet}},
	{"One change on many pages", everybody, []key{keySame, keyLeaveOut}},
	{"Discussing", deciders, []key{keyComment, keyNextThread}},
	{"For authors", deciders, []key{keyReturns, keyMaster, keyResubmit}},
	{"Fixing a page", deciders, []key{keyEdit, keyAdd, keyEditor, keyKeep, keyProposal, keyPrevious}},
	{"Wording", deciders, []key{keyFind, keyReplace, keyTerm, keyOnPage, keyInRegion, keyTake, keySpread}},
	{"In the list", everybody, []key{keyFilter, keySort, keyEveryone, keyPreviewDown, keyPreviewUp}},
	{"On a page", everybody, []key{keyNextCheck, keyNextChange, keyWhole, keyRaw, keyRawMaster, keyHistory, keyWorkflow}},
	{"Reading a page", everybody, []key{keySearch, keyNextMatch, keyLastMatch, keyOutline, keyNextHeading, keyLastHeading, keyNextCell, keyLastCell, keyClean, keyAddresses, keyAsRead}},
	{"Passing work on", deciders, []key{keyDelegate, keySendBack, keyAway}},
	{"Getting around", everybody, []key{keyDown, keyUp, keyLeft, keyRight, keyPageDown, keyPageUp, keyFirst, keyLast, keyOpen, keyBack, keyScreens, keyActivity, keyHelp, keyQuit}},
	{"Campaigns", everybody, []key{keyCampaign, keyCampaignBack, keyGridFilter, keyNudge, keyReassign, keyReport, keyOwed}},
	{"Campaigns, for admins", admins, []key{keyLaunch, keyReschedule, keyUnschedule, keyRollback, keyRollOut, keyExportMemory, keyImportMemory}},
	{"Problems", admins, []key{keyProblems}},
	{"Workflows", everybody, []key{keyModels, keyFailures}},
	{"Workflows, for admins", admins, []key{keyPause, keyRetry, keyAbort, keySignal, keyRunner}},
	{"Notices", everybody, []key{keyAllRead}},
	{"When asked", deciders, []key{keyAccept, keyCancel, keyYes, keyNo, keyAbove, keyBelow, keyScope, keyRecipient, keyNextField, keyLastField, keyNewLine, keyHold, keyRestore, keyRevert}},
}

// A binding is a key with what it does just now.
type binding struct {
	key
	run     func()
	message tea.Msg // for the model, if run is nil
	// final is set if undo cannot take it back, so that its letter first waits for the rest of a word.
	final bool
}

func (k key) to(run func()) binding { return binding{key: k, run: run} }

func (k key) sends(msg tea.Msg) binding { return binding{key: k, message: msg} }

func (b binding) irreversible() binding {
	b.final = true
	return b
}

func (b binding) as(hint string) binding {
	b.hint = hint
	return b
}

// asWhile gives a key another hint while a state holds, as for one that switches between two.
func (b binding) asWhile(holds bool, hint string) binding {
	if holds {
		b.hint = hint
	}
	return b
}

func (b binding) quiet() binding { return b.as("") }

// onlyIf keeps the binding out of the footer while it has little to offer. It still works.
func (b binding) onlyIf(useful bool) binding { return b.asWhile(!useful, "") }

// pair gives a binding a label that also stands for its opposite.
func (b binding) pair(label, hint string) binding {
	b.label = label
	return b.as(hint)
}
