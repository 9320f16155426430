// Package ontology reads ontologies and database dumps into a [concept.Builder].
// It knows each format by its content: OBO, NCBI taxonomy, GAF, gene2go, UniProt,
// ENZYME, InterPro, mappings to GO, KEGG, Reactome, SGD and SSSOM.
//
// # What each gives
//
//   - OBO: names, synonyms, relations, former ids, and links to KEGG and EC.
//   - NCBI's nodes.dmp, names.dmp and merged.dmp: is_a, names and former ids.
//   - GAF and gene2go: functions, processes, places and organisms, but for NOT. GAF has gene symbols.
//   - UniProt and ENZYME flat files: names; for UniProt also former ids, GO terms, organisms and genes.
//   - InterPro's tree, entry.list and protein2ipr.dat: is_a, names and has_part.
//   - ec2go, kegg2go and interpro2go: links for EC and KEGG, and hasFunction for others.
//   - KEGG's records, and the answers of its list, link and conv: names, relations and links.
//   - Reactome's mappings and lists of pathways: isPartOf and names.
//   - SGD_features.tab: names.
//   - SSSOM: links for exact matches, and is_a for broad and narrow ones.
//
// A link from the term t to the entry x follows the first of these rules that applies, whatever the order of
// loading:
//
//   - If several terms cite x, x is a concept above them.
//   - If t cites several entries of x's resource, they are concepts below t.
//   - Otherwise x and t are one concept, as kegg.compound:C00002 and chebi:15422 are.
package ontology
