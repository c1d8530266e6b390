package page

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lazy"
)

// unsureBody stands for a body that may be code and may be prose. It is kept, since
// that never breaks a build, and is a Doubt.
const unsureBody generator.Body = "unsure"

var (
	programming = set(`bash sh shell zsh console powershell bat c cpp csharp cs go java kotlin swift rust python py ruby rb php perl lua
		javascript js jsx typescript ts tsx css scss html xml json yaml yml toml ini sql graphql dockerfile hcl latex tex mermaid`)

	dataOpening = lazy.Regexp(`^(?:\[\s*)*(?:\{\s*(?:"[^"\n]*"|'[^'\n]*'|\w+)\s*:|\[\s*(?:"[^"\n]*"|-?[\d.]+)\s*(?:,|\]\s*$))`)
	codeOpening = lazy.Regexp(`^(?:(?:graph|flowchart) +(?:TB|TD|BT|RL|LR)\b|(?:sequence|class|state|er|requirement)Diagram\b|` +
		`(?:gantt|journey|gitGraph|mindmap|timeline|quadrantChart|[a-z]+-beta|pie(?: title .*| showData.*)?):?\r?\n|` +
		`(?:strict )?(?:di)?graph(?: \w+)? *\{|@start[a-z]+|%%\{|#!/|<\?xml|\\begin\{|\\\(|\\\[\s|X: ?\d+\r?\n)`)

	// maskedOrTag matches what the Markdown reader keeps by itself.
	maskedOrTag = lazy.Regexp("\\{x+\\}|`[^`\n]+`|\\$\\$[^$]+\\$\\$|\\$[^$\n]+\\$|\\\\\\(.*?\\\\\\)|<!--(?s:.*?)-->|</?[A-Za-z](?:[^<>{]|\\{(?:[^{}]|\\{[^{}]*\\})*\\})*>|&#?\\w+;|\\]\\([^()\n]*\\)")
	keyLine     = lazy.Regexp(`^(?:- +)?"?[a-z_][\w.-]*"?:(?: +(.*))?$`)
	// The patterns that start with the line are apart from the others, so that they are tried only there.
	codeLine = lazy.Regexp(`^(?:` + strings.Join([]string{
		`[\])}]+[,;]?$|[{\[(]$|[\w.#-][^{}]*\{[^{}]*:[^{}]*(?:;\s*|\d\w*\s*)\}$`, // brackets and statements
		`[\w.$\[\]"-]+ *(?:[:+-]?=|<-) *\S|\[\[?[a-z][\w.-]*\]\]?$`,              // assignments, and TOML
		`[a-z_][\w.]*\(.*\)[;:]?$|[\w.]+\.\w+\(.*\)`,                             // calls
		`(?:import|from|export|const|let|var|def|func|fn|function|class|package|return|public|private|#include) .*[=(){}"';.:]\S*$`,
		`(?:SELECT .*FROM|INSERT INTO|CREATE TABLE|DELETE FROM|UPDATE \w+ SET) `,
		`\$ [a-z]|(?:npm|npx|pnpm|yarn|pip3?|git|docker|kubectl|helm|curl|wget|sudo|brew|apt(?:-get)?|cargo|mkdir|cd|hugo|bundle) [^A-Z]*[^.!?:]$`,
		`\S+ ?(?:-{1,2}>>?|==>|-\.->|<\|--|---)(?:\|[^|]*\|)? ?\S+(?:: .*)?$`, // arrows of a diagram
		`[^\s,]+(?:,[^\s,]*){2,}$`, // comma-separated values
	}, "|") + `)`)
	codeInLine = lazy.Regexp(`\s[{\[(]$|[)\]}"'];$|` + // brackets and statements, and then TeX
		`\\[a-zA-Z]{2,}[{_^]|\w[\^_]\{|\\(?:sum|int|pi|alpha|beta|theta|cdot|times|infty|le|ge|pm)\b|\w\^\d.*=`)
	quotedOrEquals = lazy.Regexp(`"[^"]*"|\B'[^']*'|=`)
	// neutralLine is at home in code and in prose alike.
	neutralLine = lazy.Regexp(`^(?:#|//|:::|- +\S+$|[-=|: ]+$)`)
)

// judgeBody tells code and data from prose. masked is the source with its template tags masked.
//
// Only syntax counts against prose, and never a lack of spaces or of known words,
// so that a translation is judged as its source was.
func (r *reader) judgeBody(c call, masked []byte, inside span) generator.Body {
	const slowness = 20 // of these patterns, against a search for one mark
	body := bytes.TrimSpace(masked[inside.start:inside.end])
	r.countSearch(inside.start, len(body))
	switch {
	case len(body) == 0, r.err != nil, bytes.Contains(body, []byte("```")), bytes.Contains(body, []byte("~~~")):
		return generator.Prose
	case dataOpening().Match(body) && bytes.ContainsAny(body[len(body)-1:], "]}"), codeOpening().Match(body), namesLanguage(c):
		return generator.Code
	case componentOpening().Match(body):
		return generator.Prose
	}
	r.countSearch(inside.start, slowness*len(body))
	var code, prose, worded int
	inProse := false // a paragraph counts once, since its translation is one line
	for line := range strings.Lines(maskedOrTag().ReplaceAllString(string(body), "")) {
		line = strings.TrimSpace(line)
		entry, wasInProse := keyLine().FindStringSubmatch(line), inProse
		inProse = false
		switch {
		case line == "" || neutralLine().MatchString(line):
		case entry != nil && readsAsSentence(strings.Trim(entry[1], `"'`)):
			worded++
		case entry != nil && (!wasInProse || entry[1] != ""), (codeLine().MatchString(line) || codeInLine().MatchString(line)) && !readsAsSentence(quotedOrEquals().ReplaceAllString(line, " ")):
			code++
		case strings.ContainsFunc(line, isWordRune):
			inProse = true
			if !wasInProse {
				prose++
			}
		}
	}
	switch {
	case code == 0 && (worded < 2 || prose > 0), 2*(code+worded) <= prose:
		return generator.Prose
	case code > 0 && code+worded >= 3*prose:
		return generator.Code
	}
	return unsureBody
}

// namesLanguage reports whether a call says which programming language it encloses.
func namesLanguage(c call) bool {
	return c.kind == templateCall && slices.ContainsFunc(c.params, func(p param) bool {
		return (p.name == "lang" || p.name == "language" || p.name == "code") && programming[strings.ToLower(p.form.value)]
	})
}

var fenceMark = lazy.Regexp("^[ \t>]*(?:(?:[-*+]|\\d+[.)]) +)?((`{3,}|~{3,})(.*))")

// findExamples returns the fences of code and the code spans of a Markdown page, in
// which a tag is only shown. It is a first look, before the page is parsed.
func (r *reader) findExamples() []span {
	examples, fence, from := []span{}, "", 0
	for at := r.body; at < len(r.src); {
		line := r.lineFrom(at)
		text := r.src[line.start:line.end]
		at = line.end
		var m [][]byte
		if bytes.Contains(text, []byte("```")) || bytes.Contains(text, []byte("~~~")) {
			m = fenceMark().FindSubmatch(text)
		}
		isBare := m != nil && len(bytes.TrimSpace(m[3])) == 0
		switch {
		case fence == proseFence && isBare:
			fence = ""
		case fence != "" && fence != proseFence:
			if isBare && bytes.HasPrefix(m[2], []byte(fence)) {
				examples, fence = append(examples, span{from, line.end}), ""
			}
		case m != nil && r.page.opts.fenceHoldsProse(string(m[1])):
			fence = proseFence
		case m != nil && !bytes.Contains(m[3], []byte("`")):
			fence, from = string(m[2]), line.start
		case bytes.IndexByte(text, '`') >= 0:
			for _, s := range codeSpan().FindAllIndex(text, -1) {
				examples = append(examples, span{line.start + s[0], line.start + s[1]})
			}
		}
	}
	return examples
}

const proseFence = "prose"

var codeSpan = lazy.Regexp("``.*?``|`[^`]+`")

// isWithin reports whether an offset is in one of the spans, which are in order.
func isWithin(spans []span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].end > offset })
	return i < len(spans) && spans[i].start <= offset
}
