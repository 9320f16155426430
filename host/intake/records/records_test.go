package records_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/simkern/simkern/host/intake/records"
	"github.com/simkern/simkern/host/table"
)

// describe gives the observations' columns with their numbers, the DV as it is written, and the notes; or the error.
func describe(path string) string {
	read, err := table.Read(path)
	if err != nil {
		return err.Error()
	}
	o, err := records.Read(read, func(string) bool { return false })
	if err != nil {
		return err.Error()
	}
	time, _ := o.Table.Find("TIME")
	times, err := time.Numbers()
	measured, _ := o.Table.Find("DV")
	return fmt.Sprint(o.Table.Names(), " at ", times, " ", strings.Join(measured.Cells, "|"), " ", o.Table.Notes, err)
}

func expectAll(t *testing.T, cases map[string]string) {
	t.Helper()
	for content, want := range cases {
		path := filepath.Join(t.TempDir(), "pk.csv")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(content, "|", "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := describe(path); !strings.Contains(got, want) {
			t.Errorf("%s\ngives %s\n want %s", content, got, want)
		}
	}
}

func TestClockTimesBecomeHours(t *testing.T) {
	const dated, bare = "ID,DATE,TIME,AMT,DV|", "ID,TIME,AMT,DV|"
	expectAll(t, map[string]string{
		// The first two are the examples of NONMEM's help for DATE and TIME.
		dated + "1,10-1-86,9:15,5,.|1,10-2-86,8:30,0,1|2,10-12-86,8,5,.|2,10-14-86,10,0,1|2,10-14-86,11,0,1": "[ID TIME DV] at [23.25 50 51]",
		bare + "1,8:00,5,.|1,14:45,0,1|1,14.75,0,1":                                                          "at [6.75 6.75]",
		bare + "1,8:10,5,.|1,8:10 PM,0,1|1,21:17:30,0,1":                                                     "at [12 13.125] 1|1 [",
		bare + "1,12:00 AM,5,.|1,12:00 pm,0,1|1,36:30,0,1":                                                   "at [12 36.5]",
		bare + "1,2024-02-28 20:00,5,.|1,2024-02-29,0,1|1,2024-03-01T08:00:00,0,1":                           "at [4 36]",
		bare + "1,20:00,5,.|1,8:00,0,1":                                                                      "time falls from 20:00 to 8:00; if a new day begins, add a column DATE",
		dated + "1,31.01.2024,20:00,5,.|1,01.02.2024,8:00,0,1":                                               "at [12]",
		dated + "1,31JAN2024,20:00,5,.|1,01FEB2024,8:00,0,1":                                                 "must be the hour",
		dated + "1,20240131,20:00,5,.|1,20240201,8:00,0,1":                                                   "at [12]",
		dated + "1,1,20,5,.|1,3,8,0,1":                                                                       "at [36]",
		dated + "1,1/2/24,8:00,5,.|1,2/2/24,8:00,0,1":                                                        `pk.csv:3: column "DATE": "2/2/24" could have the day or the month first`,
		"ID,DAT1,TIME,AMT,DV|1,1/2/24,8:00,5,.|1,2/2/24,8:00,0,1":                                            "at [24]",
		dated + "1,2024-01-02,8:00,5,.|1,,9:00,0,1":                                                          `pk.csv:3: column "DATE": "" is not a date`,
		dated + "1,2024-01-02,8:00,5,.|1,2024-01-01,9:00,0,1":                                                "time falls from 0 to -23",
		// Times that have passed may stand beside their dates.
		dated + "1,2024-01-01,0,5,.|1,2024-01-02,24,0,1": "[ID DATE TIME DV] at [24] 1 []",
		dated + "1,2024-01-01,5,5,.|1,2024-01-03,48,0,1": "at [48]",
		dated + "1,2024-01-01,8,5,.|1,2024-01-03,10,0,1": "10 could be the hour of the day in DATE, or the time that has passed",
	})
}

func TestAWorkbooksClockIsNotTakenForDays(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "pk.xlsx")
	clock, err := book.NewStyle(&excelize.Style{NumFmt: 20})
	for line, row := range [][]any{{"ID", "TIME", "AMT", "DV"}, {1, 8.0 / 24, 5, 0}, {1, 14.5 / 24, 0, 2}} {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", line+1), &row))
	}
	if err := errors.Join(err, book.SetCellStyle("Sheet1", "B2", "B3", clock), book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	if got := describe(path); !strings.Contains(got, "at [6.5]") {
		t.Error(got)
	}
}

func TestCensoredValues(t *testing.T) {
	const limited, flagged = "ID,TIME,AMT,DV,CENS,LIMIT|1,0,5,.,.,.|", "ID,TIME,AMT,DV,BLQ,LLOQ|1,0,5,.,.,.|"
	expectAll(t, map[string]string{
		limited + "1,1,0,9,-1,.|1,2,0,3,0,0|1,3,0,0.5,1,0|1,4,0,<0.5,1,.": "[ID TIME DV] at [1 2 3 4] >9|3|<0.5|<0.5 []",
		limited + "1,1,0,9,-1,12|1,2,0,2,1,1":                             "does not use the LIMIT of 2 rows, the first on line 3",
		limited + "1,1,0,0,1,0.5":                                         `pk.csv:3: column "LIMIT": with CENS 1 the true value lies from LIMIT up to DV`,
		limited + "1,1,0,9,-1,5":                                          "5 is below 9",
		limited + "1,1,0,.,1,0.5":                                         "needs its limit in DV",
		// As a feature, the flag would give the outcome away.
		flagged + "1,1,0,3,0,0.1|1,2,0,0,1,0.1|1,3,0,BLQ,1,0.1|1,4,0,0.2,1,.|1,5,0,0,1,.": "[ID TIME DV] at [1 2 3 4 5] 3|<0.1|<0.1|<0.2| []",
	})
}

func TestOtherEventsArePredictedOrNamed(t *testing.T) {
	const header = "ID,TIME,AMT,DV,EVID|1,0,5,.,1|"
	expectAll(t, map[string]string{
		header + "1,1,0,0,2|1,2,0,0,2": "at [1 2] | []",
		header + "1,1,0,0,2|1,2,0,3,0": "EVID 2 only sets covariates, in 1 row",
	})
}

func TestOverlappingCoursesHaveALimit(t *testing.T) {
	const header = "ID,TIME,AMT,DV,II,ADDL|1,0,0,1,.,."
	var inTurn string
	for day := range 200 {
		inTurn += fmt.Sprintf("|1,%d,5,.,8,2", 24*day)
	}
	expectAll(t, map[string]string{
		header + inTurn: "at [0] 1",
		header + strings.Repeat("|1,0,5,.,8,2", 200): `pk.csv:103: column "ADDL": the additional doses of more than the limit of 100 rows`,
	})
}
