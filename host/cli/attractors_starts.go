package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/host/table"
)

// readStartStates reads a table with a column for each gene, by name or else by
// position, or with one column of states such as 0110.
func readStartStates(path string, network *boolnet.Network, messages io.Writer) (boolnet.States, error) {
	if states, ok := readBareStates(path, network.Genes()); ok {
		return states, nil
	}
	t, err := table.Read(path)
	if err != nil {
		return boolnet.States{}, err
	}
	for _, note := range t.Notes {
		fmt.Fprintln(messages, note)
	}
	genes := len(network.Genes())
	states := boolnet.NewStates(genes, t.Len())
	if len(t.Columns) == 1 && genes > 1 && len(t.Columns[0].Cells[0]) == genes {
		return states, readStateDigits(t.Columns[0], genes, states)
	}
	columns, err := geneColumns(t, network)
	if err != nil {
		return states, err
	}
	for gene, column := range columns {
		if column != nil {
			if err := readGeneColumn(column, gene, states); err != nil {
				return states, err
			}
		}
	}
	for _, column := range t.Columns {
		if !slices.Contains(columns, column) {
			fmt.Fprintf(messages, "Left out the column %q, which is not a gene.\n", column.Name)
		}
	}
	return states, nil
}

// readBareStates takes a file as programs write it: the genes' names or no header,
// then nothing but 0, 1 and commas. Making cells of those would take thirty times as
// long as the search. Any other file, faulty or not, is left to the table reader.
func readBareStates(path string, genes []string) (states boolnet.States, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return states, false
	}
	data, _ := os.ReadFile(path)
	rows := bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	names := strings.Split(strings.ReplaceAll(strings.TrimSpace(string(rows[0])), `"`, ""), ",")
	places := make(map[string]int, len(names))
	for place, name := range names {
		places[name] = place
	}
	_, named := places[genes[0]]
	offsets := make([]int, len(genes))
	for gene, name := range genes {
		place, found := places[name]
		if !named {
			place = gene
		} else if !found {
			return states, false
		}
		offsets[gene] = 2 * place
	}
	if named {
		rows = rows[1:]
	}
	if len(rows) == 0 || len(names) != len(genes) || len(data) < len(rows)*len(genes) {
		return states, false
	}
	states = boolnet.NewStates(len(genes), len(rows))
	for i, row := range rows {
		if row = bytes.TrimSuffix(row, []byte("\r")); len(row) != 2*len(genes)-1 || bytes.Count(row, []byte(",")) != len(genes)-1 {
			return states, false
		}
		for gene, offset := range offsets {
			if row[offset]|1 != '1' {
				return states, false
			}
			states.Set(i, gene, row[offset] == '1')
		}
	}
	return states, true
}

// geneColumns returns each gene's column. A fixed gene needs none.
func geneColumns(t *table.Table, network *boolnet.Network) ([]*table.Column, error) {
	genes := network.Genes()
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

func readGeneColumn(column *table.Column, gene int, states boolnet.States) error {
	values, err := column.Numbers()
	for row, value := range values {
		if value*(value-1) != 0 {
			return column.Errorf(row, "a gene starts at 0 or 1, not %q", column.Cells[row])
		}
		states.Set(row, gene, value > 0)
	}
	return err
}

func readStateDigits(column *table.Column, genes int, states boolnet.States) error {
	for row, digits := range column.Cells {
		if len(digits) != genes || strings.Trim(digits, "01") != "" {
			return column.Errorf(row, "%q is not a 0 or 1 for each of %d genes", digits, genes)
		}
		for gene := range genes {
			states.Set(row, gene, digits[gene] == '1')
		}
	}
	return nil
}
