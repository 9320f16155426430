package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/host/table"
)

func readStartStates(path string, network *boolnet.Network, messages io.Writer) (boolnet.States, error) {
	genes := len(network.Genes())
	bits, err := table.ReadBits(path, genes, func(t *table.Table) ([]*table.Column, error) { return geneColumns(t, network) })
	for _, note := range bits.Notes {
		fmt.Fprintln(messages, "note:", note)
	}
	return boolnet.PackedStates(genes, bits.Packed), err
}

// geneColumns returns each gene's column, by name or else by position, or the one column
// of states such as 0110. A fixed gene needs none.
func geneColumns(t *table.Table, network *boolnet.Network) ([]*table.Column, error) {
	genes := network.Genes()
	if len(t.Columns) == 1 && len(genes) > 1 && len(t.Columns[0].Cells[0]) == len(genes) && strings.Trim(t.Columns[0].Cells[0], "01") == "" {
		return t.Columns, nil
	}
	if !t.Named {
		if len(t.Columns) != len(genes) {
			return nil, fmt.Errorf("%s has %d columns and no header, but the network has %d genes", t.Path, len(t.Columns), len(genes))
		}
		return t.Columns, nil
	}
	columns := make([]*table.Column, len(genes))
	for gene, name := range genes {
		column, err := t.Column(name)
		if err == nil && column.Name != name && slices.Contains(genes, column.Name) {
			column, err = nil, fmt.Errorf("%s has only %q, which is another gene", t.Path, column.Name)
		}
		if _, fixed := network.Fixed(gene); err != nil && !fixed {
			return nil, fmt.Errorf("the gene %s needs a column, or --fix %s=0: %w", name, name, err)
		}
		columns[gene] = column
	}
	return columns, nil
}
