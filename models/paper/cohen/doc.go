// Package cohen is the Boolean network of tumour invasion from Cohen et al. (2015),
// "Mathematical modelling of molecular pathways enabling tumour cell invasion and
// migration", with the classes that Deist et al. (2019) gave its attractors.
//
// The class is 1 if Apoptosis is on throughout the attractor, else 2 if Metastasis is, else 0. That is the
// published class for all 600 published rows that we have. In the reduced network each module starts as one of
// its genes, and the study's trials clamp p53, AKT1, AKT2, Notch_pthw and TGFb_pthw.
//
// # Where it differs from the paper
//
//   - The supplement numbers "other" 3. The authors' code and data use 0, and so do we.
//   - The supplement calls the mapping to the reduced network uncertain. In the authors' code it is fixed, and
//     so it is here.
//   - In 183 of the 243 settings all published rows get the same class. The authors' tool drops such trials. We
//     keep them, so that the similarity of two samples does not depend on the others.
package cohen
