package boolnet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// Limits on a network.
const (
	MaxGenes = 100_000
	maxGates = 2_000_000
	maxDepth = 100_000 // of brackets
)

// separators may divide columns. BoolNet's is the comma; spreadsheets save the others.
const separators = ",;\t"

// row is a line of a file that is neither blank nor a comment.
type row struct {
	line                      int
	target, rule, probability string
}

// Parse reads a network in the format of R's BoolNet, also known as .bnet. The
// header is optional. name stands for the file in messages.
func Parse(name string, data []byte) (*Network, error) {
	content, err := text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	rows := splitRows(content)
	if len(rows) > 0 && rows[0].isHeader() {
		if third := strings.ToLower(rows[0].probability); third != "" && third != "probabilities" {
			return nil, fmt.Errorf(`%s:%d: a third column must be "probabilities", not %s`, name, rows[0].line, quote(third))
		}
		rows = rows[1:]
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf(`%s: there are no rules; each line should read "gene, expression"`, name)
	}
	p := &parser{Builder: NewBuilder()}
	// All targets come first, as they lead the order of genes.
	for _, pass := range []func(row) error{p.declare, p.define} {
		for _, r := range rows {
			if err := pass(r); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
			}
		}
	}
	return p.Network(), nil
}

func splitRows(content string) []row {
	var rows []row
	line := 0
	for written := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)) {
		line++
		written, _, _ = strings.Cut(written, "#")
		if written = trimCell(strings.TrimRight(written, separators+" \n\"")); written != "" {
			rows = append(rows, splitRow(line, written))
		}
	}
	return rows
}

// splitRow cuts a line at its first separator, and at a later one outside brackets.
func splitRow(line int, written string) row {
	cut := strings.IndexAny(written, separators)
	if cut < 0 {
		return row{line: line, target: written}
	}
	r := row{line: line, target: trimCell(written[:cut])}
	rest := strings.TrimLeft(written[cut:], " \t")
	columns := ",;"
	if strings.IndexAny(rest, columns) == 0 {
		rest = rest[1:]
	} else if _, last, found := strings.Cut(rest, "\t"); found && isProbability(last) {
		columns = "\t"
	}
	depth := 0
	for i, c := range rest {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && strings.ContainsRune(columns, c):
			r.rule, r.probability = trimCell(rest[:i]), trimCell(rest[i+1:])
			return r
		}
	}
	r.rule = trimCell(rest)
	return r
}

// isProbability tells a third column after a tab from a tab inside a rule.
func isProbability(cell string) bool {
	return strings.HasPrefix(cell, "0.") || strings.EqualFold(cell, "probabilities")
}

func trimCell(cell string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), `"`))
}

// isHeader also knows the words that people write in place of BoolNet's, which
// would otherwise become two genes.
func (r row) isHeader() bool {
	among := func(word string, words ...string) bool {
		return slices.Contains(words, strings.TrimSuffix(strings.ToLower(word), "s"))
	}
	return among(r.target, "target", "gene", "node") && among(r.rule, "factor", "function", "rule", "expression", "formula")
}

func (p *parser) declare(r row) error {
	_, repeated := p.positions[r.target]
	switch {
	case r.rule == "":
		return fmt.Errorf(`expected "gene, expression", found %s; a comment starts with #`, quote(r.target))
	case r.isHeader():
		return errors.New("the header must be the first line; a comment starts with #")
	case r.target == "" || wordLength(r.target) != len(r.target) || isDigit(r.target[0]):
		return fmt.Errorf("%s cannot name a gene: use letters, digits and _, and start with no digit", quote(r.target))
	case isOperator(r.target):
		return fmt.Errorf("%s is an operator and cannot name a gene", quote(r.target))
	case repeated:
		return fmt.Errorf("a second rule for %s makes the network probabilistic, which is not supported; keep one rule for each gene", r.target)
	}
	if r.probability != "" {
		probability, err := strconv.ParseFloat(r.probability, 64)
		if err != nil {
			return fmt.Errorf("unexpected %s after the rule for %s", quote(r.probability), r.target)
		}
		if probability != 1 {
			return fmt.Errorf("a rule with probability %s makes the network probabilistic, which is not supported", r.probability)
		}
	}
	_, err := p.gene(r.target)
	return err
}

func (p *parser) define(r row) error {
	p.rest, p.sawGene = r.rule, false
	rule, err := p.expression()
	if err == nil && p.peek() != "" {
		err = p.unexpected("& or |")
	}
	if err != nil {
		return fmt.Errorf("rule for %s: %w", r.target, err)
	}
	if p.sawGene {
		p.Rule(r.target, rule)
	} else {
		p.Fix(r.target, rule == True)
	}
	return nil
}

// quote shows the start of a user's text.
func quote(s string) string { return fmt.Sprintf("%.40q", s) }
