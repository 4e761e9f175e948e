// What stays the game's own: its listener, its filters, its allocator and its threads.

#include "rig.h"

#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <atomic>

namespace {

std::atomic<size_t> standard_allocations = 0;

struct Hearing final : JPH::ContactListener {
    JPH::ValidateResult OnContactValidate(const JPH::Body &a, const JPH::Body &b, JPH::RVec3Arg,
                                          const JPH::CollideShapeResult &) override {
        is_in_order = is_in_order && (a.GetMotionType() > b.GetMotionType() || a.GetID() < b.GetID());
        return answer;
    }
    void OnContactAdded(const JPH::Body &, const JPH::Body &, const JPH::ContactManifold &,
                        JPH::ContactSettings &) override {
        added++;
    }
    void OnContactRemoved(const JPH::SubShapeIDPair &) override { removed++; }

    JPH::ValidateResult answer = JPH::ValidateResult::AcceptContact;
    std::atomic<int> added = 0, removed = 0;
    std::atomic<bool> is_in_order = true;
};

void the_listener_hears_a_played_crash() {
    Rig rig(false);
    Hearing game;
    rig.physics.SetContactListener(&game);
    rig.throw_ball();
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    std::vector<crumple::jolt::Contact> contacts;
    size_t moves = 0;
    rig.play(1, [&](const Outcome &outcome) {
        contacts.insert(contacts.end(), outcome.contacts.begin(), outcome.contacts.end());
        moves += std::ranges::count(outcome.moved, drum);
    });
    EXPECT(rig.physics.GetContactListener() == &game && game.added > 0 && game.added == game.removed &&
           game.is_in_order);
    EXPECT(moves > 0 && !contacts.empty() && contacts[0].point.IsClose({0.29F, 0.5F, 0}, 1e-3F));
    EXPECT_WITHIN(contacts.at(0).closing_speed, 14.5, 15.1);
}

/// Whatever `prepare` does must keep the ball off the drum.
void a_ball_passes(const std::function<void(Rig &, BodyID drum, BodyID ball)> &prepare) {
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    const BodyID ball = rig.throw_ball();
    prepare(rig, drum, ball);
    rig.play(0.3F);
    EXPECT(rig.damage(drum).absorbed == 0 && rig.bodies.GetLinearVelocity(ball).GetX() == -15);
}

void filters_are_obeyed() {
    Hearing game;
    game.answer = JPH::ValidateResult::RejectContact;
    a_ball_passes([&](Rig &rig, BodyID, BodyID) { rig.physics.SetContactListener(&game); });
    a_ball_passes([](Rig &rig, BodyID, BodyID ball) { rig.bodies.SetObjectLayer(ball, GHOST); });
    a_ball_passes([](Rig &rig, BodyID, BodyID ball) { rig.bodies.SetIsSensor(ball, true); });
    a_ball_passes([](Rig &rig, BodyID drum, BodyID) { rig.bodies.RemoveBody(drum); });
    a_ball_passes([](Rig &rig, BodyID drum, BodyID ball) {
        const JPH::CollisionGroup group(new JPH::GroupFilterTable(1), 0, 0);
        rig.bodies.SetCollisionGroup(drum, group);
        rig.bodies.SetCollisionGroup(ball, group);
    });
}

void a_frozen_prop_only_moves() {
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    rig.props.set_frozen(drum, true);
    rig.throw_ball();
    rig.play(0.3F);
    EXPECT(rig.damage(drum).absorbed == 0 && rig.bodies.GetLinearVelocity(drum).GetX() < -5);
}

/// Of a ball into a row of drums, on so many threads.
uint64_t hash_of_skittles(int threads) {
    Rig rig(true, threads);
    std::vector<BodyID> drums;
    for (const RVec3 at : {RVec3(0, 0, 0.3F), RVec3(0, 0, -0.3F), RVec3(-0.55F, 0, 0), RVec3(0, 0, 5)}) {
        drums.push_back(rig.add_prop("drum", Rig::placed(at)));
    }
    rig.throw_ball();
    rig.add_plain(new JPH::SphereShape(0.15F), 20, Rig::placed({1.5F, 0.5F, 5}, {-15, 0, 0}));
    const size_t before = standard_allocations;
    rig.play(0.5F);
    EXPECT(before > 0 && standard_allocations == before);
    uint64_t all = 0;
    for (const BodyID drum : drums) {
        uint64_t hash = 0;
        crumple_body_hash(rig.props.read(drum), &hash);
        all = 31 * all + hash;
    }
    EXPECT(rig.damage(drums[0]).dent > 0.01F && rig.damage(drums[3]).dent > 0.01F);
    return all;
}

/// Counts the adapter's jobs on their way to a pool. A job goes back to the system that made it.
struct Counting final : JPH::JobSystem {
    explicit Counting(JPH::JobSystem &pool) : pool(pool) {}
    int GetMaxConcurrency() const override { return pool.GetMaxConcurrency(); }
    JobHandle CreateJob(const char *name, JPH::ColorArg colour, const JobFunction &work, JPH::uint32 waits) override {
        count += std::string_view(name) == "crumple" ? 1 : 0;
        return pool.CreateJob(name, colour, work, waits);
    }
    Barrier *CreateBarrier() override { return pool.CreateBarrier(); }
    void DestroyBarrier(Barrier *barrier) override { pool.DestroyBarrier(barrier); }
    void WaitForJobs(Barrier *barrier) override { pool.WaitForJobs(barrier); }
    void QueueJob(Job *) override {}
    void QueueJobs(Job **, JPH::uint) override {}
    void FreeJob(Job *) override {}

    JPH::JobSystem &pool;
    std::atomic<int> count = 0;
};

/// Of a cage that is large enough for the world to share its steps.
uint64_t hash_of_fine_drum(int threads) {
    Rig rig(false, threads);
    const BodyID drum = rig.add_prop("fine-drum", Rig::placed({1, 0, 0}));
    rig.throw_ball();
    Counting jobs(rig.jobs);
    rig.props.update(Rig::DT, 1, rig.temp, jobs);
    // The adapter's own two loops make a job for each thread at most.
    EXPECT(rig.damage(drum).absorbed > 0 && (threads == 0 || jobs.count > 2 * threads));
    uint64_t hash = 0;
    crumple_body_hash(rig.props.read(drum), &hash);
    return hash;
}

/// Two drums take the same blow, with a budget for one cage. The other's crash is queued.
void the_favourite_is_played(size_t favourite) {
    const auto play = [&](uint64_t budget, uint64_t &most_work) {
        Rig rig(false);
        std::array<BodyID, 2> drums;
        for (size_t index = 0; index < 2; index++) {
            const float z = 5 * static_cast<float>(index);
            drums[index] = rig.add_prop("drum", Rig::placed({0, 0, z}));
            rig.add_plain(new JPH::SphereShape(0.15F), 20, Rig::placed({1.5F, 0.5F, z}, {-15, 0, 0}));
        }
        rig.props.set_priority(drums[favourite], 100);
        rig.budget = budget;
        rig.play(0.8F, [&](const Outcome &outcome) {
            most_work = std::max(most_work, outcome.crashes.work);
            EXPECT(outcome.microseconds > 0);
        });
        return std::array{rig.damage(drums[favourite]).dent, rig.damage(drums[1 - favourite]).dent};
    };
    uint64_t work = 0;
    const auto unlimited = play(UINT64_MAX, work);
    const auto tight = play(work * 6 / 10, work);
    EXPECT(tight[0] == unlimited[0] && tight[1] != unlimited[1] && tight[1] > 0.5F * unlimited[1]);
}

void bad_input_is_refused() {
    const std::array<std::byte, 64> noise{};
    EXPECT(crumple::jolt::Asset::load(noise).HasError() && crumple::jolt::Asset::load({}).HasError());
    Rig rig(false);
    const BodyID drum = rig.add_prop("drum", Rig::placed({0, 0, 0}));
    const BodyID ball = rig.throw_ball(100);
    const auto is_refused = [&](float dt, int steps) {
        return rig.props.update(dt, steps, rig.temp, rig.jobs).status == CRUMPLE_STATUS_INVALID_ARGUMENT;
    };
    EXPECT(is_refused(NAN, 1) && is_refused(2, 1) && is_refused(Rig::DT, 0) && !is_refused(0, 1));
    rig.props.settings.least_speed = -1;
    EXPECT(is_refused(Rig::DT, 1));
    EXPECT(rig.bodies.GetPosition(ball).GetX() == 1.5F && rig.damage(drum).absorbed == 0);
    EXPECT(rig.props.read(ball) == nullptr && rig.props.edit({}) == nullptr && rig.props.carrier(ball, 0).IsInvalid());
}

} // namespace

// The standard allocator, counted. Jolt's own default is malloc.
[[gnu::noinline]] void *operator new(size_t bytes) {
    standard_allocations++;
    return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void *memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept {
    std::free(memory);
}

void check_game() {
    the_listener_hears_a_played_crash();
    filters_are_obeyed();
    a_frozen_prop_only_moves();
    EXPECT(hash_of_skittles(0) == hash_of_skittles(3));
    EXPECT(hash_of_fine_drum(0) == hash_of_fine_drum(3));
    the_favourite_is_played(0);
    the_favourite_is_played(1);
    bad_input_is_refused();
}
