//! A plot of several series, as SVG.

use maud::{Markup, html};

use super::parts::figure;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 300.0;
/// The margins are those on the left, the right, the top and the bottom.
const MARGINS: [f64; 4] = [58.0, 22.0, 10.0, 44.0];
/// Each series shows at most this many points, since more would only make the page heavy.
const MOST_POINTS: usize = 1000;
/// The number of colours in the style sheet.
pub(super) const COLOURS: usize = 8;

pub(super) struct Axis {
    title: &'static str,
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

/// A point, and what is said of it on hovering.
pub(super) type Point = (f64, f64, String);

impl Axis {
    pub(super) fn linear(title: &'static str, low: f64, high: f64) -> Self {
        Self { title, low, high: if high > low { high } else { low + 1.0 }, is_logarithmic: false }
    }

    /// Makes an axis that holds all `values`. It is logarithmic if they span orders of magnitude.
    pub(super) fn fitting(title: &'static str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values.clone().fold(f64::MAX, f64::min);
        let high = values.fold(0.0, f64::max);
        if low > 0.0 && high > 30.0 * low {
            let [low, high] = [low.log10().floor(), high.log10().ceil()].map(|power| 10_f64.powf(power));
            return Self { title, low, high, is_logarithmic: true };
        }
        Self::linear(title, 0.0, high * 1.05)
    }

    /// Maps a value to 0 at the axis's low end, and to 1 at its high end.
    fn place(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.log10() } else { value };
        (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low))
    }

    fn ticks(&self) -> Vec<f64> {
        let rough = (self.high - self.low) / 6.0;
        let unit = 10_f64.powf(rough.log10().floor());
        let steps = [unit, 2.0 * unit, 5.0 * unit];
        let step = steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * unit);
        let tick = |count: i32| match self.is_logarithmic {
            true => self.low * 10_f64.powi(count),
            false => ((self.low / step).ceil() + f64::from(count)) * step,
        };
        (0..20).map(tick).take_while(|&tick| tick <= self.high * 1.000_001).collect()
    }
}

/// With `is_line`, the points of each series are joined, and otherwise they are dots.
pub(super) fn plot(title: &str, [x, y]: [&Axis; 2], series: &[Vec<Point>], is_line: bool) -> Markup {
    let [left, right, top, bottom] = MARGINS;
    let rounded = |place: f64| (place * 10.0).round() / 10.0;
    let across = |value: f64| rounded(left + x.place(value) * (WIDTH - left - right));
    let down = |value: f64| rounded(HEIGHT - bottom - y.place(value) * (HEIGHT - top - bottom));
    let label = |tick: f64| match tick {
        1e6.. => format!("{}M", figure(tick / 1e6)),
        1e4.. => format!("{}k", figure(tick / 1e3)),
        _ => figure(tick),
    };
    html! { figure {
        figcaption { (title) }
        svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
            @for tick in x.ticks() {
                line x1=(across(tick)) x2=(across(tick)) y1=(top) y2=(HEIGHT - bottom) {}
                text x=(across(tick)) y=(HEIGHT - bottom + 16.0) text-anchor="middle" { (label(tick)) }
            }
            @for tick in y.ticks() {
                line x1=(left) x2=(WIDTH - right) y1=(down(tick)) y2=(down(tick)) {}
                text x=(left - 6.0) y=(down(tick) + 4.0) text-anchor="end" { (label(tick)) }
            }
            text x=((left + WIDTH - right) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { (x.title) }
            text transform={ "translate(14 " ((top + HEIGHT - bottom) / 2.0) ") rotate(-90)" } text-anchor="middle" { (y.title) }
            @for (number, points) in series.iter().enumerate() {
                @let shown = points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1));
                g class={ "series-" (number % COLOURS) } {
                    @if is_line {
                        polyline points={ @for (x, y, _) in shown { (across(*x)) "," (down(*y)) " " } } {}
                    } @else {
                        @for (x, y, words) in shown { circle cx=(across(*x)) cy=(down(*y)) r="3.5" { title { (words) } } }
                    }
                }
            }
        }
    } }
}
