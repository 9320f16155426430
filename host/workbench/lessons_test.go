package workbench_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/simkern/simkern/scripts"
)

func TestEveryStepOfEveryLessonRunsWithItsControls(t *testing.T) {
	t.Parallel()
	b := start(t, "")
	guides, err := scripts.Guides()
	must(t, err)
	for _, guide := range guides {
		lesson := post[struct {
			Study    string
			Data     json.RawMessage
			Controls []string
			Steps    []struct{ Values json.RawMessage }
		}](b, "lesson", quoted(guide.Name)).Answer
		if len(lesson.Steps) != len(guide.Steps) {
			t.Errorf("%s has %d of its steps", guide.Name, len(lesson.Steps))
		}
		for i, step := range lesson.Steps {
			got := post[explored](b, "explore", fmt.Sprintf(`{"study": %q, "data": %s, "values": %s}`, lesson.Study, lesson.Data, step.Values))
			offered := slices.Concat(got.Outline.Study.Controls, got.Answer.Inputs)
			for _, key := range lesson.Controls {
				if !strings.Contains(fmt.Sprint(offered), "{"+key+" ") {
					t.Errorf("step %d of %s has no control %s. %s", i+1, guide.Name, key, got.Answer.Problem.Message)
				}
			}
		}
	}
}

// keepPicture packs a screenshot more tightly than the browser does.
func keepPicture(t *testing.T, path string, screenshot []byte) {
	picture, err := png.Decode(bytes.NewReader(screenshot))
	must(t, err)
	var packed bytes.Buffer
	must(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&packed, picture))
	must(t, os.WriteFile(path, packed.Bytes(), 0o644))
}

// TestLessonsAreGuided also draws the manual's picture, if SIMKERN_PIN is set.
func TestLessonsAreGuided(t *testing.T) {
	t.Parallel()
	p := start(t, "").open("")
	p.Do(chromedp.EmulateViewport(1280, 760))
	p.click(".lesson")
	p.settle("first/study.js")
	p.click("#step-4")
	p.shows("#panel-kernel.look", "have a similarity of")
	p.settle("first/study.js")
	if os.Getenv("SIMKERN_PIN") != "" {
		keepPicture(t, "../../docs/pictures/workbench.png", p.Picture())
	}
	p.click("#step-6")
	p.settle("--set kill=0")
	p.shows("#panel-kernel", "Pinned: kill")

	p.click(".brand")
	p.click(`[href="#lesson=genes"]`)
	p.settle("genes/study.js")
	before := p.value(kernelPicture)
	p.click("#gene-ERK")
	p.settle("--set clamp.ERK=0")
	if p.value(kernelPicture) == before {
		t.Error("turning a gene off left the kernel as it was")
	}
	p.Do(chromedp.KeyEvent(kb.Enter)) // the gene has kept the focus
	p.Until(kernelPicture + " === " + quoted(before))

	p.click("#tab-sweep")
	p.enter("#sweep-key", "set:clamp.ERK")
	p.enter("#sweep-seeds", "1")
	p.click("#start-sweep")
	p.shows("#sweep-result", "clamp.ERK=-1,0,1")
}
