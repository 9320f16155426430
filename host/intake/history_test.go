package intake

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simkern/simkern/scripting"
)

const twoSubjects = `C,ID,TIME,AMT,II,ADDL,DV,MDV,CENS,WT
.,7,0,100,12,2,0,1,0,70
.,7,13,.,.,.,4.5,0,0,.
C,7,14,oops,.,.,.,.,.,.
.,7,30,.,.,.,99,1,0,.
.,3,1,.,.,.,0.5,0,1,60
.,3,2,50,.,.,.,1,0,60
.,3,5,.,.,.,2.5,0,0,61
`

func TestRecordsGiveTheirObservations(t *testing.T) {
	files := save(t, "pk.csv", twoSubjects, "people.csv", "ID,age\n3,40\n9,50\n")
	expect(t, describe(File(files[0]), Study{}),
		"ids[3 5 6 8] TIME=13|30|1|5 WT=70|70|60|61 AMT summed=200|300|0|50 AMT last given=100|100|0|50 TIME since AMT=1|6||3 groups[7 7 3 3] -> DV=4.5||<0.5|2.5")
	expect(t, describe(Data{Tables: files}, Study{}), "ids[6 8] TIME=1|5 WT=60|61 age=40|40 AMT summed=0|50")
	expect(t, describe(File(files[0]), Study{Learning: scripting.Learning{PlainTable: true}}), `"oops" is not a number`)

	samples, _ := mustRead(t, Data{Tables: files}, Study{})
	if h := samples.Table.History; fmt.Sprint(h.Subject, h.Record) != "[1 1] [3 5]" {
		t.Errorf("after the join, the rows are of the subjects %v and the records %v", h.Subject, h.Record)
	}
	files = save(t, "new.csv", "ID,TIME,AMT,WT,age\n1,0,10,80,30\n1,4,0,80,30\n", "plain.csv", "TIME,WT\n4,80\n")
	fresh, err := samples.ReadLike(File(files[0]), Study{}, samples.Features)
	if err != nil || !fresh.History.HasRecords() {
		t.Fatal(err)
	}
	expect(t, describeTable(fresh), "ids[3] TIME=4 WT=80 age=30 AMT summed=10")
	_, err = samples.ReadLike(File(files[1]), Study{}, nil)
	expect(t, fmt.Sprint(err), "new subjects need them too")
}

func TestBadRecordsAreNamed(t *testing.T) {
	const header = "ID,TIME,AMT,DV,EVID,RATE,DUR,II,ADDL,SS,CMT\n1,5,0,1,0,0,0,0,0,0,1\n"
	for line, want := range map[string]string{
		"1,4,0,1,0,0,0,0,0,0,1":                        `"TIME": time falls from 5 to 4`,
		"1,.,0,1,0,0,0,0,0,0,1":                        `"TIME": the time is missing`,
		"1,8:75,0,1,0,0,0,0,0,0,1":                     `"TIME": "8:75" is no time`,
		"1,6,0,.,2,0,0,0,0,0,-2":                       `"CMT": a negative CMT`,
		"1,6,9,1,0,0,0,0,0,0,1":                        `"AMT": a row with EVID 0 is no dose`,
		"1,6,-9,.,1,0,0,0,0,0,1":                       `"AMT": -9 is negative`,
		"1,6,9,.,5,0,0,0,0,0,1":                        `"EVID": expected a whole number from 0 to 4`,
		"1,6,9,.,1,2,3,0,0,0,1":                        `"DUR": the dose has both`,
		"1,6,9,.,1,-3,0,0,0,0,1":                       `"RATE": -3 is no rate`,
		"1,6,9,.,1,0,0,0,2,0,1":                        `"ADDL": 2 additional doses need`,
		"1,6,9,.,1,0,0,1,1e9,0,1":                      `"ADDL": expected a whole number from 0 to 100000`,
		"1,6,9,.,1,0,0,0,0,1,1":                        `"SS": a dose at steady state needs`,
		"1,6,0,.,1,0,0,0,0,1,1":                        `"SS": a steady state with no amount`,
		"1,6,9,.,1,0,0,0,0,0,-1":                       `"CMT": a negative CMT`,
		"2,6,9,.,1,0,0,0,0,0,1\n1,7,9,.,1,0,0,0,0,0,1": `"ID": subject 1 began on line 2`,
	} {
		where := "pk.csv:3: column "
		if line[0] == '2' {
			where = "pk.csv:4: column "
		}
		expect(t, describe(File(save(t, "pk.csv", header+line+"\n")[0]), Study{}), where+want)
	}
}

func TestSeries(t *testing.T) {
	study := Study{Inputs: []string{"warmth"}}
	files := save(t, "plots.csv", "id,outcome\na,1.5\nb,2.5\nb,3.5\n",
		"weather.csv", "day,id,Warmth,sky\n2,a,20,clear\n1,a,10,dull\n1,b,5,dull\n2,b,,dull\n1,c,0,dull\n",
		"short.csv", "id,day,warmth\na,1,10\n", "twice.csv", "id,day,warmth\na,1,10\nb,1,10\na,1,11\n",
		"dated.csv", "id,day,warmth\na,2024-03-01,10\nb,2024-03-01,10\n")
	samples, _ := mustRead(t, Data{Tables: files[:1], Series: files[1:2]}, study)
	h := samples.Table.History
	expect(t, fmt.Sprint(h.Series, h.Subject, h.Subjects), "[Warmth] [0 1 1] [{a 0 0 [{[1 2] [10 20]}]} {b 0 0 [{[1] [5]}]}]")
	expect(t, describe(Data{Tables: files[:1], Series: files[1:2]}, study), "which are left out: sky", `1 id that no sample has, such as "c" on line 6`)
	expect(t, describe(Data{Tables: files[:1], Series: files[2:3]}, study), "plots.csv:3: sample b#1 has no series")
	expect(t, describe(Data{Tables: files[:1], Series: files[3:4]}, study), `twice.csv:4: column "day": a already has a value of "warmth" at time 1, on line 2`)
	expect(t, describe(Data{Tables: files[:1], Series: files[1:2]}, Study{}), "the model reads none of the series Warmth, sky")
	expect(t, describe(Data{Tables: files[:1], Series: files[4:]}, study), "give the time that has passed")
	_, err := samples.ReadLike(File(files[0]), study, nil)
	expect(t, fmt.Sprint(err), "give those of the new rows with --series")
}

func FuzzRecordsAndSeries(f *testing.F) {
	f.Add(twoSubjects, "id,t,warmth\n7,0,1\n3,0,2\n")
	f.Add("ID,DATE,TIME,AMT,II,ADDL,SS,EVID,DV,CENS,LIMIT,BLQ,LLOQ\n7,1/31/24,8:00 PM,5,12:00,1,1,1,.,0,.,0,1\n7,2/1/24,7:15,0,.,.,.,0,2,1,1,1,2\n"+
		"3,2/1/24,9,0,.,.,.,2,.,.,.,.,.\n", "id,t,warmth\n7,0,1\n3,0,2\n")
	f.Fuzz(func(t *testing.T, events, series string) {
		files := save(t, "pk.csv", events, "series.csv", series)
		samples, _, err := Read(Data{Tables: files[:1], Series: files[1:]}, Study{Inputs: []string{"warmth"}})
		if err != nil {
			return
		}
		h := samples.Table.History
		for row, record := range h.Record {
			if subject := h.Subjects[h.Subject[row]]; record < subject.First || record >= subject.End || !h.Records[record].Observes {
				t.Fatalf("row %d is no observation of its subject", row)
			}
		}
	})
}

// Such a table is read in parts.
func TestLongSeries(t *testing.T) {
	const points = 60_000
	long := rows("id,t,warmth", 2*points, func(i int) string { return fmt.Sprintf("%c,%d,%d.5", 'a'+i%2, points-i/2, i) })
	files := save(t, "plots.csv", "id,outcome\na,1.5\nb,2.5\n", "long.csv", long, "bad.csv", long+"a,0,warm\n")
	study := Study{Inputs: []string{"warmth"}}
	samples, _ := mustRead(t, Data{Tables: files[:1], Series: files[1:2]}, study)
	for k, subject := range samples.Table.History.Subjects {
		series := subject.Series[0]
		for i := range points {
			if series.Times[i] != float64(i+1) || series.Values[i] != float64(2*(points-1-i)+k)+0.5 {
				t.Fatalf("point %d of %s is %v at %v", i, subject.ID, series.Values[i], series.Times[i])
			}
		}
	}
	expect(t, describe(Data{Tables: files[:1], Series: files[2:]}, study), `bad.csv:120002: column "warmth": "warm" is not a number`)
}

// A run that is found by its key must have had the same doses, covariates and series.
func TestKeysFollowTheHistory(t *testing.T) {
	const events, series = "ID,TIME,AMT,RATE,DV,WT,note\n1,0,10,0,.,70,a\n1,2,0,0,1.5,71,b\n", "id,t,warmth\n1,0,5\n1,2,6\n"
	keyOf := func(from, to string) uint64 {
		files := save(t, "pk.csv", strings.Replace(events, from, to, 1), "series.csv", strings.Replace(series, from, to, 1))
		samples, _ := mustRead(t, Data{Tables: files[:1], Series: files[1:]}, Study{Inputs: []string{"warmth"}})
		return samples.Table.Keys([]string{"WT"})[0]
	}
	for change, matters := range map[[2]string]bool{{"10,0", "10,5"}: true, {",70,", ",69,"}: true, {"2,6", "2,7"}: true, {",a", ",c"}: false, {"1.5", "2.5"}: false} {
		if differs := keyOf(change[0], change[1]) != keyOf("", ""); differs != matters {
			t.Errorf("with %s for %s, the key differs: %v", change[1], change[0], differs)
		}
	}
}
