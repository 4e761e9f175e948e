// Parallel loops on Jolt's job system.
#pragma once

#include "convert.h"

#include <Jolt/Core/Color.h>
#include <Jolt/Core/JobSystem.h>
#include <atomic>

namespace crumple::jolt {

/// Calls `task` with each index below `count`, and waits. The calling thread works too.
template <class Task>
void for_each_index(JPH::JobSystem &jobs, size_t count, const Task &task) {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t index = next++; index < count; index = next++) {
            task(index);
        }
    };

    const size_t workers = std::min(count, static_cast<size_t>(jobs.GetMaxConcurrency()));
    JPH::JobSystem::Barrier *barrier = workers > 1 ? jobs.CreateBarrier() : nullptr;
    for (size_t worker = 1; barrier != nullptr && worker < workers; worker++) {
        barrier->AddJob(jobs.CreateJob("crumple", JPH::Color::sOrange, [&work] { work(); }));
    }
    work();
    if (barrier != nullptr) {
        jobs.WaitForJobs(barrier);
        jobs.DestroyBarrier(barrier);
    }
}

/// Lends Jolt's job system to a world while it lives.
class WorldJobs : JPH::NonCopyable {
public:
    WorldJobs(CrumpleWorld &world, JPH::JobSystem &jobs) : world(world), jobs(jobs) {
        crumple_world_set_jobs(&world, &hook);
    }
    ~WorldJobs() { crumple_world_set_jobs(&world, nullptr); }

private:
    /// A task may start a loop of its own, and each loop takes a barrier. Half of the usual ones stay the game's.
    static void run(void *context, size_t count, CrumpleTask task, void *tasks) {
        WorldJobs &own = *static_cast<WorldJobs *>(context);
        if (++own.loops <= JPH::cMaxPhysicsBarriers / 2) {
            for_each_index(own.jobs, count, [&](size_t index) { task(tasks, index); });
        } else {
            for (size_t index = 0; index < count; index++) {
                task(tasks, index);
            }
        }
        own.loops--;
    }

    CrumpleWorld &world;
    JPH::JobSystem &jobs;
    const CrumpleJobs hook{run, this};
    std::atomic<int> loops = 0;
};

} // namespace crumple::jolt
