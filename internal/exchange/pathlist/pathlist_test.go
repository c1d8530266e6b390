package pathlist

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/signoff/signoff/internal/test/testenv"
)

func byExtension(p string) bool { return strings.HasSuffix(p, ".md") }

func bySite(p string) bool {
	return slices.Contains([]string{"/c/a.md", "/c/b.md", "/c/é.md", "/c/a, b.md"}, p)
}

// expect holds whichever way the caller judges paths. want is the rows, or a part of the error.
func expect(t *testing.T, name string, data []byte, want string) {
	t.Helper()
	for _, looks := range []func(string) bool{byExtension, bySite} {
		rows, err := Read(name, bytes.NewReader(data), looks)
		var got []string
		for _, r := range rows {
			got = append(got, fmt.Sprintf("%s%d=%s", r.Sheet, r.Row, r.Path))
		}
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && strings.Join(got, " ") != want {
			t.Errorf("%.80q: %q, %v; want %s", data, got, err, want)
		}
	}
}

var texts = map[string]string{
	"/c/a.md\nc/b.md": "1=/c/a.md 2=/c/b.md",
	"\ufeff \u00a0/c/a.md \r\n\r\n.\\c\\b.md\u200b\r\n":              "1=/c/a.md 3=/c/b.md",
	"/c/a.md\r/c//b.md\r":                                            "1=/c/a.md 2=/c/b.md",
	"# to do\n/c/a, b.md\n#/c/b.md\n":                                "2=/c/a, b.md",
	"Week 12/03\n\n#;Title;Path\n1;Sale, now;/c/a.md\n;;\n2;;c/b.md": "4=/c/a.md 6=/c/b.md",
	"sep=;\nPath;Title\n/c/a.md;A\n":                                 "3=/c/a.md",
	"Title\tPath\n\t/c/a.md\nB\t/c/b.md\n":                           "2=/c/a.md 3=/c/b.md",
	"A,/c/a.md\nB,/c/b.md\n":                                         "1=/c/a.md 2=/c/b.md",
	"\"two\nlines\", \"/c/a, b.md\"\n5\" boots,/c/b.md\n":            "1=/c/a, b.md 2=/c/b.md",
	"Path,Note\n\"/c/a.md\n/c/b.md\",both\n":                         "2=/c/a.md 2=/c/b.md",
	"Pages to publish\nPath\ntbd\n/c/a.md\n/\nPath\n#N/A\n":          `3=tbd 4=/c/a.md 5="/" 7=#N/A`,
	"公開\n題,パス\nA,未定\nB,/c/a.md\nC,\n":                                "3=未定 4=/c/a.md 5=C",
	"Liste\nc/typo\n/c/a.md\n":                                       "2=c/typo 3=/c/a.md",
	"Page/URL\n/nowhere/x\n../up.png\n":                              "2=/nowhere/x 3=/../up.png",
	"/c/a.md,see c/b.md\n/c/b.md,n/a\n":                              "1=/c/a.md 2=/c/b.md",
	"/c/a.md,https://example.com/c/a.md\n":                           "1=/c/a.md",
	"https://example.com/c/%C3%A9.md?x=1\n":                          "1=/c/é.md",
	"\xe9t\xe9,/c/a.md\n":                                            "1=/c/a.md",
	"From,To\n/c/a.md,/c/b.md\n":                                     "columns A and B both hold paths (see row 2)",
	"/c/a.md,\"oops\n/c/b.md,fine\n":                                 "row 1 opens a quote",
	"/c/a.md\n/c/\xe9.md\n":                                          "row 2 is not in UTF-8",
	"Name\nTom\n":                                                    `no path (row 2 has "Tom")`,
	" \n\n":                                                          "it is empty",
	"/\x00c\x00":                                                     "not text",
	"\xd0\xcf\x11\xe0":                                               "old .xls",
}

func TestText(t *testing.T) {
	for text, want := range texts {
		expect(t, "list.csv", []byte(text), want)
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte("Titre\tChemin\r\nÉté\t/c/é.md\r\n"))
		expect(t, "list.txt", wide, "2=/c/é.md")
	}
}

func workbook(t testing.TB, fill func(*excelize.File)) []byte {
	book := excelize.NewFile()
	_ = book.SetSheetName("Sheet1", "S")
	fill(book)
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func sample(book *excelize.File) {
	for at, text := range map[string]string{
		"A1": "Pages for week 12", "B3": "Title", "C3": "Where", "B4": "A", "C4": ` c\a.md `,
		"B6": "B", "C6": "Open", "B7": "C", "C7": "ask Jo", "C8": "Open",
	} {
		_ = book.SetCellStr("S", at, text)
	}
	_ = book.SetCellHyperLink("S", "C6", "https://example.com/c/b.md", "External")
	_ = book.SetCellFormula("S", "C8", `HYPERLINK("c/%C3%A9.md","Open")`)
	for name, text := range map[string]string{"Notes": "Ask Jo first", "T": "/c/b.md", "Old": "/c/a.md"} {
		_, _ = book.NewSheet(name)
		_ = book.SetCellStr(name, "D2", text)
	}
	_ = book.SetSheetVisible("Old", false)
}

func TestWorkbooks(t *testing.T) {
	expect(t, "-", workbook(t, sample), "S4=/c/a.md S6=/c/b.md S7=ask Jo S8=/c/é.md T2=/c/b.md")
	expect(t, "a.xlsx", workbook(t, func(book *excelize.File) {
		sample(book)
		_ = book.SetRowVisible("S", 6, false)
	}), `row 6 of sheet "S" is hidden`)
}

// altered returns a workbook with its first sheet's XML changed.
func altered(t *testing.T, change func([]byte) []byte) []byte {
	whole := workbook(t, sample)
	in, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range in.File {
		r, _ := f.Open()
		data, _ := io.ReadAll(r)
		if strings.HasSuffix(f.Name, "/sheet1.xml") {
			data = change(data)
		}
		w, _ := archive.Create(f.Name)
		_, _ = w.Write(data)
	}
	_ = archive.Close()
	return out.Bytes()
}

func TestWhatIsRefused(t *testing.T) {
	testenv.Slow(t)
	whole := workbook(t, sample)
	expect(t, "a.xlsx", whole[:len(whole)/2], "is damaged")
	expect(t, "a.xlsx", []byte("<html>Sign in</html>"), "not a workbook")
	expect(t, "a.xlsx", altered(t, func(xml []byte) []byte { return xml[:bytes.Index(xml, []byte(`<row r="6"`))] }), "is damaged")
	expect(t, "a.xlsx", altered(t, func([]byte) []byte { return make([]byte, maxUnpacked) }), "unpacks to over 64 MiB")
	expect(t, "a.txt", make([]byte, maxSize+1), "over 16 MiB")
	expect(t, "a.txt", bytes.Repeat([]byte("/a.md\n"), maxRows+1), "over 100000 rows")
}

func FuzzRead(f *testing.F) {
	for text := range texts {
		f.Add([]byte(text))
	}
	f.Add(workbook(f, sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, err := Read("list", bytes.NewReader(data), byExtension)
		if (err == nil) != slices.ContainsFunc(rows, func(r Row) bool { return isPath(r.Path) }) {
			t.Errorf("%v, %v", rows, err)
		}
		for _, r := range rows {
			if r.Row < 1 || r.Path == "" || r.Path == "/" || isPath(r.Path) && strings.Contains(r.Path, "//") {
				t.Errorf("%+v", r)
			}
		}
	})
}

func BenchmarkTenThousandRows(b *testing.B) {
	data := workbook(b, func(book *excelize.File) {
		for i := 1; i <= 10_000; i++ {
			_ = book.SetSheetRow("S", fmt.Sprint("A", i), &[]string{fmt.Sprint("Page ", i), fmt.Sprintf("/c/%d.md", i)})
		}
	})
	for b.Loop() {
		if rows, err := Read("a.xlsx", bytes.NewReader(data), byExtension); len(rows) != 10_000 {
			b.Fatal(len(rows), err)
		}
	}
}
