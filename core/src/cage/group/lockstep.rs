//! Takes a group through a frame, burst by burst.

use super::carrier::Carrier;
use super::link::{Link, Partner, Sides};
use super::listing::Obstacle;
use super::member::{Member, Stepper};
use super::row::Row;
use crate::base::budget::Budget;
use crate::base::math::{Vec3, clamp, flush, length, max, min};
use crate::cage::settings::SETTINGS;
use heapless::Vec;

/// The most cages that are stepped together.
pub(crate) const MOST_MEMBERS: usize = 16;

pub(crate) struct Group<'g, 'a> {
    pub members: &'g mut [Member<'a>],
    pub obstacles: &'g [Obstacle<'a>],
    pub carriers: &'g mut [Carrier],
    pub links: &'g mut [Link],
    pub rows: &'g mut [Row],
}

/// The steps of a burst.
#[derive(Clone, Copy)]
struct Plan {
    steps: u32,
    /// The longest of the members' periods, which are powers of two.
    period: u32,
    dt: f32,
    /// Metres that anything may move against a member.
    travel: f32,
}

impl<'a> Group<'_, 'a> {
    /// Plays so many `seconds`, and returns those that the budget did not reach. It plays a burst whatever is left.
    pub(crate) fn play(&mut self, seconds: f32, budget: &mut Budget) -> f32 {
        self.settle_rows();
        let mut left = seconds;
        loop {
            let played = self.burst(left, seconds, budget);
            // So little is left that subtracting it changes nothing.
            left = if played < 0.999 * left && left - played < left { flush(left - played) } else { 0.0 };
            if left == 0.0 || budget.is_spent() {
                self.carriers.iter_mut().for_each(|carrier| carrier.lightness = 1.0);
                return left;
            }
        }
    }

    /// Makes the carriers' velocities agree with the rows, at once.
    pub(crate) fn settle_rows(&mut self) {
        for _ in 0..SETTINGS.row_sweeps {
            self.rows.iter_mut().for_each(|row| row.solve(self.carriers, 0.0));
        }
    }

    /// A bound on how fast a link's two sides move against each other within `seconds`, and on how fast either spins.
    fn speeds(&self, link: &Link, seconds: f32) -> Option<[f32; 2]> {
        let member = self.members.get(link.member)?;
        let (own, other) = (self.carriers.get(member.carrier)?, self.carriers.get(link.carrier)?);
        let (centre, radius) = (member.pose.of(member.bounds.middle()), member.bounds.radius());
        let at = |carrier: &Carrier| carrier.velocity.at(centre - carrier.mobility.centre);
        let [own_spin, other_spin] = [own, other].map(|carrier| length(carrier.velocity.angular));
        let falling = max(length(own.acceleration), length(other.acceleration)) * seconds;
        let speed = length(at(own) - at(other)) + length(own.velocity.angular - other.velocity.angular) * radius;
        Some([speed + falling, max(own_spin, other_spin)])
    }

    /// Returns its seconds, which are at most `left` of a `frame`.
    fn burst(&mut self, left: f32, frame: f32, budget: &mut Budget) -> f32 {
        let reach = self.members.iter().map(|member| member.body.reach()).fold(f32::MAX, min);
        let speeds = self.links.iter().filter_map(|link| self.speeds(link, frame));
        let [closing, spin] = speeds.fold([1e-6; 2], |[a, b], [speed, spin]| [max(a, speed), max(b, spin)]);
        // Cayley's formula turns true for a tenth of a radian.
        let mut most_seconds = min(left, 0.1 / spin);
        self.list(2.16 * reach, budget);
        if let Some(flight) = self.flight(min(reach / closing, most_seconds), closing) {
            self.members.iter_mut().for_each(Member::halt);
            most_seconds = flight;
        }
        let [dt, fastest] = self.launch(frame).map_or([f32::MAX, closing], |[dt, node]| [dt, max(node, closing)]);
        let seconds = min(reach / fastest, most_seconds);
        let dt = min(dt, if self.rows.is_empty() && dt == f32::MAX { seconds } else { 0.5 * seconds });
        let steps = clamp(seconds / dt + 0.999, 1.0, SETTINGS.burst_steps as f32) as u32;
        let mut period = 1;
        for member in self.members.iter_mut().filter(|member| member.is_stepped) {
            member.period = member.period.min(1 << (steps / 2).max(1).ilog2());
            period = period.max(member.period);
        }
        let steps = (steps + period - 1) & !(period - 1);
        let dt = max(min(dt, seconds / steps as f32), 1e-15);
        self.step(Plan { steps, period, dt, travel: fastest * dt * steps as f32 }, budget)
    }

    /// The seconds, up to a `horizon`, for which nothing touches and no node need move. `None` if that is next to none.
    fn flight(&self, horizon: f32, closing: f32) -> Option<f32> {
        self.members.iter().all(Member::is_calm).then_some(())?;
        self.links.iter().try_fold(horizon, |soonest, link| {
            let member = self.members.get(link.member)?;
            let (own, other) = (self.carriers.get(member.carrier)?, self.carriers.get(link.carrier)?);
            let (clear, falling) = (
                SETTINGS.flying_gap * member.edge(),
                (length(own.acceleration) + length(other.acceleration)) * horizon,
            );
            member.space.contacts.get(link.contacts.clone())?.iter().try_fold(soonest, |soonest, contact| {
                let point = member.pose.of(member.point(contact.corners[0]));
                let at = |carrier: &Carrier| carrier.velocity.at(point - carrier.mobility.centre);
                let speed = (at(other) - at(own)).dot(&member.pose.rotation.of(contact.normal.into())) + falling;
                if speed < 0.0 && member.is_untouched() {
                    return Some(soonest);
                }
                (contact.gap > clear).then(|| min(soonest, (contact.gap - 0.5 * clear) / clamp(speed, 1e-12, closing)))
            })
        })
    }

    fn list(&mut self, margin: f32, budget: &mut Budget) {
        for member in self.members.iter_mut() {
            self.carriers.get(member.carrier).into_iter().for_each(|carrier| member.place(carrier));
            member.is_stepped = member.is_in_contact();
            budget.spend(4 * member.body.shape.nodes());
        }
        for link in self.links.iter_mut() {
            let Some(other) = self.carriers.get(link.carrier) else { continue };
            budget.spend(link.list(self.members, self.obstacles, other, margin));
            for index in link.members().filter(|_| !link.contacts.is_empty()) {
                self.members.get_mut(index).into_iter().for_each(|member| member.is_stepped = true);
            }
        }
    }

    /// Returns the longest step that suits every member, and the fastest node's speed. `None` if none is stepped.
    fn launch(&mut self, frame: f32) -> Option<[f32; 2]> {
        self.carriers.iter_mut().for_each(|carrier| carrier.lightness = 1.0);
        let touching = || self.links.iter().filter(|link| !link.contacts.is_empty());
        let speed = touching().filter_map(|link| self.speeds(link, frame)).fold(1e-6, |most, [it, _]| max(most, it));
        let mobilities = || touching().filter_map(|link| Some(self.carriers.get(link.carrier)?.mobility.inverse_mass));
        let held = mobilities().any(|inverse| inverse == 0.0);
        let pressing =
            mobilities().filter(|inverse| *inverse > 0.0).fold(0.0, |most, inverse| max(most, 1.0 / inverse));
        let mut all: Option<[f32; 2]> = None;
        for member in self.members.iter_mut().filter(|member| member.is_stepped) {
            let Some(carrier) = self.carriers.get_mut(member.carrier) else { continue };
            let speed = max(speed, member.own_speed());
            let launch = member.launch(carrier, [speed, pressing, frame / 8.0], held);
            let [dt, fastest] = all.unwrap_or([f32::MAX, 0.0]);
            all = Some([min(dt, launch.dt), max(fastest, launch.fastest_node)]);
        }
        all
    }

    /// Takes the steps, or fewer once a triangle may have got too stiff for them, and returns their seconds.
    fn step(&mut self, Plan { steps, period, dt, travel }: Plan, budget: &mut Budget) -> f32 {
        let nodes = self
            .members
            .iter()
            .filter(|it| it.is_stepped)
            .fold(0.0, |sum, it| sum + it.awake * it.body.shape.nodes() as f32);
        let is_large = nodes >= SETTINGS.shared_nodes[0] as f32;
        let threads = self.members.first().map(|it| it.body.threads.only_if(is_large)).unwrap_or_default();
        let undone = self.members.iter().filter(|member| member.is_stepped);
        // A body that is squeezed has nowhere to go, and pushing it out would knead it for ever.
        let undone =
            undone.map(|it| if it.squeezed > 0 { 0.0 } else { it.body.push_out(travel, steps) }).fold(f32::MAX, min);
        let (mut steppers, mut each) = (Vec::<Option<Stepper>, MOST_MEMBERS>::new(), 40 * self.rows.len());
        for member in self.members.iter_mut() {
            if member.is_stepped {
                let [fast, slow] = member.body.cage.step_cost();
                each += ((fast + (slow >> member.period.trailing_zeros())) as f32 * member.awake) as usize
                    + 12 * member.listed;
                budget.spend(60 * member.body.shape.nodes());
            }
            _ = steppers.push(member.is_stepped.then(|| member.stepper((steps, dt), travel, budget)));
        }
        for link in self.links.iter_mut() {
            link.sides(&mut steppers, self.carriers).into_iter().for_each(|mut sides| link.begin(&mut sides, undone));
        }
        let mut taken = 0;
        while taken < steps
            && (taken & (period - 1) != 0 || steppers.iter().flatten().all(|it| it.squeeze < SETTINGS.most_squeeze))
        {
            taken += 1;
            let share = taken as f32 / steps as f32;
            threads.each(steppers.iter_mut().flatten(), |stepper| {
                stepper.work += stepper.steps.step_freely(taken - 1);
                stepper.squeeze += stepper.steps.elements.slip;
                stepper.ghost.drift(dt);
            });
            self.carriers.iter_mut().for_each(|carrier| carrier.drift(dt));
            self.rows.iter_mut().for_each(|row| row.solve(self.carriers, dt));
            for link in self.links.iter_mut() {
                link.sides(&mut steppers, self.carriers)
                    .into_iter()
                    .for_each(|mut sides| link.sweep(&mut sides, taken, share));
            }
            // Walls come last, so that nothing can press one through another.
            steppers.iter_mut().flatten().for_each(|it| it.steps.contacts.part_walls(&mut it.steps.nodes, share));
        }
        budget.spend(taken as usize * each);
        for link in self.links.iter() {
            let Some(mut sides) = link.sides(&mut steppers, self.carriers) else { continue };
            link.end(&mut sides, taken as f32 * dt);
        }
        let mut works = [0.0; MOST_MEMBERS];
        for (stepper, work) in steppers.iter_mut().zip(&mut works) {
            if let Some(stepper) = stepper {
                *work = stepper.work + stepper.steps.end();
            }
        }
        drop(steppers);
        self.land(works, taken);
        taken as f32 * dt
    }

    fn land(&mut self, works: [f32; MOST_MEMBERS], steps: u32) {
        for (index, work) in works.into_iter().enumerate() {
            let pushes = || self.links.iter().filter_map(|link| link.push_on(index, self.members));
            let opposed = |a: Vec3| pushes().any(|b| -a.dot(&b) > 0.5 * length(a) * length(b));
            let (squeezed, links) = (pushes().any(opposed), self.links.iter());
            // Which of two cages has taken how much is not known, so each may use it all.
            let given = links.filter(|link| link.members().any(|it| it == index)).fold(0.0, |sum, it| sum + it.work);
            let own = self.links.iter().filter(|link| link.members().any(|it| it == index));
            let (impulse, pushed_at) =
                own.fold((0.0, 0), |(sum, last), link| (sum + length(link.pressure.push), link.pushed_at.max(last)));
            let Some(member) = self.members.get_mut(index).filter(|member| member.is_stepped) else { continue };
            member.squeezed = if squeezed { SETTINGS.squeezed_bursts } else { member.squeezed.saturating_sub(1) };
            let Some(carrier) = self.carriers.get_mut(member.carrier) else { continue };
            member.land(carrier, [work, given], steps.saturating_sub(pushed_at));
            if let Some((_, mobility)) = member.comes_loose.take_if(|(limit, _)| impulse > *limit) {
                carrier.mobility = mobility;
            }
        }
        self.carriers.iter_mut().for_each(Carrier::end_burst);
        (0..self.members.len()).for_each(|index| self.let_go(index));
    }

    /// An anchored member that cannot tear would be a tether that nothing breaks. So once it is overdrawn, whatever drags
    /// it passes through, as a striker does.
    fn let_go(&mut self, index: usize) {
        let is_held = |member: &&Member| self.carriers.get(member.carrier).is_some_and(|it| !it.is_movable());
        let drags = |link: &&Link| link.push != Vec3::ZERO && link.members().any(|it| it == index) && !link.is_built_in;
        let Some(link) = self.links.iter().filter(drags).find(|link| !matches!(link.partner, Partner::Pin(_))) else {
            return;
        };
        let carriers = [link.own_carrier, link.carrier];
        if self.members.get(index).filter(is_held).is_some_and(Member::is_overdrawn) {
            let between = |link: &&mut Link| carriers.contains(&link.own_carrier) && carriers.contains(&link.carrier);
            self.links.iter_mut().filter(between).for_each(|link| link.has_let_go = true);
        }
    }
}

impl Link {
    /// The one or two members that it presses on.
    pub(crate) fn members(&self) -> impl Iterator<Item = usize> + use<> {
        [Some(self.member), if let Partner::Member(other) = self.partner { Some(other) } else { None }]
            .into_iter()
            .flatten()
    }

    /// What it has pushed a member by in this burst, in the world's axes.
    fn push_on(&self, index: usize, members: &[Member]) -> Option<Vec3> {
        let push = members.get(self.member).filter(|_| self.push != Vec3::ZERO)?.pose.rotation.of(self.push);
        self.members().position(|it| it == index).map(|side| if side == 0 { push } else { -push })
    }

    /// `None` if it has no contacts in this burst.
    fn sides<'r, 's, 'a>(
        &self,
        steppers: &'r mut [Option<Stepper<'s, 'a>>],
        carriers: &'r mut [Carrier],
    ) -> Option<Sides<'r, 's, 'a>> {
        if self.contacts.is_empty() {
            return None;
        }
        let (own, other) = match self.partner {
            Partner::Member(other) => {
                let [own, other] = steppers.get_disjoint_mut([self.member, other]).ok()?;
                (own, Some(other.as_mut()?))
            }
            _ => (steppers.get_mut(self.member)?, None),
        };
        Some(Sides { own: own.as_mut()?, other, carriers })
    }
}
