package nan

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/fuzz"
	"github.com/ulpscope/ulpscope/panes"
)

// results is what the pane has been told of its run.
type results struct {
	request            finding.Request
	running, following bool
	finding            *finding.Finding
	// figures is zero where compared or fuzzed is set.
	figures  nan.Figures
	compared *nan.DiffFigures
	fuzzed   *fuzz.Figures
	// problem says why the finding can't be shown.
	problem      error
	live, stored *nan.Source
}

// source is the best that there is, or nil.
func (r *results) source() *nan.Source {
	if r.live != nil {
		return r.live
	}
	return r.stored
}

func (p *pane) views() []view {
	switch p.request.Kind {
	case fuzz.Kind:
		return []view{sitesView, summaryView}
	case nan.DiffKind:
		return []view{sitesView, graphView, summaryView}
	}
	return []view{sitesView, timelineView, graphView, summaryView}
}

func (p *pane) updateResults(msg tea.Msg) {
	switch msg := msg.(type) {
	case panes.StartMsg:
		p.results = results{request: msg.Request, running: true}
		p.traffic.Abandon()
		p.timeline.forget()
		clear(p.code) // it may have been mended meanwhile
		p.takeIn()
	case panes.SourceMsg:
		p.live, _ = msg.Source.(*nan.Source)
		p.timeline.outdate()
	case panes.ProgressMsg:
		p.timeline.stale = p.timeline.stale || p.timeline.atEnd
	case panes.FindingMsg:
		ranHere := p.running
		p.running, p.finding, p.request.Kind = false, msg.Finding, msg.Finding.Kind
		p.problem = p.decode(msg.Finding)
		p.timeline.outdate()
		p.takeIn()
		// A session's request may ask to follow too, but only a run of the user's own does so unasked.
		if options, _ := finding.OptionsOf[nan.Options](p.request); ranHere && options.Follow && p.canFollow() {
			p.send(panes.Follow(follow))
		}
	case panes.StopMsg:
		p.running = false
	case panes.FollowingMsg:
		t := &p.timeline
		if p.following, t.pinned = msg.On, msg.On; msg.On {
			t.at, t.stale = lastEvent, true
		} else if t.cursor.Index < len(t.events) {
			t.at = t.events[t.cursor.Index].Index
		}
	}
}

func (r *results) decode(f *finding.Finding) (err error) {
	r.figures, r.compared, r.fuzzed, r.stored = nan.Figures{}, nil, nil, nil
	switch f.Kind {
	case nan.DiffKind:
		r.compared, err = finding.FiguresOf[*nan.DiffFigures](f)
	case fuzz.Kind:
		r.fuzzed, err = finding.FiguresOf[*fuzz.Figures](f)
	default:
		if r.figures, err = finding.FiguresOf[nan.Figures](f); err == nil {
			r.stored, err = nan.Stored(f)
		}
	}
	return err
}

// takeIn rebuilds the views from the results. Each cursor stays on its row, if that is still there.
func (p *pane) takeIn() {
	p.sites.all, p.sites.table = p.siteRows(), nil
	p.graph.load(p.finding, p.sites.all, p.figures.Timeline)
	p.summary.Lines = nil
	if p.sites.at == "" {
		p.sites.at = p.firstSite()
	}
}

func (p *pane) canFollow() bool { return p.canRerun && p.request.Kind == nan.Kind }

func (p *pane) toggleFollowing() {
	switch {
	case p.following:
		p.send(panes.Follow(nil))
	case p.request.Kind != nan.Kind:
		p.notify("Only the logs of nan log can be followed.")
	default:
		p.send(panes.Follow(follow))
	}
}

func follow(ctx context.Context, request finding.Request, update func(*finding.Finding, any)) error {
	var last *nan.Source
	return nan.Follow(ctx, request, func(found *finding.Finding, source *nan.Source) {
		if last != nil && !source.Continues(last) {
			update(nil, nil)
		}
		last = source
		update(found, source)
	})
}
