package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// A question is one value of a questionnaire. Its options are the only
// answers to a choice, and suggestions for any other kind.
type question struct {
	desk.FormField
	example string
	usual   string // the answer if none is typed
}

func questionsOf(fields []desk.FormField) []question {
	return mapped(fields, func(f desk.FormField) question { return question{FormField: f} })
}

// A questionnaire is a dialog that asks for several values, one at a time.
type questionnaire struct {
	dialog
	questions []question
	fields    []*field
	at        int
	typed     string // the current field, before an option was picked
	picked    cursor[int]
}

// ask opens a questionnaire. It stays open when send is called, so that a
// refusal can be shown in it with the answers kept.
func (ui *session) ask(title, verb string, questions []question, send func(d *dialog, answers map[string]string)) *dialog {
	q := &questionnaire{questions: questions, fields: mapped(questions, func(a question) *field { return newField(a.Value, a.placeholder()) })}
	q.title, q.body, q.below = put(normal, title), q.drawAnswers, q.drawOptions
	q.changed = func() { q.typed, q.picked = q.field.text(), cursor[int]{index: -1} }
	q.keys = func() []binding {
		last := q.at == len(questions)-1
		return []binding{
			keyAccept.to(func() {
				if answers, complete := q.advance(); complete {
					q.shelve = nil
					send(&q.dialog, answers)
				}
			}).as("next").asWhile(last, verb),
			keyCancel.to(ui.closeDialog),
			keyBelow.to(func() { q.step(1) }).pair("↑↓", "pick").onlyIf(len(q.options()) > 0), keyAbove.to(func() { q.step(-1) }),
			keyNextField.to(func() { q.goTo(q.at + 1) }).onlyIf(len(questions) > 1), keyLastField.to(func() { q.goTo(q.at - 1) }),
		}
	}
	keyOf := func(i int) draftKey { return draftKey{kind: title, of: questions[i].Name} }
	for i, f := range q.fields {
		f.set(cmp.Or(ui.drafts[keyOf(i)], f.text()))
		delete(ui.drafts, keyOf(i))
	}
	q.shelve = func() {
		for i, f := range q.fields {
			if f.text() != questions[i].Value {
				ui.drafts[keyOf(i)] = f.text()
			}
		}
	}
	q.goTo(0)
	ui.dialog = &q.dialog
	return ui.dialog
}

func (a question) label() string { return cmp.Or(a.Label, a.Name) }

func (a question) placeholder() string {
	byKind := map[desk.FieldKind]string{desk.ChoiceField: "type or pick one", desk.PeopleField: "people or groups, with commas between"}
	text := cmp.Or(a.usual, a.example, byKind[a.Kind], "type here")
	if !a.Required {
		text += " (optional)"
	}
	return text
}

// read checks an answer, and spells a choice as its option does.
func (a question) read(text string) (answer, fault string) {
	if a.Kind == desk.PeopleField {
		text = strings.Trim(text, " ,")
	}
	text = cmp.Or(strings.Trim(text, " "), a.usual)
	switch {
	case text == "" && a.Required:
		return "", a.label() + " is needed."
	case text == "" || a.Kind != desk.ChoiceField:
		return text, ""
	}
	if i := slices.IndexFunc(a.Options, func(o string) bool { return strings.EqualFold(o, text) }); i >= 0 {
		return a.Options[i], ""
	}
	if like := containing(a.Options, text); len(like) == 1 && strings.HasPrefix(strings.ToLower(like[0]), strings.ToLower(text)) {
		return like[0], ""
	}
	return "", a.label() + " must be one of: " + strings.Join(a.Options, ", ") + "."
}

func containing(options []string, text string) []string {
	text = strings.ToLower(strings.TrimSpace(text))
	return filter(options, func(o string) bool { return strings.Contains(strings.ToLower(o), text) })
}

func (q *questionnaire) goTo(to int) {
	q.at = (to + len(q.fields)) % len(q.fields)
	q.field, q.fault = q.fields[q.at], ""
	q.changed()
}

// advance goes to the next question or, after the last, to the first that is not well answered.
func (q *questionnaire) advance() (answers map[string]string, complete bool) {
	answers = map[string]string{}
	for i, a := range q.questions[:q.at+1] {
		answer, fault := a.read(q.fields[i].text())
		if fault != "" {
			q.goTo(i)
			q.fault = fault
			return nil, false
		}
		q.fields[i].set(answer)
		if answer != "" || a.Value != "" {
			answers[a.Name] = answer
		}
	}
	if q.at < len(q.fields)-1 {
		q.goTo(q.at + 1)
		return nil, false
	}
	return answers, true
}

// split divides what was typed into the names that are finished, and what an option would replace.
func (q *questionnaire) split() (kept, partial string) {
	if i := strings.LastIndex(q.typed, ","); i >= 0 && q.questions[q.at].Kind == desk.PeopleField {
		return q.typed[:i] + ", ", q.typed[i+1:]
	}
	return "", q.typed
}

// options are those that fit what is being typed, or all of them if that is one already.
func (q *questionnaire) options() []string {
	all := q.questions[q.at].Options
	kept, partial := q.split()
	if slices.Contains(all, partial) {
		partial = ""
	}
	like := containing(all, partial)
	return slices.DeleteFunc(like, func(o string) bool { return strings.Contains(", "+kept, ", "+o+",") })
}

// step moves among the options or, where there are none, among the questions.
func (q *questionnaire) step(by int) {
	if len(q.options()) == 0 {
		q.goTo(clamp(q.at+by, 0, len(q.fields)-1))
	} else {
		q.pick(q.picked.index + by)
	}
}

func (q *questionnaire) pick(i int) {
	options := q.options()
	kept, _ := q.split()
	q.picked.index, q.fault = clamp(i, -1, len(options)-1), ""
	q.field.set(cmp.Or(labelled(kept, nth(options, q.picked.index)), q.typed))
}

// drawAnswers draws the questions up to the current one, whose field follows.
func (q *questionnaire) drawAnswers(w, h int) (lines []line) {
	for i := max(q.at-h+1, 0); i < q.at; i++ {
		lines = append(lines, q.summary(i, w))
	}
	place := put(muted, itoa(q.at+1)+" of "+itoa(len(q.fields))).shownIf(len(q.fields) > 1)
	return append(lines, spread(put(bold, q.questions[q.at].label()), place, w))
}

func (q *questionnaire) drawOptions(w int) (lines []line) {
	const mostShown = 5
	options := q.options()
	from, to := q.picked.window(len(options), mostShown)
	for i := from; i < to; i++ {
		more := put(muted, "↓ more").shownIf(i == to-1 && to < len(options))
		lines = append(lines, entry(spread(put(muted, " "+options[i]), more, w-1), i == q.picked.index, w, func() { q.pick(i) }))
	}
	for i := q.at + 1; i < len(q.fields); i++ {
		lines = append(lines, q.summary(i, w))
	}
	return lines
}

func (q *questionnaire) summary(i, w int) line {
	return cat(put(muted, q.questions[i].label()+": "), put(normal, q.fields[i].text())).fit(w).onClick(func() { q.goTo(i) })
}

func textQuestion(name, label, example string, required bool) question {
	return question{FormField: desk.FormField{Name: name, Label: label, Kind: desk.TextField, Required: required}, example: example}
}
