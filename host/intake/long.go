package intake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/table"
)

// harmless are the kinds of variant, in a MAF's words, that leave the protein as it is.
var harmless = []string{"silent", "intron", "3'utr", "5'utr", "3'flank", "5'flank", "igr", "rna", "synonymous", "synonymous_variant"}

// spreadIfLong gives a column to each gene of a table that has a row for each sample and gene.
func (p *part) spreadIfLong(r *request) error {
	genes, ids := p.firstOf("Hugo_Symbol", "gene", "gene symbol", "gene name", "symbol"), p.firstOf("Tumor_Sample_Barcode")
	isMAF := ids != nil
	if !isMAF {
		ids = p.firstOf(r.ID, "id", "sample id", "sample", "patient id", "patient", "subject", "cell line", "model id", "DepMap_ID")
	}
	if p.shaped || genes == nil || ids == nil || !isMAF && (len(r.Tables) == 1 || p.hasAny(r.results()) || r.isFeature(genes.Name)) {
		return nil
	}
	kinds := p.firstOf("Variant_Classification", "mutation type", "variant type", "consequence", "effect")
	ofMutations := isMAF || kinds != nil || p.hasAny([]string{"mutation", "variant", "protein change", "HGVSp", "HGVSp_Short", "aa change"})
	if !ofMutations && countDistinct(ids.Cells) == p.Len() {
		return nil
	}
	passedOver := 0
	value := func(row int) string {
		if kinds != nil && slices.Contains(harmless, strings.ToLower(kinds.Cells[row])) {
			passedOver++
			return ""
		}
		return "1"
	}
	p.listsMutations = ofMutations || len(p.Columns) == 2
	if !p.listsMutations {
		values, err := p.valuesOfLong(ids, genes)
		if err != nil {
			return err
		}
		value = func(row int) string { return values.Cells[row] }
	}
	sequenced := p.sequencedSamples()
	p.namesSequenced = len(sequenced) > 0
	wide, err := p.Spread(ids, genes, sequenced, value)
	if err != nil {
		return err
	}
	p.Table, p.id, p.shaped = wide, wide.Columns[0], true
	p.Notes = append(p.Notes, fmt.Sprintf("%s has a row for each sample and gene, and gives a column to each gene (%d)", p.Path, len(wide.Columns)-1))
	if passedOver > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("%s: left out the variants that are silent or change no protein (%d)", p.Path, passedOver))
	}
	return nil
}

// sequencedSamples reads the line "#sequenced_samples: A B C", which cBioPortal puts above a MAF.
func (p *part) sequencedSamples() (ids []string) {
	for _, line := range p.Above {
		if key, list, _ := strings.Cut(line, ":"); strings.EqualFold(key, "#sequenced_samples") {
			ids = append(ids, strings.Fields(list)...)
		}
	}
	return ids
}

// valuesOfLong returns the one column of measurements in a long table that is no list of mutations.
func (p *part) valuesOfLong(ids, genes *table.Column) (*table.Column, error) {
	others := slices.DeleteFunc(slices.Clone(p.Columns), func(column *table.Column) bool { return column == ids || column == genes })
	if len(others) > 1 {
		return nil, fmt.Errorf(`%s has several rows for a sample, and several other columns; keep one column of values beside %q and %q, `+
			`or head a column "mutation" if it is a list of mutations`, p.Path, ids.Name, genes.Name)
	}
	seen := map[[2]string]bool{}
	for row := range p.Len() {
		pair := [2]string{ids.Cells[row], genes.Cells[row]}
		if seen[pair] {
			return nil, others[0].Errorf(row, "%s has a second value for %s", pair[0], pair[1])
		}
		seen[pair] = true
	}
	return others[0], nil
}
