package page

import (
	"strings"
	"testing"
)

func TestSlipsInDataGetTheirCauseAndRemedy(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"a.yaml", "nav:\n\thome: Home\n", ":2: the line is indented with a tab"},
		{"a.yaml", "nav:\n  home: Home\n\tshop: Shop\n", ":3: the line is indented with a tab"},
		{"a.yaml", "nav:\r\n  home: Home\r\n  \tshop: Shop\r\n", ":3: the line is indented with a tab"},
		{"a.md", "---\ntitle: A\nnav:\n\t- Home\n---\n", ":4: the line is indented with a tab"},
		{"a.yaml", "a: b\ntitle: Sale: boots\n", ":2: a colon cannot stand here"},
		{"a.yaml", "a: b\ntitle: 'It's here'\n", ":2: an apostrophe ends the text early"},
		{"a.yaml", "a: b\ntitle: \"Boots\" on sale\n", ":2: a quote inside the text"},
		{"a.yaml", "a: b\ntitle: %{count} boots\n", ":2: a tab, @, ` or % cannot stand here"},
		{"a.yaml", "a: b\ntitle: > boots\n", ":2: a value starts with |, > or %"},
		{"a.yaml", "a: b\ntitle: - boots\n", ":2: a list cannot start here"},
		{"a.yaml", "a: b\ntitle: *Boots\n", ":2: a value that starts with * refers to an anchor"},

		{"a.json", "{\n\"a\": \"b\",\n}", ":2: a comma follows the last entry"},
		{"a.json", "{\"a\": [\n1,\n]}", ":2: a comma follows the last entry"},
		{"a.md", "{\n\"title\": \"b\",\n}\nText", ":2: a comma follows the last entry"},
		{"a.json", "{\n// menu\n\"a\": \"b\"}", ":2: JSON has no comments"},
		{"a.json", "/* menu */\n{}", ":1: JSON has no comments"},
		{"a.json", "{\n'a': 'b'}", ":2: JSON has only double quotes"},
		{"a.json", "{\n\"a\": “b”}", ":2: the quotes are curly"},
		{"a.json", "{\na: \"b\"}", ":2: a key is not in double quotes"},
		{"a.json", "{\n\"a\": \"b\"\n\"c\": \"d\"}", ":2: a comma is missing"},
		{"a.json", "{\n\"a\" \"b\"}", ":2: a colon must follow the key"},
		{"a.json", "{\n\"a\": \"say \"hi\"\"}", ":2: a quote inside the text"},
		{"a.json", "{\n\"a\": \"b,\n\"c\": \"d\"}", ":2: a quote is not closed"},
		{"a.json", "{\n\"a\": \"it\\'s\"}", ":2: a backslash starts an escape"},
		{"a.json", "{\n\"a\": True}", ":2: this is not a value of JSON"},
		{"a.json", "{\n\"a\": ,\n}", ":2: a key has no value"},
		{"a.json", "{\n\"a\": [\n\"b\"\n", ":2: the [ on this line is never closed"},
		{"a.json", "{\n\"a\": [1}", ":2: this bracket does not close the ["},
		{"a.json", "{}\n{}", ":2: more follows the end"},
		{"a.json", "export default {}", ":1: the page does not start with {"},
		{"a.json", "```json\n{}\n```\n", ":1: a Markdown fence is not JSON"},
		{"a.json", " \n", ":1: the file is empty"},

		{"a.toml", "a = 1\ntitle: \"Sale\"\n", ":2: TOML has = where YAML has a colon"},
		{"a.toml", "a = 1\ntitle = Sale\n", ":2: the value is not in quotes"},
		{"a.toml", "a = 1\ntitle = \"Sale\nb = 2\n", ":2: a quote is not closed"},
		{"a.toml", "a = 1\ntitle = \"Sale\",\n", ":2: nothing may follow the value"},
		{"a.toml", "a = 1\ntitle = 'It's'\n", ":2: an apostrophe"},
		{"a.toml", "a = 1\ntitle = \"a \"b\" c\"\n", ":2: a quote inside the text"},
		{"a.toml", "a = 1\ntitle = \"C:\\dir\"\n", ":2: a backslash in double quotes"},
		{"a.toml", "a = 1\ntitle = “Sale”\n", ":2: the quotes are curly"},
		{"a.toml", "a = 1\ntitle =\nb = 2\n", ":2: a key has no value"},
		{"a.toml", "a = 1\nread more = \"More\"\n", ":2: a key holds a space"},
		{"a.toml", "a = 1\n[read more]\n", ":2: a table's name holds a space"},
		{"a.toml", "a = 1\n[menu\nb = 2\n", ":2: a table's name is not closed"},
		{"a.toml", "a = 1\n// menu\n", ":2: a comment in TOML starts with #"},
		{"a.toml", "a = 1\ndraft = True\n", ":2: true and false are in lower case"},
		{"a.toml", "a = 1\ntags = [\"a\" \"b\"]\n", ":2: a list is not closed, or lacks a comma"},
		{"a.toml", "a = 1\ntext = \"\"\"\nSale\n", "three quotes is never closed"},
		{"a.toml", "[a]\nb = 1\n[a]\nc = 2\n", `:3: the table "a" is given twice`},
	} {
		if _, err := Parse(c.name, []byte(c.src), Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.src, err, c.want)
		}
	}
}
