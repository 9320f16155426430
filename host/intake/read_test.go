package intake

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/frame"
)

func TestOneTable(t *testing.T) {
	for _, c := range []struct {
		content string
		data    Data
		want    string
	}{
		{"id,x,outcome\n7,1,a\n8,2,b\n7,3,a\n", Data{}, "ids[7#1 8#1 7#2] x=1|2|3 groups[7 8 7] -> outcome=a|b|a"},
		{"id,x\n7#1,1\n8#1,2\n9#1,2\n7#2,3\n", Data{}, "groups[7 8 9 7]"},
		{"id,x,outcome\n7,1,a\n8,2,b\n7,3,a\n", Data{Group: NoGroups}, "x=1|2|3 ->"},
		{"id,site,outcome\na,Oslo,1\nb,oslo,2\nc,,3\n", Data{Group: "Site"}, "groups[oslo oslo sample c]"},
		{"id,d_a,d_b,cell\np,1,0,x\nq,0,1,x\nr,1,0,y\n", Data{Group: "d_*"}, "groups[1 2 1]"},
		{"x,patient_id,y\n5,17,1\n6,12,2\n", Data{Outcomes: []string{"3"}}, "ids[17 12] x=5|6 -> y=1|2"},
		{"id,x,Y\na,1,2\n", Data{Outcomes: []string{"y"}}, "-> Y=2"},
		{"id,a,b\np,1,low\nq,2,high\n", Data{Outcomes: []string{"b", "a"}}, "ids[p q] -> b=low|high -> a=1|2"},
		{"id,outcome\np,<0.2\nq,1.5\nr,≥ 9\n", Data{}, "outcome=<0.2|1.5|>9"},
		{"id,outcome\np,<5\nq,>=5\n", Data{}, "outcome=<5|>=5"},
		{"id,t,s\np,3,1:DECEASED\nq,4,0:LIVING\nr,5,\n", Data{Outcomes: []string{"t"}, Event: "s"}, "ids[p q r] -> t=3|>4|\n"},
		{"id,t,Censored\np,3,no\nq,4,yes\n", Data{Outcomes: []string{"t"}, Event: "censored"}, "t=3|>4\n"},
		{"id,t,CNSR\np,3,0\nq,4,1\n", Data{Outcomes: []string{"t"}, Event: "CNSR"}, "t=3|>4\n"},
		{"id,t,cens\np,3,dead\nq,4,alive\n", Data{Outcomes: []string{"t"}, Event: "cens"}, "t=3|>4\n"},
		{"id,t,cens\np,3,1\nq,4,0\n", Data{Outcomes: []string{"t"}, Event: "cens"}, `name it "event" or "censored"`},
		{"id,t,s\np,3,dead\nq,4,Alive\nr,5,moved\n", Data{Outcomes: []string{"t"}, Event: "s"}, `:4: column "s": "moved" does not say`},
		{"id,outcome,outcome\np,1,2\n", Data{}, `two columns are named "outcome"`},
		{"id,p,q,r\nsex,male,female,male\nage,5,6,7\nsize,1,2,3\noutcome,a,b,a\n", Data{}, "ids[p q r] sex=male|female|male age=5|6|7 size=1|2|3 -> outcome=a|b|a"},
		{"id,\xe2ge\np,1\n", Data{}, "--encoding windows-1252"},
	} {
		c.data.Tables = save(t, "t.csv", c.content)
		expect(t, describe(c.data, Study{}), c.want)
	}
}

func TestSubjectsAreGroups(t *testing.T) {
	visits := func(header string, subjects int) Data {
		return Data{Tables: save(t, "t.csv", rows(header, 12, func(i int) string { return fmt.Sprintf("v%d,%d,%d", i, 10+i%subjects, i%2) }))}
	}
	samples, labels := mustRead(t, visits("id,Patient No.,outcome", 6), Study{})
	data, leftOut, err := samples.Dataset(labels, scripting.Learning{})
	expect(t, fmt.Sprint(data.Groups, len(data.Features), leftOut, err), "{[0 1 2 3 4 5 0 1 2 3 4 5] Patient No. false} 0 [{Patient No. names the groups}] <nil>")
	if samples, _ = mustRead(t, visits("id,animal,outcome", 2), Study{}); samples.Table.Groups != nil {
		t.Errorf("two species became the groups %v", samples.Table.Groups)
	}
}

func TestJoins(t *testing.T) {
	const clinic = "id,age,outcome\na,50,1\nb,60,2\nc,70,3\n"
	const maf = "#version 2.4\nHugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\nTP53\tMissense_Mutation\ts1\nTP53\tNonsense_Mutation\ts1\n" +
		"KRAS\tSilent\ts1\nKRAS\tMissense_Mutation\ts3\n"
	for _, c := range []struct{ files, want []string }{
		{[]string{"c.csv", clinic, "lab.csv", "sample,crp\nc,3\nz,9\na,1\n"},
			[]string{"ids[a c] age=50|70 crp=1|3 -> outcome=1|3", `c.csv: 1 of 3 rows did not match`, `lab.csv: 1 of 3 rows did not match the other tables, and are left out; the first is "z"`}},
		{[]string{"y.csv", "id,outcome\nb,2\n", "x.csv", "id,x\na,1\nb,5\n"}, []string{"ids[a b] x=1|5 -> outcome=|2", "1 of the 2 samples did not match"}},
		{[]string{"c.csv", clinic, "later.csv", "id,age,crp\na,51,1\nb,61,2\nc,71,3\n"}, []string{"c_age=50|60|70 later_age=51|61|71 crp=1|2|3"}},
		{[]string{"c.csv", clinic, "now=later.csv", "id,age,crp\na,51,1\nb,61,2\nc,71,3\n"}, []string{" age=50|60|70 now_age=51|61|71 now_crp=1|2|3"}},
		{[]string{"c.csv", "id,age\na,50\nb,60\n", "v.csv", "id,outcome,day\nb,1,0\na,2,0\nb,3,7\n"}, []string{"ids[b#1 a#1 b#2] age=60|50|60 day=0|0|7 groups[b a b]"}},
		{[]string{"rna.csv", "gene,c,a,b\nMYC,3,1,2\nRB1,6,4,5\n", "c.csv", clinic}, []string{"ids[c a b] MYC=3|1|2 RB1=6|4|5 age=70|50|60"}},
		{[]string{"c.csv", clinic, "m.csv", "sample,gene\na,TP53\na,ALK\nc,ALK\n"}, []string{"ALK=1||1 TP53=1||", "does not list 1 of the 3 samples"}},
		{[]string{"c.csv", clinic, "m.txt", "#Sequenced_Samples: a c\nHugo_Symbol\tTumor_Sample_Barcode\nTP53\ta\n"}, []string{"ids[a c] age=50|70 TP53=1| ", "c.csv: 1 of 3 rows did not match"}},
		{[]string{"c.csv", clinic, "m.csv", "sample,gene,tpm\na,MYC,5\na,ALK,0\nb,MYC,7\n"}, []string{"ids[a b] age=50|60 ALK=0| MYC=5|7"}},
		{[]string{"c.csv", clinic, "lab.csv", "id,crp\nA-1,3\n"}, []string{`no id in common: the first has ids such as "a", and the second such as "A-1"`}},
		{[]string{"c.csv", clinic, "lab.csv", "id,crp\nc,3\nb,4\na,high\n"}, []string{`lab.csv:4: column "crp": "high" is not a number`}},
		{[]string{"c.csv", clinic, "lab.csv", "crp,alt\n3,1\n4,1\n5,2\n"}, []string{"lab.csv has no column of ids"}},
		{[]string{
			"patient.txt", "#Patient\tAge\tStatus\n#STRING\tNUMBER\tSTRING\n#1\t1\t1\nPATIENT_ID\tAGE\toutcome\np1\t50\t1:DECEASED\np2\t[Not Available]\t0:LIVING\n",
			"rna=rna.txt", "Hugo_Symbol\tEntrez_Gene_Id\ts3\ts2\ts1\nTP53\t7157\t3\t2\t1\n",
			"mut=maf.txt", maf,
			"sample.txt", "PATIENT_ID\tSAMPLE_ID\tSITE\np1\ts1\tlung\np2\ts2\tgut\np1\ts3\tgut\n",
		}, []string{"ids[s1 s2 s3] AGE=50||50 rna_TP53=1|2|3 mut_KRAS=||1 mut_TP53=1|| PATIENT_ID=p1|p2|p1 SITE=lung|gut|gut", "groups[p1 p2 p1]", "silent or change no protein (1)"}},
	} {
		expect(t, describe(Data{Tables: save(t, c.files...)}, Study{}), c.want...)
	}
}

func TestMissingAndPatterns(t *testing.T) {
	data := Data{Tables: save(t, "t.csv", "id,mut_A,Mut B,mut_C,arm,x,outcome\np,1,,,,1,1\nq,,1,,drug,,2\n")}
	study := listing(scripting.FeatureShape{Name: "mut_*", Missing: "0"}, scripting.FeatureShape{Name: "mut_C", Ignore: true},
		scripting.FeatureShape{Name: "arm", Missing: "none"})
	samples, labels := mustRead(t, data, study)
	expect(t, describeTable(&samples.Table), "mut_A=1|0 Mut B=0|1 mut_C=| arm=none|drug x=1|")
	if set, _, err := samples.Dataset(labels, study.Learning); err != nil || len(set.Features) != 4 {
		t.Errorf("got %v, %v", set, err)
	}
	expect(t, describe(data, listing(scripting.FeatureShape{Name: "x", Missing: "none"})), `the column "x" holds numbers`)
	_, _, err := samples.Dataset(labels, listing(scripting.FeatureShape{Name: "rna_*"}).Learning)
	expect(t, fmt.Sprint(err), `unknown feature "rna_*"`)
}

func TestColumnsThatWouldFlatterAreLeftOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	order := random.Perm(40)
	content := rows("id,No.,lab_id,n,day,seen,sampled,baseline,twin,raw,GR_1,GR_2,T1,T2,dose,asked,outcome", 40, func(i int) string {
		y, noise := 3*random.NormFloat64(), random.NormFloat64
		spread := 3 * noise()
		return fmt.Sprint("p", i, ",", 3*i, ",", 900+7*order[i], ",", order[i], ",", i, ",", 1+i/5, ".03.2024,2024-03-0", 1+i%4, ",", y+2*noise(), ",", 5-y+0.1*noise(), ",",
			math.Exp(y), ",", y+spread, ",", y-spread, ",", noise(), ",", noise(), ",", y, ",", i, ",", y)
	})
	study := listing(scripting.FeatureShape{Name: "asked"})
	samples, labels := mustRead(t, Data{Tables: save(t, "t.csv", content)}, study)
	samples.Read = []string{"dose"}
	kept, leftOut := samples.screen(labels, newShapes(study.Learning))
	expect(t, fmt.Sprint(kept, leftOut), "[day sampled baseline T1 T2 dose asked] [{No. a record number} {lab_id a record number} {n a counter} "+
		"{seen a date that only orders the rows} {twin a near copy of the outcome} {raw a near copy of the outcome} "+
		"{GR_1 replicates of the outcome} {GR_2 replicates of the outcome}]")
}

func TestHalfOfASurvivalTimeIsNoFeature(t *testing.T) {
	names := save(t, "t.csv", "id,OS_MONTHS,OS_STATUS,DFS_MONTHS,ER_STATUS\np,3,1,2,1\nq,9,0,9,0\n")
	for _, outcome := range []string{"OS_MONTHS", "OS_STATUS"} {
		samples, labels := mustRead(t, Data{Tables: names, Outcomes: []string{outcome}}, Study{})
		if kept, _ := samples.screen(labels, newShapes(scripting.Learning{})); strings.Join(kept, " ") != "ER_STATUS" {
			t.Errorf("for %s, the features are %v", outcome, kept)
		}
	}
}

func TestTheSpreadOfTheOutcomeIsNoFeature(t *testing.T) {
	samples, labels := mustRead(t, Data{Tables: save(t, "t.csv", "id,size mean,size SD,age_sd\np,3,1,2\nq,9,2,5\n"), Outcomes: []string{"size mean"}}, Study{})
	kept, _ := samples.screen(labels, newShapes(scripting.Learning{}))
	expect(t, fmt.Sprint(kept), "[age_sd]")
}

// TestAnyTablesAreReadOrRefused builds pairs of tables from the words that the reader treats apart.
func TestAnyTablesAreReadOrRefused(t *testing.T) {
	headers := strings.Split("id,patient,sample id,gene,variant,outcome,x,x,died,months,,a,b,Hugo_Symbol,#n", ",")
	cells := strings.Split("a,b,c,a,b,1,2,0,,NA,<2,5%,yes,outcome,2024-01-02,a#1,x", ",")
	random := rand.New(rand.NewPCG(3, 4))
	someTable := func() string {
		width := 1 + random.IntN(4)
		line := func(words []string) string {
			picked := make([]string, width)
			for i := range picked {
				picked[i] = words[random.IntN(len(words))]
			}
			return strings.Join(picked, ",")
		}
		return rows(line(headers), 1+random.IntN(4), func(int) string { return line(cells) })
	}
	names := save(t, "a.csv", "", "b.csv", "")
	for range 300 {
		for _, name := range names {
			if err := os.WriteFile(name, []byte(someTable()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		samples, labels, err := Read(Data{Tables: names[:1+random.IntN(2)]}, Study{})
		if err != nil {
			continue
		}
		labels = cmp.Or(labels, NewLabels(frame.Empty("outcome", samples.Len())))
		if set, _, err := samples.Dataset(labels, scripting.Learning{}); err == nil && len(set.Outcomes.Values) != samples.Len() {
			t.Errorf("%d outcomes for %d samples", len(set.Outcomes.Values), samples.Len())
		}
		later := Data{Tables: names[random.IntN(2):]}
		if fresh, err := samples.ReadLike(later, Study{}, nil); err == nil && len(samples.Unusual(fresh, samples.Features)) != fresh.Len() {
			t.Errorf("the remarks do not fit %s", describeTable(fresh))
		}
		if given, _, err := samples.Relabel(later, Study{}, labels); err == nil && len(given.Outcomes[0].Column.Values) != samples.Len() {
			t.Errorf("%d samples got%s", samples.Len(), describeLabels(given))
		}
	}
}
