// Package measure scores how alike two models are: the vector, preference-based and
// probabilistic measures of Schulz et al. (2011), whose equation numbers the comments
// use, and cosines weighted by inverse document frequency, which do better.
//
// [Named] gives a measure, and a [Scorer] applies it with a corpus as background.
// Scores do not depend on the number of workers or on the processor.
//
// # The similarity of two concepts
//
//   - identity is 1 if they are the same.
//   - f1 is the best product of relation scores along a path between them.
//   - f1f2 raises that towards 1 for concepts that lie deep in the ontology.
//   - height does so by the distance to the leaves, which fits the paper's Table 8 best.
//   - dd and li are the paper's distance-depth measure and that after Li et al. Both discount common concepts.
//
// # The default
//
// idf weighs a concept by ln((N + 1) / the number of models that have it), and idf-names gives equal parts to
// concepts and to the words of names. idf-mutual also takes words from ids, from the names of annotated concepts
// and from symbols such as p53. A feature in n elements counts 1 + ln n times its idf to the power 1.5, and half
// if only one model has it. Each model is then added to those of its ten nearest that also have it among their
// own ten. The score is 0.8 of the cosine of these sums and 0.2 of the plain one.
//
// An alignment uses the plain cosine alone. A search by terms multiplies it by the share of the terms that a
// model matches, of those that any does, so that one ambiguous symbol cannot outvote the rest.
//
// These are the silhouette / Jaccard index / mean average precision on the curated BioModels 1 to 600, with GO
// and ChEBI of 2013:
//
//	                         the paper's large set  150 later models
//	the paper's best         .146 / .377 / –        –
//	cosine                   .171 / .295 / .635     .318 / .275 / .694
//	idf                      .306 / .422 / .683     .418 / .291 / .688
//	idf-names                .360 / .550 / .714     .558 / .522 / .796
//	idf-names-k5             .360 / .406 / .754     .505 / .529 / .820
//	idf-mutual               .493 / .615 / .813     .532 / .503 / .830
//	idf-mutual, no ontology  .490 / .609 / .792     .537 / .505 / .829
//
// The settings were chosen among some 250 on the large set (173 models in 34 groups) and on 117 other models, so
// the left column flatters. The later models are those from 242 to 600 with one GO term on <model>, grouped by
// it. No measure reads <model>'s own annotations, name or notes. The Jaccard index moves by 0.05 or more between
// like settings.
//
// # Beside the paper
//
// Ours use BioModels 1 to 241 as they are today. They have been annotated anew since 2010, and the paper loaded
// more resources, so the figures are near and not equal. In Table 7, each cell is paper / ours. The paper found
// that the discount of common concepts does not help; here it does. It prints the silhouette with another
// divisor than its figures have, and silhouette_printed follows the print.
//
//	                                silhouette, small  large         Jaccard, small  large
//	tvsm-dd                         .657 / .787        .0982 / .217  1 / 1           .284 / .394
//	tvsm-f1f2                       .705 / .737        .136 / .172   1 / 1           .377 / .314
//	tvsm-identity                   .766 / .766        .146 / .171   1 / 1           .356 / .295
//	pref-li                         .746 / .728        .108 / .152   1 / 1           .231 / .288
//	pref-li-own-count               .746 / .728        .108 / .152   1 / 1           .231 / .288
//	pref-li-no-f3                   .746 / .728        .104 / .152   1 / 1           .229 / .288
//	pref-dd                         .741 / .787        .118 / .217   1 / 1           .231 / .318
//	pref-dd-own-count               .738 / .773        .120 / .206   1 / 1           .231 / .353
//	pref-f1f2                       .700 / .706        .123 / .139   1 / 1           .269 / .283
//	pref-f1                         .720 / .724        .122 / .149   1 / 1           .254 / .307
//	pref-no-ontology                .746 / .749        .101 / .131   1 / 1           .229 / .268
//	pref-no-ontology-no-qualifiers  .709 / .766        .095 / .163   .556 / 1        .262 / .286
//	pref-prob                       .663 / .594        .141 / .103   1 / .556        .207 / .244
//
// Table 8 has the hits for model 9 by tvsm-height, and their deviations when the relation scores vary by 0.1 /
// 0.5:
//
//	model  paper  ours  paper's SD     ours
//	9      1      1     0 / 0          0 / 0
//	11     .925   .924  .0003 / .0022  .0002 / .0014
//	14     .865   .863  .0006 / .0037  .0004 / .0025
//	10     .816   .814  .0009 / .0058  .0006 / .0038
//	26     .737   .701  .0013 / .0087  .0003 / .0021
//	28     .687   .692  .0025 / .0174  .0016 / .0127
//	30     .687   .692  .0025 / .0174  .0016 / .0127
//	27     .673   .631  .0018 / .0122  .0002 / .0010
//	31     .673   .631  .0018 / .0122  .0002 / .0010
//	29     .614   .618  .0033 / .0228  .0019 / .0146
//	84     .482   .482  .0049 / .0291  .0022 / .0134
//	116    .397   .411  .0029 / .0177  .0021 / .0124
//	32     .348   .342  .0028 / .0182  .0015 / .0095
//	149    .335   .336  .0023 / .0158  .0013 / .0083
//	205    .299   .217  .0079 / .0455  .0009 / .0060
//	33     .260   .282  .0010 / .0065  .0017 / .0104
//	16     .244   .181  .0027 / .0171  .0003 / .0017
//	49     .240   .230  .0015 / .0098  .0007 / .0045
//	21     .230   .170  .0025 / .0161  .0003 / .0016
//	4      .222   .152  .0031 / .0199  .0002 / .0014
//
// Tables 9 and 10 cover the yeast consensus network of 2008. We cover its larger descendant yeast-GEM 9.0.2, so
// only the choice of models compares. The paper takes 239, 90, 212, 70, 18, 172, 15 and 190, which cover 14.6%
// of the elements. We take 239, 81, 15, 90, 212, 18, 70 and 190, which cover 13.1%.
package measure
