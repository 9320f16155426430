package learn

import "context"

// Scores is [Learn] for the first outcome's scores alone, which are the same. It keeps no model,
// draws no learning curve and gives no verdict, and so is quicker.
func Scores(ctx context.Context, data *Dataset, options Options) (*Summary, error) {
	if err := data.Check(LeastRows); err != nil {
		return nil, err
	}
	space, err := NewSpace(ctx, data, options.Workers)
	if err != nil {
		return nil, err
	}
	groups, _ := data.FindGroups()
	l := newLesson(space, data.Outcomes, groups, options.Seed)
	l.curve = nil
	if err := options.run(ctx, l.validation.jobs(options.Seed)); err != nil {
		return nil, err
	}
	l.assess(&l.assessment)
	return &l.assessment.Summary, nil
}
