package report

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/parallel"
)

//go:embed page.html
var pageTemplate string

// page is what the template shows. All its strings are plain text.
type page struct {
	Title      string
	Facts      []string
	Assessment *learn.Assessment
	Measure    learn.Measure
	NoVerdict  string // why there is no assessment
	Outcome    string // what is predicted, in a sentence
	Failed     string // how many runs failed, if any did
	Sections   []*section

	pictures []*picture
}

type section struct {
	ID, Title string
	Blocks    []block
}

// block is one of a paragraph, a row of pictures or a table whose first row is its header.
type block struct {
	Text     string
	Pictures []*picture
	Table    [][]string
}

type picture struct {
	Name, Description string
	Source            template.URL
	Width, Height     int // in CSS pixels
	// Least is the width below which its lettering would be too small, so that it scrolls instead.
	Least int

	figure *figure.Figure
}

func (p *page) begin(id, title string) {
	p.Sections = append(p.Sections, &section{ID: id, Title: title})
}

func (p *page) add(b block) {
	current := p.Sections[len(p.Sections)-1]
	current.Blocks = append(current.Blocks, b)
}

func (p *page) say(format string, values ...any) { p.add(block{Text: fmt.Sprintf(format, values...)}) }

func (p *page) tabulate(rows [][]string) { p.add(block{Table: rows}) }

// show adds a figure, beside the one before it if nothing came between.
func (p *page) show(name, description string, f *figure.Figure) { p.place(name, description, f, 4.0/3) }

// showLarge enlarges a figure where there is room.
func (p *page) showLarge(name, description string, f *figure.Figure) {
	p.place(name, description, f, 1.7)
}

func (p *page) place(name, description string, f *figure.Figure, pixelsPerPoint vg.Length) {
	shown := &picture{
		Name: name, Description: description, figure: f,
		Width: int(f.Width * pixelsPerPoint), Height: int(f.Height * pixelsPerPoint), Least: int(0.96 * f.Width),
	}
	p.pictures = append(p.pictures, shown)
	if blocks := p.Sections[len(p.Sections)-1].Blocks; len(blocks) > 0 && blocks[len(blocks)-1].Pictures != nil {
		blocks[len(blocks)-1].Pictures = append(blocks[len(blocks)-1].Pictures, shown)
	} else {
		p.add(block{Pictures: []*picture{shown}})
	}
}

// render returns the figures' files, and last the page.
func (p *page) render(ctx context.Context, workers int) ([]runfolder.File, error) {
	files := make([]runfolder.File, len(p.pictures))
	err := parallel.For(ctx, workers, len(files), func(_, i int) error {
		svg := p.pictures[i].figure.SVG()
		files[i] = runfolder.File{Name: runfolder.FiguresFolder + "/" + p.pictures[i].Name + ".svg", Data: svg}
		p.pictures[i].Source = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
		return nil
	})
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = template.Must(template.New("page").Funcs(template.FuncMap{"score": score}).Parse(pageTemplate)).Execute(&html, p)
	return append(files, runfolder.File{Name: runfolder.ReportFile, Data: html.Bytes()}), err
}

func score(value float64) string {
	return strings.Replace(fmt.Sprintf("%.3f", value), "-0.000", "0.000", 1)
}

// spread picks at most count of the items, evenly spaced, with both ends.
func spread[Item any](items []Item, count int) []Item {
	if len(items) <= count {
		return items
	}
	picked := make([]Item, count)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(count-1, 1)]
	}
	return picked
}

// upTo returns 0, 1, ..., count-1.
func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
