// Package radiation is the model of an irradiated cell by Deist et al. (Bioinformatics
// 35, 4072, 2019): DNA repair, the p53 circuit after Eliaš et al. (Physical Biology 11,
// 045001, 2014), apoptosis and arrest of the cell cycle. Time is in minutes.
//
// States have capital letters, and constants do not. The focused kernel compares Cycling (in the supplement's
// variant, Fixed), Arrest and Apop. A cell's class is that of the first rule that holds:
//
//	published                       supplement, at the end
//	peak Apop ≥ 0.8      3 apoptosis    Apop ≥ 0.8     1 apoptosis
//	peak Arrest ≥ 0.55   1 arrest       Arrest ≥ 0.5   4 quiescence
//	final Cycling ≥ 0.7  2 cycling      Fixed > 0.9    2 repaired and cycling
//	none                 4 other        none           3 mitotic catastrophe
//
// # Where it differs from the paper
//
//   - Curves are compared at fixed times. The authors' code takes every so many steps of its solver, so it
//     compares two cells at different times.
//   - The paper counts 34 equations, of which five stay at zero. They are left out, which multiplies 1 − K of
//     the broad kernel by 34/29.
//   - Of the first 600 published cells, one gets another class. Its peak Arrest is 0.55015, which the authors'
//     looser tolerance put below 0.55.
//   - ready_rate, fix_rate, time_scale and myc have no published nominal value. They take the middle of their
//     range, and arf_ok and rb_ok take 1.
//
// # The supplement's variant
//
// It adds five mutations as features, lets ARF bind Mdm2, and works out Arrest and Cycling by formula. No
// published data can check it, and the supplement leaves some things open. These are our choices:
//
//   - mut_bax, mut_apaf1, mut_siah and mut_reprimo are 0 in a fifth of the cells.
//   - Arrest rises with Siah and Reprimo, as the text says and the printed equations do not. The switch is half
//     on at 2.5.
//   - The share of arrest that is due to low Cdk2 is held between 0 and 1, and Cdk2 starts at its highest steady
//     level.
//   - arf_mdm2 is 1, and the run lasts 1,800 minutes, since hardly any cell has finished its repair at 1,440.
package radiation
