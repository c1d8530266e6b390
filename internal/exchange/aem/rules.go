package aem

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// rule returns the script of a rule that is inline, in a file, or an expression.
func (r *reader) rule(text string, line int) (string, error) {
	switch {
	case strings.HasPrefix(text, "{") && strings.Contains(text, `"nodeName"`):
		var root term
		if err := json.Unmarshal([]byte(text), &root); err != nil {
			return "", r.m.Errorf(line, "the rule's expression is malformed: %w", err)
		}
		src, err := root.script()
		if err != nil {
			return "", r.m.Errorf(line, "%w; write the rule as a script", err)
		}
		return src, nil
	case !isScript(text) || strings.ContainsAny(text, "({\n"):
		return text, nil
	}
	if src, ok := r.readScript(text); ok {
		return src, nil
	}
	if b, ok := r.findBinding(text, ""); ok && b.Step == noop {
		return "false", nil
	}
	if !slices.Contains(r.m.Missing, text) {
		r.m.Missing = append(r.m.Missing, text)
		r.warn(line, "the rule's script %s was not found, so the model cannot start; add the file, or bind it to noop for a rule that is never true", text)
	}
	return fmt.Sprintf("throw new Error(%s)", quote(text+" was not found")), nil
}

func (r *reader) readScript(name string) (string, bool) {
	if r.ReadScript == nil || !isScript(name) {
		return "", false
	}
	src, err := r.ReadScript(path.Clean(name))
	return string(src), err == nil
}

// A term is a node of the tree that AEM's expression editor saves.
type term struct {
	Name   string          `json:"nodeName"`
	Items  []term          `json:"items"`
	Choice *term           `json:"choice"`
	Value  json.RawMessage `json:"value"`
}

var operators = map[string]string{
	"EQUALS_TO": "%s == %s", "NOT_EQUALS_TO": "%s != %s",
	"IS_GREATER_THAN": "Number(%s) > Number(%s)", "IS_LESS_THAN": "Number(%s) < Number(%s)",
	"CONTAINS": "%s.includes(%s)", "STARTS_WITH": "%s.startsWith(%s)", "ENDS_WITH": "%s.endsWith(%s)",
	"AND": "(%s) && (%s)", "OR": "(%s) || (%s)",
}

func (t term) chosen() term {
	for t.Choice != nil {
		t = *t.Choice
	}
	return t
}

func (t term) script() (string, error) {
	t = t.chosen()
	switch {
	case t.Name == "COMPONENT":
		var variable struct{ ID, Name string }
		err := json.Unmarshal(t.Value, &variable)
		return "metadata[" + quote(cmp.Or(variable.ID, variable.Name)) + "]", err
	case strings.HasSuffix(t.Name, "_LITERAL") && json.Valid(t.Value):
		if t.Value[0] == '"' {
			return string(t.Value), nil
		}
		return "String(" + string(t.Value) + ")", nil
	case len(t.Items) == 1:
		return t.Items[0].script()
	case len(t.Items) != 3:
		return "", fmt.Errorf("the rule's expression has a %s, which is not known", t.Name)
	}
	operator := t.Items[1].chosen().Name
	if operators[operator] == "" {
		return "", fmt.Errorf("the rule's expression has the operator %s, which is not known", operator)
	}
	left, errLeft := t.Items[0].script()
	right, errRight := t.Items[2].script()
	if err := cmp.Or(errLeft, errRight); err != nil {
		return "", err
	}
	if len(left)+len(right) > maxExpression {
		return "", errors.New("the rule's expression is too long")
	}
	return fmt.Sprintf(operators[operator], left, right), nil
}

const maxExpression = 16 << 10

// quote writes text as a script's literal.
func quote(text string) string {
	literal, _ := json.Marshal(text) // any string can be marshalled
	return string(literal)
}
