package ontology

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/simkern/simkern/models/semantic/concept"
	"github.com/simkern/simkern/models/semantic/internal/source"
	"github.com/simkern/simkern/solvers/text"
)

const (
	maxLine  = 16 << 20
	headSize = 256 << 10 // the format must show within this many bytes
)

var errUnknownFormat = errors.New("not in a known format (OBO, NCBI taxonomy, GAF, gene2go, UniProt, ENZYME, " +
	"InterPro, a mapping to GO, KEGG, Reactome, SGD or SSSOM); for an OWL or JSON ontology, download its .obo form")

// format tells a kind of file by a pattern that its first line of data matches.
type format struct {
	pattern string
	read    func(*lines)
}

var formats = []format{
	{`(?i)^\s*(format-version\s*:|data-version:|ontology:|default-namespace:|date:|\[(term|typedef)\])`, readOBO},
	{`^\d+\t\|\t\d+\t\|\s*$`, readMergedTaxa},
	{`^\d+\t\|\t\d+\t\|\t`, readTaxonNodes},
	{`^\d+\t\|\t[^\t]+\t\|\t[^\t]*\t\|\t[^\t]+\t\|\s*$`, readTaxonNames},
	{`^\d+\t\d+\tGO:\d+\t`, readGene2GO},
	{`^([^\t]*\t){4}GO:\d+\t([^\t]*\t){3}[FPC]\t`, readGAF},
	{`^(CC   |CC$|ID   \d+\.\d+\.\d+\.)`, readSwissProt},
	{`^ID   \S+ +(Reviewed|Unreviewed|STANDARD|PRELIMINARY);`, readSwissProt},
	{`^IPR\d+::`, readInterProTree},
	{`^(ENTRY_AC|IPR\d+)\t`, readInterProEntries},
	{`^\w+\tIPR\d+\t`, readInterProMatches},
	{`^\S+:.* > GO:.* ; GO:\d+`, readMappingToGO},
	{`^ENTRY {7}`, readKEGGRecords},
	{`^[\w-]+\tR-[A-Z]{3}-\d+\t`, readReactomeMembers},
	{`^R-[A-Z]{3}-\d+\t`, readReactomePathways},
	{`^S\d{9}\t`, readSGD},
	{`(^|\t)"?subject_id"?(\t|\s*$)`, readSSSOM},
	{`^([a-z-]+:[\w.-]+|[CDGKR]\d{5}|[a-z]{2,4}\d{5}|\d+\.\d+\.\d+\.\d+)\t`, readKEGGTable},
}

// Name returns the name under which [Load] records a resource. A later release
// of a file has the same name, whether it is compressed or not.
func Name(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".bz2")
}

// Load reads a file, plain or compressed, or all the files in a folder or archive.
// It returns the names of the files in a folder or archive that have no known format.
func Load(ctx context.Context, b *concept.Builder, path string) (skipped []string, err error) {
	b.Resource(Name(path))
	loaded := 0
	err = source.Walker{Visit: func(name string, content *bufio.Reader) error {
		inside := name != path
		if inside && isOtherTaxonomyFile(Name(name)) {
			return nil
		}
		err := Read(ctx, b, name, content)
		if inside && errors.Is(err, errUnknownFormat) {
			skipped = append(skipped, name)
			return nil
		}
		loaded++
		return err
	}}.Walk(path)
	if err == nil && loaded == 0 {
		err = fmt.Errorf("%s: %w", path, errUnknownFormat)
	}
	return skipped, err
}

// isOtherTaxonomyFile picks out the tables of NCBI's archive that only look like ours.
func isOtherTaxonomyFile(name string) bool {
	return filepath.Ext(name) == ".dmp" && !slices.Contains([]string{"nodes.dmp", "names.dmp", "merged.dmp"}, name)
}

// Read reads one uncompressed resource. The name is for messages.
func Read(ctx context.Context, b *concept.Builder, name string, content io.Reader) error {
	decoded := bufio.NewReaderSize(text.NewReader(content), headSize)
	head, err := decoded.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", name, err)
	}
	read := recognise(head)
	if read == nil {
		return fmt.Errorf("%s: %w", name, errUnknownFormat)
	}
	l := newLines(ctx, b, filepath.Base(name), decoded, !bytes.Contains(head, []byte("\n")))
	read(l)
	if l.err != nil {
		return fmt.Errorf("%s:%d: %w", name, l.number, l.err)
	}
	return nil
}

func recognise(head []byte) func(*lines) {
	for line := range bytes.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if isComment(line) {
			continue
		}
		for _, f := range formats {
			if regexp.MustCompile(f.pattern).Match(line) {
				return f.read
			}
		}
		break
	}
	if regexp.MustCompile(`(?i)[\r\n]\s*\[term\]\s*[\r\n]`).Match(head) {
		return readOBO // its header may begin with any tag
	}
	return nil
}
