package tui

import (
	"slices"
	"strings"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

const (
	// typingPause is the silence after which keys are commands again.
	typingPause = 3 * time.Second
	// slowestLetter is the longest that the screen waits for the next letter of a word.
	slowestLetter = 1500 * time.Millisecond
	// shortestGap is a time between two letters that even a fast typist has.
	shortestGap = 500 * time.Millisecond
	// shortestWait is the least that a key which cannot be undone waits for the rest of a word.
	shortestWait = 250 * time.Millisecond

	// wordMarks are the signs that follow a letter in a sentence.
	wordMarks = ".,!;:'’-"
)

// typing tells words from commands. Most commands are letters, so a person who
// thinks that a field is open would otherwise run them.
type typing struct {
	// ignoring is set from a key that did nothing until the typing stops.
	ignoring bool
	last     time.Time // of the latest key
	// foreign is a character that was ignored and that no key here sends, as from an input method.
	foreign rune
	// commands are the latest keys that ran, which may yet prove to begin a word.
	commands []pressed
	// answer is the keys typed into a field that the last of commands opened,
	// for as long as they may be the rest of its word.
	answer []keystroke
	// warned is set once the answer was held back.
	warned bool
}

// A pressed key has run as a command. It keeps what is needed to take that back.
type pressed struct {
	keystroke
	decisions int // how many the person had made before it
	marked    []desk.Item
	dialog    *dialog
}

// char is the character that the key writes, or 0.
func (k keystroke) char() rune {
	if k.Paste || k.Alt {
		return 0
	}
	if k.Type == tea.KeySpace {
		return ' '
	}
	return nth(k.Runes, 0)
}

// inSentence reports whether the key is one that people press while they write.
func (k keystroke) inSentence() bool {
	return slices.Contains([]tea.KeyType{tea.KeyRunes, tea.KeySpace, tea.KeyBackspace, tea.KeyCtrlH, tea.KeyEnter}, k.Type)
}

// inWord reports whether the key shows that the letters before it were a word.
func (k keystroke) inWord() bool {
	return unicode.IsLetter(k.char()) || strings.ContainsRune(wordMarks, k.char()) || k.Type == tea.KeyBackspace
}

// note records that a key is being handled. A pause, or a key that no sentence has, ends the typing.
func (t *typing) note(k keystroke) {
	paused := k.at.Sub(t.last) >= typingPause
	unwarned := len(t.answer) > 0 && !t.warned                           // a pause to think does not make an answer of a sentence
	text := k.inSentence() || k.Type == tea.KeyTab && len(t.answer) == 0 // a paste may hold tabs
	if !text || paused && !unwarned {
		*t = typing{}
	}
	t.last = k.at
}

// longestGap is the most time between two letters of a word that is typed at a pace.
func longestGap(pace time.Duration) time.Duration { return min(max(3*pace, shortestGap), typingPause) }

// wordBefore returns the commands that lead up to next with no gap above longest.
func wordBefore(commands []pressed, next time.Time, longest time.Duration) []pressed {
	start := len(commands)
	for start > 0 && next.Sub(commands[start-1].at) <= longest {
		start--
		next = commands[start].at
	}
	return commands[start:]
}

// answerPace is the median time between the keys of the answer. An answer of one key has the pace of that key.
func (t *typing) answerPace() time.Duration {
	if len(t.answer) == 1 {
		return t.answer[0].at.Sub(t.opener().at)
	}
	var gaps []time.Duration
	for i, k := range t.answer[1:] {
		gaps = append(gaps, k.at.Sub(t.answer[i].at))
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

func (t *typing) opener() pressed { return nth(t.commands, len(t.commands)-1) }

// answerRunsOn reports whether the answer followed the letter that opened its
// field with no pause, as "eally" follows "r".
func (t *typing) answerRunsOn() bool {
	const jitter = 10 * time.Millisecond
	if len(t.answer) == 0 {
		return false
	}
	pause := t.answer[0].at.Sub(t.opener().at)
	return pause <= min(3*t.answerPace()+jitter, typingPause)
}

// isStrayWord reports whether the answer is only the rest of a word, and so not worth keeping.
func (t *typing) isStrayWord() bool {
	return t.answerRunsOn() && !slices.ContainsFunc(t.answer, func(k keystroke) bool { return k.char() == ' ' })
}

// dropStrayAnswer keeps what is in the open field from becoming a draft.
func (m *model) dropStrayAnswer() {
	if m.dialog != nil {
		m.dialog.shelve = nil
	}
}

// continuesWord reports whether next can follow first inside a sentence.
func continuesWord(first, next rune) bool {
	if first == '+' {
		return unicode.IsDigit(next)
	}
	if !unicode.IsLetter(first) {
		return false
	}
	if unicode.IsUpper(next) {
		return unicode.IsUpper(first)
	}
	return unicode.IsLetter(next) || strings.ContainsRune(" .'’-", next)
}

// runCommand runs a key outside a field, and remembers it in case a word follows.
func (m *model) runCommand(b binding, k keystroke) {
	t := &m.typing
	t.commands = wordBefore(t.commands, k.at, typingPause)
	if k.inSentence() {
		t.commands = append(t.commands, pressed{k, m.decisions.count, m.inbox.marks.items, m.dialog})
	}
	t.answer = nil
	m.run(b)
}

// fullWidth has the forms of letters, digits and signs that an East Asian input method sends.
var fullWidth = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x3000, Hi: 0x30ff, Stride: 1}, {Lo: 0xff01, Hi: 0xffef, Stride: 1}}}

// ignoreKey treats a key as text, and so too the commands that began its word.
func (m *model) ignoreKey(k keystroke) {
	t := &m.typing
	t.ignoring = true
	if c := k.char(); unicode.Is(fullWidth, c) || unicode.IsLetter(c) && !unicode.Is(unicode.Latin, c) {
		t.foreign = c
	}
	if k.inWord() {
		m.takeBack(wordBefore(t.commands, k.at, longestGap(k.at.Sub(t.opener().at))))
	}
}

// takeBack undoes what the first letters of a word did: decisions, marks and an opened dialog.
func (m *model) takeBack(word []pressed) {
	m.typing.commands, m.typing.answer = nil, nil
	if len(word) == 0 {
		return
	}
	first := word[0]
	if m.dialog != first.dialog {
		m.dropStrayAnswer()
		m.closeDialog()
	}
	m.inbox.marks.clear()
	m.inbox.marks.add(first.marked...)
	made := slices.DeleteFunc(m.decisions.undoable(), func(b batch) bool { return b.number <= first.decisions })
	if len(made) > 0 {
		m.undoBatches(made, func(back []desk.Item) { m.tell("Taken back, as part of a word: " + waitingAgain(back)) })
	}
}

// typeAnswer puts a key into the open field, and watches whether it only goes on with a word.
func (m *model) typeAnswer(k keystroke) {
	t := &m.typing
	before := m.dialog.field.text()
	m.dialog.typed(k.KeyMsg)
	switch {
	case len(t.answer) == 0 && m.dialog.field.text() == before:
		return
	case len(t.answer) == 0 && !continuesWord(t.opener().char(), k.char()):
		t.commands = nil
		return
	}
	t.answer = append(t.answer, k)
	const enoughForAPace = 4
	switch len(t.answer) {
	case 1:
		// A short or slow word must be judged while its decision can still be undone.
		d := m.dialog
		m.after(slowestLetter, func() {
			if m.dialog == d && m.writing == "" {
				m.takeBackRunOn()
			}
		})
	case enoughForAPace:
		m.takeBackRunOn()
	}
}

// takeBackRunOn handles a word such as "are", which decides and then opens a field. It reports whether there was one.
func (m *model) takeBackRunOn() bool {
	t := &m.typing
	if !t.answerRunsOn() {
		return false
	}
	word := wordBefore(t.commands, t.answer[0].at, longestGap(t.answerPace()))
	if len(word) == 0 || word[0].decisions == m.decisions.count {
		return false
	}
	t.ignoring = true
	m.takeBack(word)
	return true
}

// runInField runs a key of a dialog that has a field. Enter does not send what may be the rest of a word.
func (m *model) runInField(b binding, k keystroke) {
	t := &m.typing
	if len(t.answer) == 1 {
		t.answer = append(t.answer, k) // so that it has a pace of its own
	}
	switch {
	case m.takeBackRunOn():
	case t.answerRunsOn():
		t.warned = true
		m.dialog.fault = "Not sent: this may be a word that began with “" + t.opener().String() + "”. Press → and enter to send it, or esc."
	default:
		d, typed := m.dialog, len(t.answer) > 0
		m.run(b)
		if typed || m.dialog != d {
			t.commands, t.answer = nil, nil
		}
	}
}

// waitForWord is how long a key that cannot be undone waits: longer after letters that were typed slowly.
func (t *typing) waitForWord(k keystroke) time.Duration {
	pace := k.at.Sub(t.opener().at)
	if pace > slowestLetter || !unicode.IsLetter(t.opener().char()) {
		return shortestWait
	}
	return min(max(shortestWait, pace*3/2), slowestLetter)
}

// beginsWord reports whether the keys that have arrived after the first make a
// word of it. If they do not yet, wait is how long more of them may come.
func (t *typing) beginsWord(keys []keystroke) (word bool, wait time.Duration) {
	last := keys[0]
	for _, k := range keys[1:] {
		if !unicode.IsLetter(k.char()) {
			return false, 0
		}
		usualNext := slices.Concat(keyApprove.names, keyDown.names, keyUp.names, keyQuit.names, []string{keys[0].String()})
		if !slices.Contains(usualNext, k.String()) {
			return true, 0
		}
		last = k
	}
	return false, time.Until(last.at.Add(t.waitForWord(keys[0])))
}

// typingNotice says that keys are being ignored and how to go on, for as long as they are.
func (m *model) typingNotice(w int) []line {
	if !m.typing.ignoring || time.Since(m.typing.last) >= typingPause && m.typing.foreign == 0 {
		return nil
	}
	if c := m.typing.foreign; c != 0 {
		return hang(put(caution|bold, "! "), put(caution, "“"+string(c)+"” is not a key. Switch your input method or keyboard to Latin letters, and press esc."), w)
	}
	return hang(put(caution|bold, "! "), put(caution, "Keys are ignored as text. Press esc or an arrow, or pause, to go on."), w)
}
