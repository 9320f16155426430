package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// texts parses an SVG file strictly and returns the words in it.
func texts(t *testing.T, svg []byte) (words []string) {
	t.Helper()
	if bytes.Contains(svg, []byte("NaN,")) || bytes.Contains(svg, []byte(`"NaN`)) {
		t.Error("a coordinate is NaN")
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return words
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(data)) > 0 {
			words = append(words, string(data))
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	f := New("</text><script>&", "a\x00b\xff", "$x^2$")
	f.Line(`"><b>`, 0, []float64{0, 1}, []float64{0, 1})
	f.NameX([]string{"two\nlines", strings.Repeat("é", 99)})
	words := texts(t, f.SVG())
	for _, want := range []string{"</text><script>&", "a b\uFFFD", "$x^2$", `"><b>`, "two lines", strings.Repeat("é", 31) + "…"} {
		if !slices.Contains(words, want) {
			t.Errorf("%q is not among %q", want, words)
		}
	}
}

func TestAnyValuesGetAnAxis(t *testing.T) {
	nan := math.NaN()
	for want, ys := range map[string][]float64{
		"0.6":     {nan, nan, nan},
		"0.3":     {0, math.Inf(1), 0.7},
		"1e+20":   {1e20, 1e20, 1e20},
		"4e-12":   {0, 3e-12, 9e-12},
		"0":       {-0.3, 0.1, 0.2},
		"1000.02": {1000, 1000.03, 1000.1},
		"0.4":     {-1e308, 5e-324, 1e308},
	} {
		f, xs := New("", "", ""), []float64{0, 1, 2}
		f.Line("", 0, xs, ys)
		f.Band(0, xs, ys, ys)
		f.HideX()
		if words := texts(t, f.SVG()); !slices.Contains(words, want) || slices.Contains(words, "-0") {
			t.Errorf("%v: the axis reads %q, without %s", ys, words, want)
		}
	}
}

func TestHeatMapIsOnePictureWithRowZeroOnTop(t *testing.T) {
	f := New("", "", "")
	f.HeatMap(10000, 10000, func(row, _ int) float64 { return float64(row / 5000) }, 0, 1)
	f.Scale("similarity", 0, 1)
	if size := len(f.SVG()); size > 50_000 {
		t.Errorf("the SVG has %d bytes", size)
	}
	path := filepath.Join(t.TempDir(), "map.PNG")
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	for value, y := range []int{size.Y / 4, size.Y * 3 / 4} {
		if got, want := color.NRGBAModel.Convert(picture.At(size.X/2, y)), Shade(float64(value), 0, 1); got != want {
			t.Errorf("the colour at height %d is %v, want %v", y, got, want)
		}
	}
	if err := f.Save(path + ".jpg"); err == nil || !strings.Contains(err.Error(), ".svg or .png") {
		t.Errorf("saving as .jpg: %v", err)
	}
}

func TestSameScalesDrawEqualValuesAlike(t *testing.T) {
	plot := func(top float64) *Figure {
		f := New("", "", "")
		f.Tagged(Tag{Title: "<a>"}, func() { f.Line("", 0, []float64{0, 1}, []float64{0, top}) })
		return f
	}
	low, high := plot(1), plot(30)
	SameScales(low, high)
	if ours, theirs := texts(t, low.SVG()), texts(t, high.SVG()); !slices.Equal(ours, theirs) || !slices.Contains(ours, "30") || !slices.Contains(ours, "<a>") {
		t.Errorf("the figures read %q and %q", ours, theirs)
	}
	shaded := func(top float64) *Figure {
		f := New("", "", "")
		f.HeatMap(1, 1, func(int, int) float64 { return 0.5 }, 0, top)
		f.Scale("level", 0, top)
		return f
	}
	pale, dark := shaded(4), shaded(0.5)
	SameScales(pale, dark)
	if !bytes.Equal(dark.SVG(), shaded(4).SVG()) {
		t.Error("one value has two shades")
	}
}
